// The batch page: it passes what the user does to the experiment, and draws what that holds.

import { url } from "../api.js";
import { $, save } from "../dom.js";
import { acceptFiles, pathOf } from "../drop.js";
import { Experiment } from "./experiment.js";
import { Groups } from "./groups.js";
import { hasFailed, isDone } from "./queue.js";
import { Table } from "./table.js";

const DRAW_EVERY_MS = 100;
const SKIPPED_NAMED = 500;
const VIEWS = { analyse: "structure", estimate: "window", map: "map" };

const form = $("#settings");
const attachments = {};
const experiment = new Experiment(throttled(draw, DRAW_EVERY_MS), save);
const groups = new Groups($("#groups ul"), experiment);
const table = new Table($("#rows"), experiment, openInCalculator);
let summaryShown;

/** Runs `action` at once, and then at most every `ms` for as long as calls come. */
function throttled(action, ms) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted; await new Promise((resolve) => setTimeout(resolve, ms))) {
      await null; // Let the caller finish its changes first.
      wanted = false;
      action();
    }
    busy = false;
  };
}

function readSettings(typing = false) {
  for (const field of form.querySelectorAll("[data-only]")) {
    field.hidden = $("input", field).disabled = field.dataset.only !== form.elements.command.value;
  }
  const typed = [...new FormData(form)].map(([name, value]) => [name, value.trim()]);
  experiment.configure({ ...Object.fromEntries(typed), ...attachments }, typing);
}

function attach(name, file) {
  attachments[name] = file;
  const remove = $(`[data-name=${name}] button`);
  remove.hidden = !file;
  $("span", remove).textContent = file?.name ?? "";
  readSettings();
}

function draw() {
  const { entries, plan, problem, summaryHtml } = experiment;
  const count = (test) => entries.filter(({ job }) => job && test(job)).length;
  const [done, failed, skipped] = [count(isDone), count(hasFailed), plan?.skipped ?? []];
  $("#results").hidden = experiment.isEmpty;
  $("#status").textContent = status(done, failed, skipped.length);
  Object.assign($("progress"), { max: entries.length || 1, value: done, hidden: !experiment.isWorking });
  $("#cancel").hidden = !(plan && experiment.isWorking);
  $("#retry").hidden = !(problem?.retriable || (plan && (failed || (experiment.isHalted && done < entries.length))));
  $("#problem").textContent = problem?.message ?? "";
  $("#notes").textContent = plan?.notes.join(" ") ?? "";
  $("#skipped").hidden = !skipped.length;
  const unnamed = skipped.length > SKIPPED_NAMED ? [`and ${skipped.length - SKIPPED_NAMED} more`] : [];
  $("#skipped p").textContent = [...skipped.slice(0, SKIPPED_NAMED), ...unnamed].join("\n");
  $("#groups").hidden = experiment.groups.every(({ source }) => source === ".");
  groups.draw();
  $("#means").hidden = !summaryHtml?.trim();
  // The one place that takes markup: it is our own template, which escapes every name.
  if (summaryHtml !== summaryShown) $("#means").innerHTML = (summaryShown = summaryHtml) ?? "";
  $("#table").hidden = !entries.length;
  table.draw();
}

function status(done, failed, skipped) {
  const { entries, plan, problem } = experiment;
  if (!plan) return problem ? "Nothing has been measured with these settings." : "Getting ready…";
  const tallies = [
    [failed, "failed"],
    [experiment.isHalted ? entries.length - done : 0, problem ? "not measured" : "cancelled"],
    [skipped, "hidden or other files skipped"],
  ];
  const parts = tallies.filter(([number]) => number).map((tally) => tally.join(" "));
  const download = experiment.awaitsDownload && experiment.isWorking ? " The download starts when all are done." : "";
  return `${[`${done} of ${entries.length} files done`, ...parts].join(", ")}.${download}`;
}

function openInCalculator(job, row) {
  const { image, command, ...fields } = job.fields;
  const tab = window.open(url("./#handoff"));
  addEventListener("message", function hand({ source, data }) {
    if (source !== tab || data !== "ready") return;
    removeEventListener("message", hand);
    tab.postMessage({ file: image, view: VIEWS[command], fields: { ...fields, page: row.page } }, location.origin);
  });
}

function take(files) {
  const isSheet = files.length === 1 && /^[^/]+\.(csv|tsv)$/i.test(pathOf(files[0]));
  if (isSheet) attach("sheet", files[0]);
  else experiment.add(files);
}

acceptFiles($("#drop"), take, { wholePage: true });
form.addEventListener("input", ({ target }) => target.name && readSettings(target.matches("input")));
form.addEventListener("submit", (event) => event.preventDefault());
for (const holder of form.querySelectorAll(".attachment")) {
  const input = $("input", holder);
  input.addEventListener("change", () => {
    attach(holder.dataset.name, input.files[0]);
    input.value = ""; // So that choosing it again, once it is corrected, counts.
  });
  $("button", holder).addEventListener("click", () => attach(holder.dataset.name, undefined));
}
for (const action of ["clear", "cancel", "retry"]) $(`#${action}`).addEventListener("click", () => experiment[action]());
for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => experiment.download(button.dataset.download));
}
// The rows live only in this tab.
addEventListener("beforeunload", (event) => (experiment.isWorking || experiment.hasUnsavedWork) && event.preventDefault());
// Going back restores the form after this script has run.
addEventListener("pageshow", () => readSettings());
readSettings();
