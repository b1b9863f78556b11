// Lengths that only a script can know, written as the library writes them, from its own units.

import { SERVICE } from "./service.js";

const threeFigures = (value) => Number(value.toPrecision(3));

/** The unit that suits a length, and the micrometres in one of it. */
export const unitFor = (um) => SERVICE.units_um.find(([, size]) => threeFigures(um) >= size) ?? SERVICE.units_um.at(-1);

/** `um` in the unit that suits `like`, so that several lengths can share one. */
export function micrometres(um, like = um) {
  const [unit, size] = unitFor(like);
  return `${threeFigures(um / size)} ${unit}`;
}

export const pixels = (px) => `${px.toFixed(px < SERVICE.tenths_below_px ? 1 : 0)} px`;

/** "120 px", or with a pixel size "78 µm (120 px)". */
export const length = (px, pixelSizeUm) =>
  pixelSizeUm ? `${micrometres(px * pixelSizeUm)} (${pixels(px)})` : pixels(px);
