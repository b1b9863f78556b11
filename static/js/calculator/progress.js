// Work that takes a request: its progress bar, its error, and a second try where that can help.

import { $ } from "../dom.js";

let running = 0;

export function complain(message, retry = null) {
  $("#error").textContent = message;
  $("#problem").hidden = !message;
  Object.assign($("#retry"), { hidden: !retry, onclick: retry });
  if (message) $("#problem").scrollIntoView({ block: "nearest" });
}

export async function attempt(work) {
  complain("");
  running++;
  $("#progress").hidden = false;
  try {
    await work();
  } catch (error) {
    // What was aborted has been replaced by newer work.
    if (error.name !== "AbortError") complain(error.message, error.retriable ? () => attempt(work) : null);
  }
  $("#progress").hidden = --running === 0;
}
