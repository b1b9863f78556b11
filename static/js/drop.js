// Files and folders by drag and drop, paste or browsing, for the `dropzone` of templates/parts.html.

// A file that misses the zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

const paths = new WeakMap();

/** A file's name, after those of the folders that it came in: "treated/day1/a.tif". */
export const pathOf = (file) => paths.get(file) ?? (file.webkitRelativePath || file.name);

/** Whether it lies in a folder, and its name or a subfolder's starts with a dot. */
export const isHidden = (file) => pathOf(file).includes("/.");

async function filesIn(entry) {
  // What cannot be opened, and a hidden folder, stand as empty files, to be reported or counted.
  const placeholder = () => new File([], entry.name);
  if (entry.isDirectory && !entry.fullPath.includes("/.", 1)) {
    const reader = entry.createReader();
    const found = [];
    for (let some; (some = await new Promise(reader.readEntries.bind(reader)).catch(() => [])).length; ) {
      found.push(await Promise.all(some.map(filesIn)));
    }
    return found.flat(2);
  }
  const file = entry.isFile ? await new Promise(entry.file.bind(entry)).catch(placeholder) : placeholder();
  paths.set(file, entry.fullPath.slice(1));
  return [file];
}

async function filesOf({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...files];
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** A spreadsheet's cell is copied as text and as a picture. In a field, the text is meant. */
const isTextForField = ({ target, clipboardData }) =>
  target.matches?.("textarea, input:not([type=file])") && clipboardData.types.includes("text/plain");

/**
 * Call `take(files)` when the user gives files to `zone`. Folders give all the files in and below
 * them, so an empty one gives an empty list. With `wholePage`, a drop or a paste anywhere counts.
 */
export function acceptFiles(zone, take, { wholePage = false } = {}) {
  const target = wholePage ? document : zone;
  const give = async (transfer) => transfer.files.length && take(await filesOf(transfer));
  target.addEventListener("dragover", (event) => {
    zone.classList.toggle("over", event.dataTransfer.types.includes("Files"));
  });
  target.addEventListener("dragleave", () => zone.classList.remove("over"));
  target.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    give(dataTransfer);
  });
  target.addEventListener("paste", (event) => isTextForField(event) || give(event.clipboardData));
  for (const input of zone.querySelectorAll("input[type=file]")) {
    const takeChosen = () => {
      if (input.files.length) take([...input.files]);
      input.value = ""; // So that choosing the same file again counts.
    };
    input.addEventListener("change", takeChosen);
    setTimeout(takeChosen); // On a slow connection, a file can be chosen before this script arrives.
  }
}
