// The page's whole state. The user's inputs are set through its methods, and all else follows from
// them in `#derive`, under keys that name those inputs. So nothing can outlive what it was made from.

import { Derived } from "./derived.js";
import { Files } from "./files.js";
import { Queue, hasFailed, isDone, newJob } from "./queue.js";
import * as requests from "./requests.js";

const TYPING_PAUSE_MS = 400;
const NOT_MEASURED = { row: { error_code: "not_measured", error: "The batch had not finished this file." } };

const ids = new WeakMap();
let lastId = 0;
const idOf = (file) => ids.get(file) ?? ids.set(file, ++lastId).get(file);
const keyOf = (...inputs) => JSON.stringify(inputs, (_, value) => (value instanceof Blob ? idOf(value) : value));

export class Experiment {
  // Inputs. `labels` and `control` go by the name that the plan gave a group.
  settings = {};
  labels = new Map();
  #files = new Files();
  #adding = [];
  #control = null;
  #download = null;
  #halt = null;
  #editedAt = 0;

  // What follows from them.
  entries = [];
  groups = [];
  #plan = new Derived(() => this.#update());
  #likelyControl = new Derived(() => this.#update());
  #summary = new Derived(() => this.#update());
  #file = new Derived(() => this.#update());
  #queue = new Queue(
    () => this.#progress(),
    (error) => this.#stop(error),
  );
  #jobs = new WeakMap();
  #lastPlan = null;
  #planKey = null;
  #saved = null;

  /** `changed()` is called whenever there is something new to show, and `save(blob, name)` for a download. */
  constructor(changed, save) {
    Object.assign(this, { changed, save });
  }

  async add(files) {
    const turn = Promise.allSettled(this.#adding).then(() => this.#files.add(files));
    this.#adding.push(turn);
    this.#update();
    await turn.finally(() => this.#adding.shift());
    this.#update();
  }

  remove(names) {
    this.#files.remove(names);
    this.#update();
  }

  clear() {
    this.labels.clear();
    this.#control = null;
    this.remove(this.#files.named.keys());
  }

  /** With `typing`, the service is not asked until the user pauses. */
  configure(settings, typing = false) {
    this.settings = settings;
    this.#edited(typing);
  }

  /** `labels` has a `group`, a `replicate` or both. */
  relabel(source, labels) {
    this.labels.set(source, { ...this.labels.get(source), ...labels });
    this.#edited(true);
  }

  chooseControl(source) {
    this.#control = source;
    this.#update();
  }

  /** It is saved as soon as every row belongs to the present settings. */
  download(kind) {
    this.#download = { kind };
    this.#file.want(null);
    this.#update();
  }

  cancel() {
    this.#stop(null);
  }

  retry() {
    this.#halt = null;
    for (const derived of [this.#plan, this.#likelyControl, this.#summary, this.#file]) derived.retry();
    for (const { job } of this.entries) if (job && hasFailed(job)) this.#queue.reset(job);
    this.#update();
  }

  get isEmpty() {
    return !this.#files.named.size && !this.#adding.length;
  }

  /** The plan for just these files and settings, if it is in. */
  get plan() {
    return this.#adding.length ? undefined : this.#plan.value;
  }

  get isHalted() {
    return this.#halt !== null;
  }

  get isWorking() {
    return !this.isEmpty && !this.#plan.error && !this.#hasAllRows;
  }

  get problem() {
    return this.#plan.error ?? this.#halt?.error ?? this.#likelyControl.error ?? this.#summary.error ?? this.#file.error;
  }

  get control() {
    const chosen = this.groups.find(({ source }) => source === this.#control);
    return this.#names.length < 2 ? null : (chosen?.group ?? this.#likelyControl.value);
  }

  get summaryHtml() {
    return this.#summary.value;
  }

  get awaitsDownload() {
    return this.#download !== null && !this.#file.error;
  }

  get hasUnsavedWork() {
    return this.entries.some(({ job }) => job?.results.length) && this.#saved !== this.#rowsKey;
  }

  get #names() {
    return [...new Set(this.groups.map(({ group }) => group))];
  }

  get #hasAllRows() {
    return Boolean(this.plan) && (this.isHalted || this.entries.every(({ job }) => isDone(job)));
  }

  get #rowsKey() {
    return keyOf(this.#planKey, this.#queue.version, [...this.labels]);
  }

  #edited(typing) {
    this.#editedAt = typing ? performance.now() : -Infinity;
    this.#update();
  }

  #stop(error) {
    this.#halt = { error };
    this.#download = null;
    this.#update();
  }

  #progress() {
    if (this.#hasAllRows) this.#update();
    else this.changed();
  }

  #update() {
    this.#derive();
    this.changed();
  }

  #derive() {
    const { mask, ...fields } = this.settings;
    const settingsKey = keyOf(this.settings);
    const planKey = keyOf(this.#files.version, settingsKey);
    if (planKey !== this.#planKey) this.#halt = null;
    this.#planKey = planKey;
    this.#plan.want(planKey, this.#afterTyping(requests.plan, this.#files.named, fields));
    // While files come and go, the others keep their lines. Under new settings, none does.
    if (this.#plan.ready) this.#lastPlan = { settingsKey, ...this.#plan.value };
    this.#list(this.#lastPlan?.settingsKey === settingsKey ? this.#lastPlan : null);
    this.#queue.run(this.plan && !this.isHalted ? this.entries.map(({ job }) => job) : []);

    const names = this.#names;
    this.#likelyControl.want(names.length > 1 ? keyOf(names) : null, this.#afterTyping(requests.likelyControl, names));
    const isComplete = this.#hasAllRows && this.entries.length > 0 && this.control !== undefined;
    const asked = { command: this.settings.command, control: this.control };
    const key = isComplete ? keyOf(this.#rowsKey, asked) : null;
    const results = isComplete ? this.entries.flatMap(resultsOf) : [];
    this.#summary.want(key, this.#afterTyping(requests.summaryHtml, results, asked));

    if (this.#plan.error || this.#likelyControl.error || (this.plan && !this.entries.length)) this.#download = null;
    const [name, fetch] = requests.DOWNLOADS[this.#download?.kind] ?? [];
    this.#file.want(this.#download && key, (signal) => fetch(results, asked, signal));
    if (this.#file.ready) {
      this.save(this.#file.value, name);
      if (this.#download.kind !== "summary") this.#saved = this.#rowsKey;
      this.#download = null;
      this.#file.want(null);
    }
  }

  /** Sets `entries`, one for each image, and `groups`. An entry has no job until it is planned. */
  #list(plan) {
    const { named } = this.#files;
    const planned = (plan ?? this.#lastPlan)?.files.filter(({ file }) => named.has(file)) ?? [];
    const groups = new Map();
    this.entries = planned.map(({ file: name, group: source, replicate, mask, fields }) => {
      const labels = this.labels.get(source) ?? {};
      const group = labels.group?.trim() || source;
      if (!groups.has(source)) groups.set(source, { source, group, names: [] });
      groups.get(source).names.push(name);
      const job = plan && this.#jobFor(named.get(name), named.get(mask), fields);
      return { name, file: named.get(name), group, replicate: labels.replicate?.trim() || replicate, job };
    });
    this.groups = [...groups.values()];
  }

  #jobFor(image, ownMask, ownFields) {
    const { sheet, mask, ...shared } = this.settings;
    const fields = { ...shared, ...ownFields, image, mask: ownMask ?? mask };
    const earlier = this.#jobs.get(image);
    if (earlier && keyOf(earlier.fields) === keyOf(fields)) return earlier;
    return this.#jobs.set(image, newJob(fields)).get(image);
  }

  #afterTyping(request, ...given) {
    return async (signal) => {
      const pause = this.#editedAt + TYPING_PAUSE_MS - performance.now();
      if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
      signal.throwIfAborted();
      return request(...given, signal);
    };
  }
}

/** A file that was not finished says so, and is not just missing. */
function resultsOf({ name, group, replicate, job }) {
  const results = isDone(job) ? job.results : [...job.results, NOT_MEASURED];
  return results.map((result) => ({ ...result, row: { ...result.row, file: name, group, replicate } }));
}
