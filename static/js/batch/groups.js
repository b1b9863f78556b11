// The list of groups: each one's name, its replicate, and which is the control.

import { $, html } from "../dom.js";

export class Groups {
  #items = new Map();

  constructor(list, experiment) {
    Object.assign(this, { list, experiment });
  }

  draw() {
    const { groups, control } = this.experiment;
    // A line that stays keeps its node, and so what is being typed into it.
    const items = new Map(groups.map(({ source }) => [source, this.#items.get(source) ?? this.#item(source)]));
    if (String([...items.keys()]) !== String([...this.#items.keys()])) this.list.replaceChildren(...items.values());
    this.#items = items;
    for (const { source, group, names } of groups) {
      const item = items.get(source);
      $(".hint", item).textContent = `${names.length} file${names.length > 1 ? "s" : ""}`;
      $("label", item).hidden = groups.length < 2;
      $("[type=radio]", item).checked = group === control;
    }
  }

  #item(source) {
    const { experiment } = this;
    const shown = source === "." ? "Loose files" : source;
    const field = (name, placeholder) => {
      const value = experiment.labels.get(source)?.[name];
      const input = html("input", { value, placeholder, maxlength: 200, "aria-label": `${placeholder} for ${shown}` });
      input.addEventListener("input", () => experiment.relabel(source, { [name]: input.value }));
      return input;
    };
    const control = html("input", { type: "radio", "aria-label": `Control: ${shown}` });
    control.addEventListener("click", () => experiment.chooseControl(source));
    const remove = html("button", { "aria-label": `Remove ${shown}` }, "Remove");
    remove.addEventListener("click", ({ detail }) => {
      // The second click of a double one would fall on the next line's button.
      if (detail < 2) experiment.remove(experiment.groups.find((group) => group.source === source).names);
    });
    return html(
      "li",
      { class: "row" },
      html("span", { class: "source" }, shown, " ", html("span", { class: "hint" })),
      field("group", "Group name"),
      field("replicate", "Replicate"),
      html("label", {}, control, "Control"),
      remove,
    );
  }
}
