// A value that the service works out from some inputs. It is only ever seen beside those inputs.

export class Derived {
  value;
  error;
  #key;
  #stop;

  /** `changed()` is called when a value or an error arrives. */
  constructor(changed) {
    this.changed = changed;
  }

  /** Whether the value is in. */
  get ready() {
    return this.value !== undefined;
  }

  /** Ask for the value of `key`, which names the inputs, or for none with null. */
  want(key, compute) {
    if (key === this.#key) return;
    this.#stop?.abort();
    this.#key = key;
    this.value = this.error = undefined;
    if (key === null) return;
    const { signal } = (this.#stop = new AbortController());
    const settle = (outcome) => signal.aborted || this.changed(Object.assign(this, outcome));
    compute(signal).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
  }

  /** Forget a failure, so that the next `want` asks again. */
  retry() {
    if (this.error) this.want(null);
  }
}
