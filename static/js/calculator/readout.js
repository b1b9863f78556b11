// The parts that every tab's answer has: a picture, the main answers, warnings and other facts.
// The words come from app/wording.py.

import { $, html, notices } from "../dom.js";
import { micrometres, pixels } from "../format.js";

/** A length in physical units where the pixel size is known. */
export const size = (px, { pixel_size_um: um }, like = px) => (um ? micrometres(px * um, like * um) : pixels(px));

// Characters that fit on one line of a phone in the largest type.
const LONG_VALUE = 9;

const aside = (text) => (text ? ` (${text})` : "");

const headline = ({ name, value, in_pixels, meaning, question }, rank) =>
  html(
    "div",
    { class: rank ? "headline minor" : "headline", "data-name": name },
    html("h2", {}, question),
    html("p", { class: value.length > LONG_VALUE ? "value long" : "value" }, value),
    html("p", { class: "gloss" }, html("b", {}, name), `${aside(in_pixels)}. ${meaning}`),
  );

const fact = ({ name, value, in_pixels, meaning }) =>
  html(
    "div",
    { "data-name": name },
    html("dt", {}, name),
    html("dd", {}, value + aside(in_pixels)),
    ...(meaning ? [html("dd", { class: "hint" }, meaning)] : []),
  );

export async function showReadout(panel, { description, warnings }, picture) {
  const { statements, whole_picture: whole } = description;
  const image = $(".stage img", panel);
  image.src = picture;
  $(".headlines", panel).replaceChildren(...statements.filter(({ question }) => question).map(headline));
  $(".warnings", panel).replaceChildren(...notices(warnings));
  $(".facts", panel).replaceChildren(...statements.filter(({ question }) => !question).map(fact));
  $(".whole", panel).hidden = !whole;
  if (whole) $(".whole img", panel).src = whole;
  await image.decode();
  return image;
}
