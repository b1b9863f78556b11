// The two studies that are answered by choosing. Each gives what main.js asks of a design.

import { $ } from "../dom.js";

export function pairs(form, answer) {
  let chosen = null;
  function choose(choice) {
    chosen = { choice };
    answer();
  }
  form.querySelectorAll("button").forEach((button, choice) => {
    // A slow double click can outlast the gap between trials.
    button.addEventListener("click", (event) => event.detail < 2 && choose(choice));
  });
  return {
    given: () => chosen,
    reset() {
      chosen = null;
      form.focus({ preventScroll: true });
    },
    press(event) {
      const choice = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
      if (choice >= 0 && !event.repeat) choose(choice);
    },
  };
}

export function blind(form) {
  const next = $("#next");
  form.addEventListener("change", () => (next.disabled = false));
  return {
    given: () => form.rating.value && { rating: form.rating.value },
    reset() {
      form.reset();
      next.disabled = true;
      form.focus({ preventScroll: true });
    },
    press(event) {
      const option = form.rating[Number(event.key) - 1];
      option?.focus();
      option?.click();
    },
  };
}
