// The picker of the area to measure: a rectangle, or an outline.

import { $ } from "../dom.js";
import { clamp, onDrag, place } from "../pointer.js";
import { ask, extentOf } from "./picker.js";

const dialog = $("#region-picker");
const fields = $("form", dialog).elements;
const SIDES = ["x", "y", "width", "height"];
// Corners closer than this share of the picture add nothing that a hand can mean.
const CORNER_GAP = 0.008;
const MAX_CORNERS = 1000;

let preview = null;
// Both in shares of the picture.
let box = null;
let corners = [];

const isOutline = () => fields.shape.value === "outline";

/** The pixels in a whole share of each side. `y` counts the original's rows. */
function scales() {
  const { width, height } = extentOf(preview);
  return { x: width, y: preview.image_height_px, width, height };
}

const sharesOf = (region) => Object.fromEntries(SIDES.map((side) => [side, region[side] / scales()[side]]));

function draw() {
  place($(".selection", dialog), box);
  $("polygon", dialog).setAttribute("points", corners.map(({ x, y }) => `${x},${y}`).join(" "));
  dialog.classList.toggle("outlining", isOutline());
  for (const side of SIDES) fields[side].disabled = isOutline();
  $("[value=use]", dialog).disabled = isOutline() && corners.length < 3;
}

function setBox(shares) {
  box = shares;
  const scale = scales();
  for (const [start, side] of [["x", "width"], ["y", "height"]]) {
    const from = Math.round(box[start] * scale[start]);
    const room = Math.floor(((scale[start] - from) * scale[side]) / scale[start]);
    fields[start].value = from;
    fields[side].value = Math.min(Math.round(box[side] * scale[side]), room);
  }
  draw();
}

function addCorner(point) {
  const last = corners.at(-1);
  const isNew = !last || Math.hypot(point.x - last.x, point.y - last.y) > CORNER_GAP;
  if (isNew && corners.length < MAX_CORNERS) corners.push(point);
  draw();
}

let moved = null; // The rectangle as it was, if this drag moves it.
let isOwn = false; // The rectangle that the picker starts with covers most of the picture, so a drag in it draws anew.
onDrag($(".stage", dialog), (start, now) => {
  if (isOutline()) return addCorner(now);
  const [dx, dy] = [now.x - start.x, now.y - start.y];
  if (start === now) {
    const inside = clamp(start.x, box.x, box.x + box.width) === start.x && clamp(start.y, box.y, box.y + box.height) === start.y;
    moved = isOwn && inside && box.width * box.height < 0.5 ? box : null;
  } else if (moved) {
    setBox({ ...moved, x: clamp(moved.x + dx, 0, 1 - moved.width), y: clamp(moved.y + dy, 0, 1 - moved.height) });
  } else {
    isOwn = true;
    setBox({ x: Math.min(start.x, now.x), y: Math.min(start.y, now.y), width: Math.abs(dx), height: Math.abs(dy) });
  }
});
dialog.addEventListener("input", () => {
  box = sharesOf(Object.fromEntries(SIDES.map((side) => [side, fields[side].value])));
  draw();
});
$("#clear-outline").addEventListener("click", () => {
  corners = [];
  draw();
});

/** Resolves to the options that name the area, or to nothing if the user cancels. */
export async function pickArea(shown, { region, outline }) {
  preview = shown;
  const [columns, rows] = [preview.image_width_px, preview.image_height_px];
  const choice = await ask(dialog, preview, () => {
    const [x, y, width, height = width] = region.split(",").map(Number);
    const numbers = outline ? outline.split(",") : [];
    corners = numbers.flatMap((number, i) => (i % 2 ? [] : { x: number / columns, y: numbers[i + 1] / rows }));
    fields.shape.value = outline ? "outline" : "rectangle";
    isOwn = [x, y, width, height].every((number) => number >= 0);
    setBox(sharesOf(isOwn ? { x, y, width, height } : preview.specimen_region));
  });
  if (!choice) return null;
  if (choice === "all") return { region: "", outline: "" };
  if (!isOutline()) return { region: SIDES.map((side) => fields[side].valueAsNumber).join(), outline: "" };
  return { region: "", mask: "", outline: corners.flatMap(({ x, y }) => [x * columns, y * rows]).map(Math.round).join() };
}
