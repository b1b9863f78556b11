// The files that the user has given, each under a name of its own.

import { pathOf } from "../drop.js";

const FILES_COMPARED = 9;
const BYTES_AT_ONCE = 2 ** 22;

export class Files {
  /** File by name. `version` changes whenever this does. */
  named = new Map();
  version = 0;
  // For each folder or loose file that was given: its own name, the one it has here, and its files.
  #sources = [];

  /** What was given before is read afresh. Anything else of the same name is kept apart. */
  async add(files) {
    const given = new Map();
    for (const file of files) {
      const [top] = pathOf(file).split("/");
      const inside = pathOf(file).slice(top.length);
      const key = inside ? top : file; // Loose files can share a name, even in one drop.
      if (!given.has(key)) given.set(key, { top, isFolder: Boolean(inside), files: new Map() });
      given.get(key).files.set(inside, file);
    }
    const namesakes = new Map();
    for (const source of this.#sources) namesakes.set(source.top, [...(namesakes.get(source.top) ?? []), source]);
    const taken = new Set(this.#sources.map(({ name }) => name));
    for (const source of given.values()) {
      const earlier = await findAgain(source, namesakes.get(source.top) ?? []);
      if (earlier) earlier.files = source.files;
      else {
        taken.add((source.name = freeName(source, taken)));
        this.#sources.push(source);
      }
    }
    this.#list();
  }

  remove(names) {
    const gone = new Set(names);
    for (const { name, files } of this.#sources) {
      for (const inside of files.keys()) if (gone.has(name + inside)) files.delete(inside);
    }
    this.#sources = this.#sources.filter(({ files }) => files.size);
    this.#list();
  }

  #list() {
    this.named = new Map(this.#sources.flatMap(({ name, files }) => [...files].map(([inside, file]) => [name + inside, file])));
    this.version++;
  }
}

function freeName({ top, isFolder }, taken) {
  const [, stem, suffix] = isFolder ? [top, top, ""] : top.match(/^(.+?)((?:\.\w+)*)$/s);
  let name = top;
  for (let copy = 2; taken.has(name); copy++) name = `${stem} (${copy})${suffix}`;
  return name;
}

/** A browser does not say where a folder lies, so only its content can tell one from another. */
async function findAgain(source, namesakes) {
  const visible = ({ files }) => [...files.keys()].filter((inside) => !inside.includes("/."));
  for (const earlier of namesakes) {
    const shared = visible(source).filter((inside) => earlier.files.has(inside));
    if (2 * shared.length <= Math.min(visible(source).length, visible(earlier).length)) continue;
    const compared = shared.filter((_, index) => index % Math.ceil(shared.length / FILES_COMPARED) === 0);
    const same = await Promise.all(compared.map((inside) => isSameFile(earlier.files.get(inside), source.files.get(inside))));
    if (2 * same.filter(Boolean).length > same.length) return earlier;
  }
}

async function isSameFile(earlier, now) {
  const read = async (file, start) => new Uint8Array(await file.slice(start, start + BYTES_AT_ONCE).arrayBuffer());
  try {
    for (let start = 0; start <= earlier.size; start += BYTES_AT_ONCE) {
      const [old, fresh] = [await read(earlier, start), await read(now, start)];
      if (old.length !== fresh.length || old.some((byte, index) => byte !== fresh[index])) return false;
    }
    return true;
  } catch (error) {
    // The earlier file has been saved again since, and the user has brought its new form.
    return error.name === "NotReadableError";
  }
}
