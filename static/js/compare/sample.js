// One image of the Compare page: its settings, what the service said of it, and its card.

import { patiently, upload } from "../api.js";
import { $, html, notices } from "../dom.js";
import { pathOf } from "../drop.js";
import { micrometres } from "../format.js";
import { SERVICE } from "../service.js";
import { afterClick } from "../settle.js";

const BASES = { pixels: "", view: "after resizing to match", physical: "at one physical scale" };
const PAIR_TOO_LARGE = `This file and the query are sent as a pair, and together they are over ${Math.round(SERVICE.max_upload_bytes / 2 ** 20)} MB. For larger files, use the command line: texture-scale similar QUERY FOLDER`;

const post = async (path, fields) => (await patiently(() => upload(path, fields))).json();

export class Sample {
  /** `actions` has `changed`, `promote` and `remove`, each called with this sample. */
  constructor(file, actions) {
    this.file = file;
    this.card = $("#sample").content.firstElementChild.cloneNode(true);
    this.part("name").textContent = pathOf(file);
    for (const name of ["promote", "remove"]) this.part(name).onclick = () => actions[name](this);
    // Ranking afresh moves the cards, which would take a button from under the click that ended the typing.
    this.card.onchange = () => afterClick(() => {
      this.forget();
      actions.changed(this);
    });
    this.forget();
  }

  part = (name) => $(`[data-part=${name}]`, this.card);
  field = (name) => $(`[name=${name}]`, this.card);

  /** Answers still on their way go into the objects that this drops, so they are never shown. */
  forget() {
    this.settings = Object.fromEntries(["page", "pixel_size", "region"].map((name) => [name, this.field(name).value.trim()]));
    this.portrait = {};
    this.forgetMatch();
  }

  forgetMatch() {
    this.match = {};
  }

  get error() {
    return this.portrait.error ?? this.match.error;
  }

  /** Ask again for whatever failed, and keep the rest. */
  retry() {
    if (this.portrait.error) this.portrait = {};
    this.forgetMatch();
  }

  get score() {
    return this.match.answer?.similarity ?? -1;
  }

  /** The request that this sample needs next, if any, as a function that makes it. `choices` hold for every image. */
  nextStep(query, descriptor, choices) {
    if (!this.portrait.asked) {
      return () => ask(this.portrait, "compare/portrait", { image: this.file, ...this.settings, ...choices });
    }
    if (this.match.asked || this === query || !this.portrait.answer || !query?.portrait.answer) return null;
    return () => ask(this.match, "similarity", { ...query.as("a"), ...this.as("b"), descriptor, ...choices });
  }

  as(side) {
    const own = Object.entries(this.settings).map(([name, value]) => [`${name}_${side}`, value]);
    return { [side]: this.file, ...Object.fromEntries(own) };
  }

  show(rank, isQuery) {
    const { answer: portrait } = this.portrait;
    const { answer: match } = this.match;
    const { error } = this;
    this.card.setAttribute("aria-busy", !portrait && !error);
    this.part("rank").textContent = match ? `${rank}. ` : "";
    this.part("promote").hidden = isQuery;
    this.part("scales").hidden = !portrait;
    this.part("match").hidden = !match;
    if (portrait && portrait !== this.shown) this.showPortrait(portrait);
    if (match) this.showMatch(match);
    if (error?.planes) this.offerPlanes(error.planes);
    const ofScale = (portrait?.warnings ?? []).map(({ message }) => ({ message: `About its scale: ${message}` }));
    const cautions = notices([...(match?.warnings ?? []), ...ofScale]);
    this.part("notices").replaceChildren(...(error ? [html("p", { class: "notice error" }, this.fault())] : cautions));
  }

  fault() {
    const { planes, code, message, status } = this.error;
    if (planes) return `This file holds ${planes.length} planes. Choose one under Plane.`;
    if (this.match.error && code === "body_too_large") return PAIR_TOO_LARGE;
    return status || !this.error.retriable ? message : "Not compared yet.";
  }

  showPortrait(portrait) {
    this.shown = portrait;
    const { facts, pixel_size_um } = portrait;
    for (const name of ["picture", "segments"]) this.part(name).src = portrait[name];
    this.part("scales").replaceChildren(
      ...Object.entries(facts).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
    );
    this.field("region").placeholder = portrait.region;
    if (pixel_size_um && !this.settings.pixel_size) {
      this.field("pixel_size").placeholder = `${micrometres(pixel_size_um)}, from the file`;
    }
  }

  showMatch({ similarity, verdict, basis }) {
    this.part("score").textContent = similarity.toFixed(3);
    Object.assign(this.part("verdict"), { textContent: verdict, className: `verdict ${verdict}` });
    this.part("basis").textContent = BASES[basis];
  }

  offerPlanes(planes) {
    if (!this.part("plane").hidden) return;
    const choices = planes.map(({ page, label }) => html("option", { value: page }, `${page}: ${label}`));
    this.field("page").replaceChildren(html("option", { value: "" }, "Choose…"), ...choices);
    this.part("plane").hidden = false;
  }
}

async function ask(slot, path, fields) {
  slot.asked = true;
  try {
    slot.answer = await post(path, fields);
  } catch (error) {
    slot.error = error;
  }
}
