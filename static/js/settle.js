// For content that appears or moves under the pointer.

// A little over the half second that systems allow between the two halves of a double click.
const DOUBLE_CLICK_MS = 600;

/** Let the second half of a double click or tap miss `element`. */
export function settle(element) {
  element.style.pointerEvents = "none";
  setTimeout(() => (element.style.pointerEvents = ""), DOUBLE_CLICK_MS);
}

let pressed = false;
for (const type of ["mousedown", "mouseup", "keydown", "input"]) {
  addEventListener(type, () => (pressed = type === "mousedown"), true);
}

/** Call `move` now or, if a button is being pressed, once that click has landed. */
export function afterClick(move) {
  if (pressed) addEventListener("mouseup", () => setTimeout(move), { once: true });
  else move();
}
