// The table of results: a line for each plane, or for each file that has none yet.

import { html } from "../dom.js";
import { isDone } from "./queue.js";
import { FACTS } from "./requests.js";

const natural = new Intl.Collator(undefined, { numeric: true }).compare;

export class Table {
  #lines = new WeakMap();
  #headings = [];
  #sort = null;

  /** `open(job, row)` shows one row in full. */
  constructor(table, experiment, open) {
    Object.assign(this, { table, experiment, open });
  }

  draw() {
    const { entries, settings } = this.experiment;
    const [first, ...others] = FACTS.headings[settings.command];
    const isUsed = (heading) => entries.some(({ job }) => job?.results.some(({ cells }) => cells?.[heading].text));
    this.#drawHead([first, ...others.filter(isUsed)]);
    const lines = entries.flatMap((entry) => this.#linesOf(entry));
    if (this.#sort) sort(lines, this.#sort);
    // Lines that are already in place stay there, and keep the keyboard's focus.
    const body = this.table.tBodies[0];
    const wanted = new Set(lines.map(({ node }) => node));
    for (const node of [...body.children]) if (!wanted.has(node)) node.remove();
    let next = body.firstElementChild;
    for (const { node } of lines) {
      if (node === next) next = next.nextElementSibling;
      else body.insertBefore(node, next);
    }
  }

  #drawHead(headings) {
    if (String(headings) === String(this.#headings)) return;
    this.#headings = headings;
    const unseen = (text, kind) => html("th", { scope: "col", class: kind }, html("span", { class: "visually-hidden" }, text));
    const sortable = ["File", "Group", headings[0], "Notes", ...headings.slice(1)].map((heading) => {
      const button = html("button", {}, heading);
      const order = this.#sort?.heading === heading && this.#sort.order;
      const cell = html("th", { scope: "col", class: heading === "Group" && "group", "aria-sort": order }, button);
      button.addEventListener("click", () => {
        this.#sort = { heading, order: cell.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending" };
        for (const other of sortable) other.removeAttribute("aria-sort");
        cell.setAttribute("aria-sort", this.#sort.order);
        this.draw();
      });
      return cell;
    });
    this.table.tHead.replaceChildren(html("tr", {}, unseen("Picture"), ...sortable, unseen("Remove", "last")));
  }

  /** A file's lines are drawn again only when something that they show has changed. */
  #linesOf(entry) {
    const { job, file, name, group } = entry;
    const waiting = job && isDone(job) ? null : this.experiment.isWorking ? "Waiting…" : "Not measured";
    const shown = [job?.results, waiting, name, group, this.#headings];
    const earlier = this.#lines.get(file);
    if (earlier?.shown.every((part, index) => part === shown[index])) return earlier.lines;
    const results = [...(job?.results ?? []), ...(waiting ? [{ row: {}, waiting }] : [])];
    const lines = results.map((result) => ({ entry, result, node: this.#node(entry, result) }));
    this.#lines.set(file, { shown, lines });
    return lines;
  }

  #node({ name, group, job }, { row, plane, thumbnail, cells, left_out, warnings, waiting }) {
    const measured = !waiting && !row.error_code;
    const title = html(measured ? "button" : "span", { class: measured && "open" }, name.split("/").at(-1));
    if (measured) title.addEventListener("click", () => this.open(job, row));
    const remove = html("button", { class: "remove", "aria-label": `Remove ${name}`, title: "Remove this file" }, "✕");
    // The second click of a double one would fall on the next line's button.
    remove.addEventListener("click", ({ detail }) => detail < 2 && this.experiment.remove([name]));
    const value = ({ text, hint: below }) => html("td", { class: "value" }, text || "–", hint(below));
    const [first, ...others] = measured ? this.#headings.map((heading) => value(cells[heading])) : [];
    const values = measured
      ? [first, html("td", { class: "notes" }, hint(left_out), notes(warnings)), ...others]
      : [html("td", { colspan: this.#headings.length + 1, class: !waiting && "failed" }, waiting ?? row.error)];
    const groupName = group === "." ? "" : group;
    return html(
      "tr",
      {},
      html("td", {}, thumbnail ? html("img", { src: thumbnail, alt: "", loading: "lazy" }) : ""),
      html("th", { scope: "row", title: name }, title, hint(plane ?? ""), html("span", { class: "hint group-below" }, groupName)),
      html("td", { class: "group" }, groupName),
      ...values,
      html("td", { class: "last" }, remove),
    );
  }
}

const hint = (text) => html("span", { class: "hint" }, text);

function notes(warnings) {
  if (!warnings.length) return "";
  const summary = warnings[0][0] + (warnings.length > 1 ? ` and ${warnings.length - 1} more` : "");
  return html("details", {}, html("summary", {}, summary), ...warnings.map(([, message]) => html("p", {}, message)));
}

function sort(lines, { heading, order }) {
  const value =
    {
      File: ({ entry }) => entry.file.name,
      Group: ({ entry }) => entry.group,
      Notes: ({ result }) => result.row.error ?? result.row.warnings,
    }[heading] ?? (({ result }) => result.cells?.[heading]?.rank);
  lines.sort((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (a == null || b == null) return (a == null) - (b == null);
    const sign = order === "ascending" ? 1 : -1;
    // A rank is a unit and a number, since micrometres and pixels cannot be ranked together.
    return typeof a === "string" ? sign * natural(a, b) : a[0] - b[0] || sign * (a[1] - b[1]);
  });
}
