// The Window tab: the estimate, with a red square to drag over the picture.

import { logTicks } from "../chart.js";
import { $ } from "../dom.js";
import { micrometres } from "../format.js";
import { clamp, onArrows, onDrag, place } from "../pointer.js";
import { showEvidence } from "./evidence.js";
import { askRating } from "./rating.js";
import { showReadout } from "./readout.js";

const squares = [$("#window"), $("#low-bound"), $("#high-bound")];
let sides = []; // Of those squares, as shares of the picture.
let centre = { x: 0.5, y: 0.5 };

function moveTo(x, y) {
  const half = Math.min(sides[0], 1) / 2;
  centre = { x: clamp(x, half, 1 - half), y: clamp(y, half, 1 - half) };
  sides.forEach((side, i) => {
    place(squares[i], { x: centre.x - side / 2, y: centre.y - side / 2, width: side, height: side });
  });
}

let grip = null;
onDrag($("#window-panel .stage"), (start, now) => {
  if (start === now) {
    const inside = Math.max(Math.abs(start.x - centre.x), Math.abs(start.y - centre.y)) < sides[0] / 2;
    grip = inside ? { x: centre.x - start.x, y: centre.y - start.y } : { x: 0, y: 0 };
  }
  moveTo(now.x + grip.x, now.y + grip.y);
});
onArrows($("#window"), (dx, dy) => moveTo(centre.x + dx / 40, centre.y + dy / 40));

function showScaleBar({ pixel_size_um: um, region }) {
  const bar = $("#scale-bar");
  bar.hidden = !um;
  if (!um) return;
  const across = um * region.size;
  const length = logTicks(across / 40, across / 4).at(-1);
  bar.textContent = micrometres(length);
  bar.style.width = `${(100 * length) / across}%`;
}

export async function showWindow(panel, estimate) {
  sides = [estimate.window_px, ...estimate.window_interval_px].map((px) => px / estimate.region.size);
  moveTo(0.5, 0.5);
  showScaleBar(estimate);
  askRating(estimate.estimate_id);
  showEvidence(estimate, await showReadout(panel, estimate, estimate.explanation.frame));
}
