// A participant's way through a study. The service keeps the place; this page only shows it.

import { patiently, request } from "../api.js";
import { $ } from "../dom.js";
import { settle } from "../settle.js";
import { pairs, blind } from "./choices.js";
import { drawing } from "./drawing.js";

// A grey gap parts the trials, and swallows the second half of a double press.
const GAP_MS = 300;
// No retry can help with these.
const FINAL = ["study_closed", "study_full", "not_found"];
// A restored backup can know less than this page does.
const LOST = "Your latest answers were lost, so some questions come again.";

const study = `study/${location.pathname.split("/").pop()}`;
const form = $("#trial form");
const pictures = [...form.querySelectorAll("img")];
// Each gives `reset()`, `press(keyEvent)`, and `given()`: the answer on screen, if there is one.
const design = { window: drawing, pairs, blind }[$("#trial").dataset.design](form, answer);

let token = null;
let shown = null; // The position on screen and since when, while it can be answered.

/** The token that this browser keeps, after `change`. Without storage, it lasts one page. */
function kept(change = () => {}) {
  try {
    change(localStorage);
    return localStorage.getItem(study);
  } catch {
    return null;
  }
}

function show(section) {
  for (const id of ["welcome", "trial", "done"]) $(`#${id}`).hidden = id !== section;
}

/** While a request is under way, the pictures are hidden and nothing can be changed. */
function wait(waiting) {
  form.classList.toggle("waiting", waiting);
  form.inert = waiting;
  if (waiting) $("#problem").hidden = true;
}

/** Requests to a study are safe to repeat. */
async function put(path, data) {
  const options = { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) };
  return (await patiently(() => request(`${study}/${token}${path}`, options))).json();
}

async function load(picture, path) {
  const blob = await (await patiently(() => request(`${study}/${token}${path}`))).blob();
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(blob);
  await picture.decode();
}

const gap = () => new Promise((resolve) => setTimeout(resolve, GAP_MS));

/** Show what follows `progress`, which is the service's word on how far this person has come. */
async function present({ answered, total }, parted, remark) {
  if (answered === total) {
    show("done");
    settle($("#done"));
    $("#done h1").after(Object.assign($("#remark"), { textContent: remark }));
    return $("#done h1").focus();
  }
  const position = answered + 1;
  await Promise.all([parted, ...pictures.map((picture, side) => load(picture, `/${position}/${side}.png`))]);
  $("#count").textContent = `${position} of ${total}`;
  $("progress").value = answered;
  $("#remark").textContent = remark;
  show("trial");
  wait(false);
  design.reset();
  shown = { position, since: performance.now() };
}

/** Start, or ask the service where this person stands. */
async function resume(remark = "") {
  wait(true);
  try {
    await present(await put(""), gap(), remark);
  } catch (error) {
    report(error, () => resume(remark));
  }
}

async function answer() {
  const [trial, given] = [shown, design.given()];
  if (!trial || !given) return;
  shown = null;
  wait(true);
  const parted = gap();
  // A retry keeps the first response time, which the wait for a connection is no part of.
  trial.first ??= { given, response_ms: Math.round(performance.now() - trial.since) };
  let progress;
  try {
    progress = await put(`/${trial.position}`, { ...given, response_ms: trial.first.response_ms });
  } catch (error) {
    if (error.code === "not_found") return resume(LOST);
    // What is on screen can be changed, and is what a retry sends.
    shown = trial;
    wait(false);
    return report(error, answer);
  }
  const overruled = !progress.recorded && JSON.stringify(given) !== JSON.stringify(trial.first.given);
  const remark = overruled ? "Your first answer to the last question had arrived after all, and it stands." : "";
  await present(progress, parted, remark).catch((error) =>
    error.code === "not_found" ? resume(LOST) : report(error, () => resume(remark)),
  );
}

function report(error, again) {
  const final = FINAL.includes(error.code);
  if (final) {
    shown = null;
    show(null);
  }
  $("#problem").hidden = false;
  $("#problem .notice").textContent = error.status
    ? error.message
    : `The connection failed. ${shown ? "This answer is not saved yet; your" : "Your"} earlier answers are saved.`;
  Object.assign($("#retry"), { hidden: final, onclick: () => again() }).focus();
}

function start() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  token = kept() ?? [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  kept((storage) => storage.setItem(study, token));
  show(null);
  resume();
}

$("#start").addEventListener("click", start);
for (const button of document.querySelectorAll(".hand-over")) {
  button.addEventListener("click", () => {
    if (!$("#trial").hidden && !confirm("Your answers so far are kept, but you will not be able to resume.")) return;
    kept((storage) => storage.removeItem(study));
    location.reload();
  });
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  answer();
});
// On the document, so that the keys work wherever the last click left the focus.
document.addEventListener("keydown", (event) => {
  // A key that is held down must not answer trial after trial, or hand the study over.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (!shown || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key !== "Enter") design.press(event);
  else if (!event.target.closest("a, button, summary")) answer();
});

if (kept()) start();
else show("welcome");
