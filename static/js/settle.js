// For content that has just appeared or moved under the pointer.

// A little over the half second that systems allow between the two halves of a double click.
const DOUBLE_CLICK_MS = 600;

/** Let the second half of a double click or tap miss `element`. */
export function settle(element) {
  element.style.pointerEvents = "none";
  setTimeout(() => (element.style.pointerEvents = ""), DOUBLE_CLICK_MS);
}
