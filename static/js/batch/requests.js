// What the page asks of the service, which plans, measures and summarises with the command's code.

import { patiently, upload } from "../api.js";
import { $ } from "../dom.js";

export const FACTS = JSON.parse($("#settings").dataset.facts);
const ROWS_AT_ONCE = 2000;
const IN_ZARR = /\.zarr\//i;
const ZARR_NOTE = "A browser cannot send an OME-Zarr folder as one image. Zip it, and drop the zip.";

const send = (path, fields, signal) => patiently(() => upload(`batch/${path}`, fields, signal), { signal });
const sendList = (path, items, fields, signal, onlyKeys = undefined) =>
  send(path, { items: new Blob([JSON.stringify(items, onlyKeys)]), ...fields }, signal);

const startsLikeImage = new WeakMap();

/** The names of the files that are named like images, or else start like one. */
async function imagesAmong(named, signal) {
  const hasSuffix = (name) => FACTS.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
  const unknown = [...named].filter(([name, file]) => !hasSuffix(name) && !IN_ZARR.test(name) && !startsLikeImage.has(file));
  if (unknown.length) {
    const heads = await Promise.all(unknown.map(([, file]) => headOf(file)));
    const verdicts = await (await send("recognise", { items: new Blob(heads) }, signal)).json();
    unknown.forEach(([, file], index) => startsLikeImage.set(file, verdicts[index]));
  }
  return [...named].filter(([name, file]) => hasSuffix(name) || startsLikeImage.get(file)).map(([name]) => name);
}

async function headOf(file) {
  const head = new Uint8Array(FACTS.headBytes);
  head.set(new Uint8Array(await file.slice(0, head.length).arrayBuffer().catch(() => 0)));
  return head;
}

/** Each image's group and own settings, notes on the sheet, and the names that are no image. */
export async function plan(named, fields, signal) {
  const planned = await (await sendList("plan", await imagesAmong(named, signal), fields, signal)).json();
  const used = new Set(planned.files.flatMap(({ file, mask }) => [file, mask]));
  const skipped = [...named.keys()].filter((name) => !used.has(name));
  if (skipped.some((name) => IN_ZARR.test(name))) planned.notes.push(ZARR_NOTE);
  return { ...planned, skipped };
}

export const measure = async (fields, signal) => (await send("rows", fields, signal)).json();

export const likelyControl = async (groups, signal) => (await sendList("control", groups, {}, signal)).json();

const rowsOf = (results) => results.map(({ row }) => row);

export const summaryHtml = async (results, fields, signal) =>
  (await sendList("means", rowsOf(results), fields, signal, FACTS.summarised)).text();

/** For each download: its file's name, and how to get its content. */
export const DOWNLOADS = {
  rows: ["texture-scale.csv", rowsCsv],
  summary: [
    "texture-scale-summary.csv",
    async (results, fields, signal) => (await sendList("summary", rowsOf(results), fields, signal, FACTS.summarised)).blob(),
  ],
  report: ["texture-scale-report.html", report],
};

async function rowsCsv(results, fields, signal) {
  const csv = async (some) => (await sendList("csv", rowsOf(some), fields, signal)).blob();
  // In parts, so that no number of rows is too many to save. Only the first keeps its header.
  const parts = [await csv([])];
  for (let start = 0; start < results.length; start += ROWS_AT_ONCE) {
    parts.push((await csv(results.slice(start, start + ROWS_AT_ONCE))).slice(parts[0].size));
  }
  return new Blob(parts, { type: "text/csv" });
}

async function report(results, fields, signal) {
  const cards = new Map();
  const items = results.map(({ row, plane, thumbnail, warnings }) => {
    if (thumbnail) cards.set(row.group, (cards.get(row.group) ?? 0) + 1);
    return thumbnail && cards.get(row.group) <= FACTS.cardsPerGroup ? { row, plane, thumbnail, warnings } : { row, plane };
  });
  return (await sendList("report", items, fields, signal)).blob();
}
