// The form of options: what it holds, and what a new image keeps of it.

import { $, html } from "../dom.js";
import { handOverPixelSize } from "./pixel-size.js";

const form = $("#options");
const options = form.elements;

/** The options by their names in the API. */
export function chosen() {
  const entries = [...new FormData(form)].filter(([, value]) => !(value instanceof File));
  return { ...Object.fromEntries(entries.map(([name, value]) => [name, value.trim()])), mask: options.mask.files[0] };
}

function fill(fields) {
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof File) {
      const transfer = new DataTransfer();
      transfer.items.add(value);
      options[name].files = transfer.files;
    } else options[name].value = value;
  }
  describe();
}

export function setOptions(fields) {
  fill(fields);
  form.dispatchEvent(new Event("change"));
}

export const onChange = (measure) => form.addEventListener("change", measure);

/** Forget what was about the last image, and take any `fields` that came with the new one. */
export function startImage(fields) {
  handOverPixelSize();
  offerPlanes([]);
  if (fields.page) options.page.append(html("option", { value: fields.page }, fields.page));
  const given = Object.entries(fields).filter(([name, value]) => value && options[name]);
  fill({ region: "", outline: "", mask: "", specimen: "auto", ...Object.fromEntries(given) });
}

export function offerPlanes(planes) {
  const choices = planes.map(({ page, label }) => html("option", { value: page }, `${page}: ${label}`));
  options.page.replaceChildren(html("option", { value: "" }, "Choose…"), ...choices);
  $("#plane-field").hidden = planes.length < 2;
  if (planes.length > 1) options.page.focus();
}

/** Keep in sight whatever is set but not shown in a field. */
function describe() {
  $("#method-description").textContent = options.method.selectedOptions[0].dataset.description;
  options.region.placeholder = options.outline.value ? "Your outline" : "All of the specimen";
  $("#remove-mask").hidden = !options.mask.value;
  const folded = [...$("#more-options").querySelectorAll("input, select")];
  const count = folded.filter((field) => (field.options ? field.selectedIndex > 0 : field.value)).length;
  $("#options-set").textContent = count ? ` (${count} set)` : "";
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  if (target === options.mask) options.outline.value = "";
  describe();
});
$("#remove-mask").addEventListener("click", () => setOptions({ mask: "" }));
describe();
