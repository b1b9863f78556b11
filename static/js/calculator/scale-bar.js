// The picker of a scale bar: a line along it, on a picture that can be enlarged.

import { $ } from "../dom.js";
import { clamp, onDrag } from "../pointer.js";
import { ask, extentOf } from "./picker.js";

const dialog = $("#scale-bar-picker");
const fields = $("form", dialog).elements;
const [viewport, stage] = [$(".viewport", dialog), $(".stage", dialog)];
// How near an end, on the screen, a drag takes hold of it.
const GRIP_PX = 14;
// A bar that was found starts at this share of the view, which leaves its label in sight.
const BAR_SHARE = 0.25;

let extent = null;
let ends = []; // In shares of the picture.
let fittedPx = 0;

function drawLine(newEnds) {
  ends = newEnds;
  $("svg", stage).style.display = ends.length ? "" : "none";
  const px = ends.length && Math.hypot((ends[1].x - ends[0].x) * extent.width, (ends[1].y - ends[0].y) * extent.height);
  fields.px.value = px ? px.toFixed(1) : "";
  ends.forEach(({ x, y }, i) => {
    const [across, down] = [`${100 * x}%`, `${100 * y}%`];
    $("line", stage).setAttribute(`x${i + 1}`, across);
    $("line", stage).setAttribute(`y${i + 1}`, down);
    stage.querySelectorAll("circle")[i].setAttribute("cx", across);
    stage.querySelectorAll("circle")[i].setAttribute("cy", down);
  });
}

/** Enlarge about the line, or else about the middle of the view. */
function zoom() {
  const centre = ends.length
    ? { x: (ends[0].x + ends[1].x) / 2, y: (ends[0].y + ends[1].y) / 2 }
    : {
      x: (viewport.scrollLeft + viewport.clientWidth / 2) / viewport.scrollWidth,
      y: (viewport.scrollTop + viewport.clientHeight / 2) / viewport.scrollHeight,
    };
  stage.style.width = `${fittedPx * 2 ** fields.zoom.value}px`;
  viewport.scrollTo(
    centre.x * viewport.scrollWidth - viewport.clientWidth / 2,
    centre.y * viewport.scrollHeight - viewport.clientHeight / 2,
  );
}

let anchor = null; // The end that stays put through this drag.
onDrag(stage, (start, now) => {
  if (start !== now) return drawLine([anchor, now]);
  const gripped = ends.findIndex(
    ({ x, y }) => Math.hypot((x - start.x) * stage.clientWidth, (y - start.y) * stage.clientHeight) < GRIP_PX,
  );
  anchor = gripped < 0 ? start : ends[1 - gripped];
});
fields.zoom.addEventListener("input", zoom);
// People type the label as they read it, unit and all.
fields.span.addEventListener("input", () => (fields.unit.disabled = /[^\d.,\s]/.test(fields.span.value)));

/** Resolves to the pixel size as an option, or to nothing if the user cancels. */
export async function pickScaleBar(preview) {
  extent = extentOf(preview);
  const found = (preview.scale_bar ?? []).map(([x, y]) => ({ x: x / preview.image_width_px, y: y / preview.image_height_px }));
  const choice = await ask(dialog, preview, () => {
    dialog.classList.toggle("found", found.length > 0);
    const tallest = parseFloat(getComputedStyle(viewport).maxHeight);
    fittedPx = Math.floor(Math.min(viewport.offsetWidth, (tallest * extent.width) / extent.height));
    drawLine(found);
    const barOnScreen = (fields.px.value * fittedPx) / extent.width;
    fields.zoom.value = found.length ? clamp(Math.log2((BAR_SHARE * viewport.offsetWidth) / barOnScreen), 0, 2) : 0;
    zoom();
    fields.span.value = fields.unit.value = "";
    fields.unit.disabled = false;
    fields.span.focus({ preventScroll: true });
  });
  const span = `${fields.span.value} ${fields.unit.disabled ? "" : fields.unit.value}`.trim();
  return choice && { pixel_size: `${span} / ${fields.px.valueAsNumber} px` };
}
