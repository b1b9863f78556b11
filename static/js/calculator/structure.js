// The Structure tab: element size, sampling, cloth and lengths, with the scale spectrum.

import { lineChart } from "../chart.js";
import { $ } from "../dom.js";
import { unitFor } from "../format.js";
import { showReadout } from "./readout.js";

function spectrumChart({ spectrum, levels, pixel_size_um: um }) {
  const lengths = spectrum.length_px;
  const [unit, unitUm] = um ? unitFor(um * lengths[lengths.length >> 1]) : ["px"];
  const inUnit = (px) => (um ? (px * um) / unitUm : px);
  const heightAt = (px) => {
    const distances = lengths.map((length) => Math.abs(Math.log(length / px)));
    return spectrum.energy[distances.indexOf(Math.min(...distances))];
  };
  return lineChart({
    label: "Scale spectrum, with a dot on each level",
    height: 190,
    x: { values: lengths.map(inUnit), log: true, title: `Length (${unit})` },
    y: { values: spectrum.energy, ticks: [0, 0.5, 1], title: "Contrast energy" },
    marks: levels.map(({ length_px: px }) => [inUnit(px), heightAt(px)]),
  });
}

export async function showStructure(panel, structure) {
  $("#spectrum").replaceChildren(spectrumChart(structure));
  $("#circles-note").hidden = !structure.element_size_px;
  // That a cloth has no cells or particles is no reason for doubt. The facts still say so.
  const warnings = structure.warnings.filter(({ code }) => code !== "no_elements" || !structure.thread_pitch_px);
  await showReadout(panel, { ...structure, warnings }, structure.overlay);
}
