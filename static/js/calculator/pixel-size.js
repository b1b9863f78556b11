// Which image a typed pixel size belongs to, and the sizes that are offered in one click.

import { $ } from "../dom.js";

const field = $("#options").elements.pixel_size;

// A size is for the coming image if the user goes from typing it straight to giving one.
let justTyped = Boolean(field.value);
let last = "";

function offer(selector, size) {
  const button = $(selector);
  button.hidden = !size;
  $("b", button).textContent = size;
  button.onclick = () => {
    field.value = size;
    field.dispatchEvent(new Event("change", { bubbles: true }));
  };
}

/** A new image has come. The last one's size would give it wrong lengths, so it is only offered. */
export function handOverPixelSize() {
  if (!justTyped) {
    last = field.value.trim() || last;
    field.value = "";
  }
  justTyped = false;
  for (const button of $("#offers").children) button.hidden = true;
}

export function offerPixelSizes({ pixel_size_um: known, description }) {
  offer("#use-last-size", !known && last);
  offer("#use-scan-dpi", !known && description.scan_dpi && `${Number(description.scan_dpi.toFixed(2))} dpi`);
  $("#use-scale-bar").hidden = Boolean(known) || !description.scale_bar;
}

/** Enter, Tab or a click on anything else shows that the size was for the result in view. */
function settle(isDone) {
  if (isDone && !$("#result").hidden) justTyped = false;
}

field.addEventListener("input", () => (justTyped = true));
field.addEventListener("keydown", ({ key, shiftKey }) => settle(key === "Enter" || (key === "Tab" && !shiftKey)));
document.addEventListener("pointerdown", ({ target }) => settle(target !== field && !target.closest(".source")));
