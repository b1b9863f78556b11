// The calculator: a file and its options go to the service, and each tab shows one answer.

import { patiently, request, upload } from "../api.js";
import { $, save } from "../dom.js";
import { acceptFiles, isHidden, pathOf } from "../drop.js";
import { onArrows } from "../pointer.js";
import { pickArea } from "./area.js";
import { showMap } from "./map.js";
import { chosen, offerPlanes, onChange, setOptions, startImage } from "./options.js";
import { offerPixelSizes } from "./pixel-size.js";
import { attempt, complain } from "./progress.js";
import { keepResultBehindRatings, leaveRatings } from "./ratings-view.js";
import { pickScaleBar } from "./scale-bar.js";
import { showStructure } from "./structure.js";
import { showWindow } from "./window.js";

const VIEWS = {
  window: { path: "estimate", extras: { explain: true }, show: showWindow },
  structure: { path: "analyse", extras: { overlay: true }, show: showStructure },
  map: { path: "map", extras: { overlay: true }, show: showMap },
};
const PHONE = matchMedia("(max-width: 46rem)");

const tabs = [...document.querySelectorAll("[role=tab]")];

let file = null;
let view = "window";
let answers = {}; // By view, for this file with these options.
let pending = new AbortController();
let showing = Promise.resolve();

const post = (path, fields, signal) => patiently(() => upload(path, { image: file, ...fields }, signal), { signal });

function fieldsFor(name) {
  const { precision, length_range, ...common } = chosen();
  return name === "structure" ? { ...common, precision, length_range } : common;
}

async function load(name) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const panel = $(`#${name}-panel`);
  $("#result").setAttribute("aria-busy", true);
  try {
    if (!answers[name]) {
      const { path, extras, show } = VIEWS[name];
      const answer = await (await post(path, { ...fieldsFor(name), ...extras, describe: true }, signal)).json();
      signal.throwIfAborted();
      await show(panel, answer).finally(() => signal.throwIfAborted());
      answers[name] = answer;
      offerPixelSizes(answer);
      $("#status").textContent = $(".headline", panel).textContent;
    }
  } catch (error) {
    if (!error.planes) throw error;
    offerPlanes(error.planes);
    throw new Error(`This file holds ${error.planes.length} planes. Choose one under Plane.`);
  } finally {
    if (!signal.aborted) {
      // After a failure no older answer may stay in view, where it would pass for this one.
      for (const other in VIEWS) $(`#${other}-panel`).hidden = other !== name || !answers[name];
      $("#result").hidden = name === "window" && !Object.keys(answers).length;
      $("#result").setAttribute("aria-busy", false);
    }
  }
}

function showView(name) {
  view = name;
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab.dataset.view === name);
    tab.tabIndex = tab.dataset.view === name ? 0 : -1;
  }
  return (showing = attempt(() => load(name)));
}

function measure() {
  answers = {};
  return file && showView(view);
}

async function take(newFile, fields = {}) {
  startImage(fields);
  file = newFile;
  $("#file-name").textContent = file.name;
  document.body.classList.add("has-file");
  await measure();
  if (PHONE.matches && answers[view]) $("#result").scrollIntoView();
}

async function takeDropped(given) {
  leaveRatings();
  const [first, ...others] = given.filter((each) => !isHidden(each));
  if (!first) return complain("That folder is empty.");
  if (/\.zarr\//i.test(pathOf(first))) return complain("Zip an OME-Zarr folder, and drop the zip file.");
  if (others.length && pathOf(first).includes("/")) {
    return complain("That is a folder. Drop one image here, or the folder on the Batch page.");
  }
  await take(first);
  if (others.length && answers[view]) complain("Only the first file was measured. The Batch page takes many.");
}

async function download(format) {
  const name = `${file.name.replace(/\.[^.]*$/, "")}-${view}.${format}`;
  if (format !== "json") return save(await (await post(VIEWS[view].path, { ...fieldsFor(view), format })).blob(), name);
  const { overlay, explanation, description, ...numbers } = answers[view];
  save(new Blob([JSON.stringify(numbers, null, 2)], { type: "application/json" }), name);
}

/** Open a picker on a preview of the whole image, and take the options that it gives. */
function pickWith(pick, look) {
  return attempt(async () => {
    const { page, specimen } = chosen();
    const preview = await (await post("preview", { page, specimen, ...look })).json();
    pick(preview, chosen()).then((picked) => picked && setOptions(picked));
  });
}

function onClick(selector, act) {
  for (const button of document.querySelectorAll(selector)) button.addEventListener("click", () => act(button.dataset));
}

acceptFiles($("#dropzone"), takeDropped, { wholePage: true });
onChange(measure);
keepResultBehindRatings(() => file !== null);

onClick("[data-example]", ({ example }) => attempt(async () => {
  const response = await patiently(() => request(`examples/${example}.jpg`));
  take(new File([await response.blob()], `${example}.jpg`));
}));
onClick("[data-download]", async ({ download: format }) => {
  await showing; // The click itself may have ended some typing, and so begun a measurement.
  if (answers[view]) attempt(() => download(format));
});
onClick("[data-view]", ({ view: name }) => {
  showView(name);
  $(`#${name}-tab`).focus();
});
onClick("[data-pick=area]", () => pickWith(pickArea, { hatch: true }));
onClick("[data-pick=scale-bar]", () => pickWith(pickScaleBar, { side_px: 4096 }));
tabs.forEach((tab, index) => onArrows(tab, (dx) => tabs.at((index + dx) % tabs.length).click()));

// The batch page opens a row here by handing over its file.
if (location.hash === "#handoff" && opener) {
  addEventListener("message", ({ origin, data }) => {
    if (origin !== location.origin) return;
    if (data.view in VIEWS) view = data.view;
    take(data.file, data.fields);
  });
  opener.postMessage("ready", location.origin);
}
