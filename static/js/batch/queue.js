// Measures jobs, a few at a time. A job is one file under one set of options, and never changes either.

import { measure } from "./requests.js";

// Enough to keep the workers busy, and few enough to leave room for other people.
const AT_ONCE = 3;
// A 503 with one of these codes is the fault of one file, and the others can go on.
const OF_THE_FILE = ["worker_timeout", "worker_lost"];

/** `next` is the plane to go on from, and null once the job is done. */
export const newJob = (fields) => ({ fields, results: [], next: 0 });

export const isDone = (job) => job.next === null;
export const hasFailed = (job) => job.results.some(({ row }) => row.error_code);

export class Queue {
  /** Changes whenever some job's results do. */
  version = 0;
  #running = new Map();
  #waiting = [];

  /**
   * `changed()` is called when a job gains results, and `halted(error)` when the service fails.
   * That must stop the queue, by `run([])`.
   */
  constructor(changed, halted) {
    Object.assign(this, { changed, halted });
  }

  /** Work on these jobs, and on no others. */
  run(jobs) {
    const wanted = new Set(jobs);
    for (const [job, stop] of this.#running) {
      if (wanted.has(job)) continue;
      stop.abort();
      this.#running.delete(job);
    }
    this.#waiting = jobs.filter((job) => !isDone(job) && !this.#running.has(job)).reverse();
    this.#fill();
  }

  /** Start a job over. */
  reset(job) {
    this.#running.get(job)?.abort();
    this.#running.delete(job);
    Object.assign(job, newJob(job.fields));
    this.version++;
  }

  #fill() {
    while (this.#running.size < AT_ONCE && this.#waiting.length) {
      const [job, stop] = [this.#waiting.pop(), new AbortController()];
      this.#running.set(job, stop);
      this.#measure(job, stop.signal);
    }
  }

  async #measure(job, signal) {
    while (!isDone(job)) {
      const answer = await measure({ ...job.fields, start: job.next }, signal).catch((error) => {
        if (error.retriable && !OF_THE_FILE.includes(error.code)) return signal.aborted || this.halted(error);
        return { results: [{ row: { error_code: error.code, error: error.message } }], next: null };
      });
      if (signal.aborted) return;
      Object.assign(job, { results: [...job.results, ...answer.results], next: answer.next });
      this.version++;
      this.changed();
    }
    this.#running.delete(job);
    this.#fill();
  }
}
