// The window study: a square in the frame's pixels, drawn by dragging or with keys.

import { $ } from "../dom.js";
import { clamp, onDrag, place } from "../pointer.js";

const ZOOMS = { "+": 1.06, "=": 1.06, "-": 1 / 1.06, _: 1 / 1.06 };
// On the screen. A finger or a mouse moves this far in a mere tap.
const SLIP_PX = 12;

export function drawing() {
  const canvas = $("#canvas");
  const frame = Number(canvas.dataset.framePx);
  const smallest = Number(canvas.dataset.minPx);
  let square = null;
  let dragged = null; // The start of the latest drag that was more than a slip.

  function set(changed) {
    square = changed;
    $("#square").hidden = $("#next").disabled = !square;
    $("#size").textContent = square ? `${Math.round((100 * square.size) / frame)}% of the picture’s width` : "";
    if (!square) return;
    const side = square.size / frame;
    place($("#square"), { x: square.x / frame, y: square.y / frame, width: side, height: side });
  }

  function around(x, y, wanted) {
    const size = clamp(Math.round(wanted), smallest, frame);
    const corner = (centre) => clamp(centre - size / 2, 0, frame - size);
    set({ x: corner(x), y: corner(y), size });
  }

  function nudge(dx, dy, zoom) {
    // Any fixed first size would pull every answer towards itself.
    if (!square) return around(frame / 2, frame / 2, 24 * 10 ** Math.random());
    const { x, y, size } = square;
    const step = Math.sign(zoom - 1) * Math.max(1, Math.abs(size * zoom - size));
    around(x + size / 2 + dx, y + size / 2 + dy, size + step);
  }

  onDrag(canvas, (start, now) => {
    const [x, y] = [start.x, start.y].map((share) => Math.round(share * frame));
    const [dx, dy] = [now.x - start.x, now.y - start.y].map((share) => Math.round(share * frame));
    const size = Math.max(Math.abs(dx), Math.abs(dy));
    if (start !== dragged && (size * canvas.clientWidth) / frame < SLIP_PX) return;
    dragged = start;
    around(x + (dx < 0 ? -size : size) / 2, y + (dy < 0 ? -size : size) / 2, size);
  });

  return {
    given: () => square,
    reset() {
      set(null);
      canvas.focus({ preventScroll: true, focusVisible: false });
    },
    press(event) {
      const way = (back, forth) => (event.key === forth) - (event.key === back);
      const [dx, dy] = [way("ArrowLeft", "ArrowRight"), way("ArrowUp", "ArrowDown")];
      if (!(dx || dy || ZOOMS[event.key])) return;
      event.preventDefault();
      const stride = event.shiftKey ? 40 : 8;
      nudge(dx * stride, dy * stride, ZOOMS[event.key] ?? 1);
    },
  };
}
