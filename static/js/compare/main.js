// The Compare page. The browser holds the images, and the service scores one pair at a time.

import { request } from "../api.js";
import { $ } from "../dom.js";
import { acceptFiles, isHidden, pathOf } from "../drop.js";
import { settle } from "../settle.js";
import { Sample } from "./sample.js";

const MOST_CANDIDATES = 100;
const AT_ONCE = 2;
const CHOICES = [$("#controls [name=specimen]"), $("#controls [name=colour]")];
const SUFFIXES = $("#controls").dataset.suffixes.split(" ");

let query = null;
let candidates = [];
let examples = [];
let inFlight = 0;

const everySample = () => [query, ...candidates].filter(Boolean);
const unanswered = () => everySample().filter((sample) => sample.error?.retriable);

const actions = {
  changed(sample) {
    if (sample === query) forgetMatches();
    update();
  },
  promote(sample) {
    settle($("main"));
    candidates = [query, ...candidates].filter((other) => other && other !== sample);
    setQuery(sample);
    sample.part("remove").focus();
  },
  remove(sample) {
    settle($("main"));
    candidates = candidates.filter((other) => other !== sample);
    if (sample === query) setQuery(null);
    else update();
    $(query ? "#candidate-zone input" : "#query-zone input").focus({ preventScroll: true });
  },
};

function forgetMatches() {
  for (const sample of everySample()) sample.forgetMatch();
}

function setQuery(sample) {
  query = sample;
  forgetMatches();
  update();
}

/** A folder's notes and hidden files are no samples. A file that was picked by itself always is. */
function isSample(file) {
  if (pathOf(file) === file.name) return true;
  return !isHidden(file) && SUFFIXES.some((suffix) => file.name.toLowerCase().endsWith(suffix));
}

/** With `asQuery`, the first file is the query and the rest are candidates. Returns the new samples. */
function take(files, asQuery) {
  const images = files.filter(isSample);
  const room = MOST_CANDIDATES - candidates.length + asQuery;
  const notes = [];
  if (!images.length) notes.push("That folder holds no images.");
  else if (images.length < files.length) notes.push(`Skipped ${files.length - images.length} of the folder’s files, as hidden or not images.`);
  if (images.length > room) {
    notes.push(`This page takes ${MOST_CANDIDATES} candidates, so ${images.length - room} were left out. For more, use the command line: texture-scale similar QUERY FOLDER`);
  }
  $("#problem").textContent = notes.join(" ");
  const added = images.slice(0, room).map((file) => new Sample(file, actions));
  candidates.push(...added.slice(asQuery ? 1 : 0));
  if (asQuery && added.length) setQuery(added[0]);
  else update();
  return added;
}

function retry() {
  for (const sample of unanswered()) sample.retry();
  update();
}

/** Start whichever requests are due, and show what is known. */
function update() {
  const failed = unanswered();
  // With no connection, the rest would only fail one by one.
  const paused = failed.some((sample) => !sample.error.status);
  const choices = Object.fromEntries(CHOICES.map(({ name, value }) => [name, value]));
  for (const sample of paused ? [] : everySample()) {
    const step = inFlight < AT_ONCE && sample.nextStep(query, $("#descriptor").value, choices);
    if (!step) continue;
    inFlight++;
    step().then(() => {
      inFlight--;
      update();
    });
  }
  const ranked = candidates.toSorted((a, b) => b.score - a.score);
  query?.show(0, true);
  ranked.forEach((sample, index) => sample.show(index + 1, false));
  list($("#query"), query ? [query] : []);
  list($("#candidates"), ranked);
  $("#controls").hidden = !query && !candidates.length;
  $("#outage").hidden = !failed.length;
  $("#outage .notice").textContent = failed[0]?.error.message ?? "";
  $("#status").textContent = status();
}

function list(section, samples) {
  const holder = $(".samples", section);
  section.hidden = !samples.length;
  if (samples.length === holder.children.length && samples.every(({ card }, i) => card === holder.children[i])) return;
  // Moving a card drops the focus of someone who is typing in it.
  const focused = document.activeElement;
  holder.replaceChildren(...samples.map(({ card }) => card));
  if (holder.contains(focused)) focused.focus({ preventScroll: true });
}

function status() {
  if (!query) return "Now add a query.";
  if (query.portrait.error) return "The query cannot be compared yet.";
  if (!candidates.length) return "Now add some candidates.";
  const ranked = candidates.filter((sample) => sample.match.answer).length;
  return inFlight ? "Comparing…" : `Ranked ${ranked} of ${candidates.length}.`;
}

function showMeaning() {
  for (const part of document.querySelectorAll("[data-meaning]")) {
    part.hidden = part.dataset.meaning !== $("#descriptor").value;
  }
}

/** Parts of the calculator's examples. One shares none of the query's pixels, only its texture. */
async function showExample() {
  const parts = [["cells", 0], ["weave", 0], ["pebbles", 0], ["cells", 320], ["labyrinth", 0]];
  const files = parts.map(async ([name, corner]) => {
    const whole = await (await request(`examples/${name}.jpg`)).blob();
    const canvas = new OffscreenCanvas(320, 320);
    canvas.getContext("2d").drawImage(await createImageBitmap(whole), -corner, -corner);
    return new File([await canvas.convertToBlob()], corner ? `${name}, another part` : name);
  });
  try {
    const loaded = await Promise.all(files);
    // The user's own images stay, and so does their query.
    candidates = candidates.filter((sample) => !examples.includes(sample));
    examples = take(loaded, !query || examples.includes(query));
  } catch (error) {
    $("#problem").textContent = error.message;
  }
}

acceptFiles($("#query-zone"), (files) => take(files, true));
acceptFiles($("#candidate-zone"), (files) => take(files, false));
$("#example").onclick = showExample;
$("#descriptor").onchange = () => {
  showMeaning();
  setQuery(query);
};
for (const choice of CHOICES) {
  choice.onchange = () => {
    for (const sample of everySample()) sample.forget();
    update();
  };
}
$("#retry").onclick = retry;
addEventListener("online", retry);
$("#clear").onclick = () => {
  candidates = [];
  $("#problem").textContent = "";
  setQuery(null);
  $("#query-zone input").focus();
};
showMeaning();
