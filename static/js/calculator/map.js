// The Map tab: local scale, and the median within a rectangle that the user drags out.

import { $ } from "../dom.js";
import { clamp, onArrows, onDrag, place } from "../pointer.js";
import { showReadout, size } from "./readout.js";

const stage = $("#map-panel .stage");
const outline = $(".selection", stage);
// The window as a share of the view at 0 jnd, and how it grows.
const [SHARE_AT_ZERO, LOG2_PX_PER_JND] = [stage.dataset.shareAtZero, stage.dataset.log2PxPerJnd].map(Number);
const START = { x: 0.4, y: 0.4, width: 0.2, height: 0.2 };

let map = null;
let box = START;

/** The items that a span touches, as `ScaleMap.scale_of` counts them. */
const touched = (items, start, extent) =>
  items.slice(Math.floor(start * items.length), Math.ceil((start + extent) * items.length));

function showLocal(value, gloss) {
  $("#local-scale .value").textContent = value;
  $("#local-scale .gloss").textContent = gloss;
}

function clear() {
  box = START;
  outline.hidden = true;
  showLocal("–", "Drag one out on the picture.");
}

function select(rectangle) {
  box = rectangle;
  outline.hidden = false;
  place(outline, box);
  const values = touched(map.jnd, box.y, box.height)
    .flatMap((row) => touched(row, box.x, box.width))
    .filter((jnd) => jnd !== null)
    .sort((a, b) => a - b);
  if (!values.length) return showLocal("–", "It holds only background.");
  const jnd = (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
  const window = map.view_px * SHARE_AT_ZERO * 2 ** (LOG2_PX_PER_JND * jnd);
  showLocal(size(window, map), `The window at its median of ${jnd.toFixed(1)} jnd.`);
}

let before = null; // The rectangle to go back to, if a touch turns out to be a scroll.
onDrag(stage, (start, now) => {
  if (start === now) before = outline.hidden ? null : box;
  select({
    x: Math.min(start.x, now.x),
    y: Math.min(start.y, now.y),
    width: Math.abs(now.x - start.x),
    height: Math.abs(now.y - start.y),
  });
});
stage.addEventListener("pointercancel", () => (before ? select(before) : clear()));

onArrows(stage, (dx, dy, resize) => {
  const width = clamp(box.width + (resize * dx) / 40, 0.025, 1);
  const height = clamp(box.height + (resize * dy) / 40, 0.025, 1);
  const x = clamp(box.x + (!resize * dx) / 40, 0, 1 - width);
  select({ x, y: clamp(box.y + (!resize * dy) / 40, 0, 1 - height), width, height });
});

export async function showMap(panel, answer) {
  map = answer;
  clear();
  await showReadout(panel, map, map.overlay);
}
