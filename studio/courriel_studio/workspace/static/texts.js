// The text of each file that this tab has opened or changed, and one undo history for them all.
// Raises "drafts:change" with the names of the files.

const STEPS_KEPT = 200;

// By name: `text`, and `base`, the text and version on disk that it began from.
const files = new Map();
// A step is a list of splices, one for each file.
const done = [];
const undone = [];
let lastMerge;

export const textOf = (file) => files.get(file)?.text;
export const baseOf = (file) => files.get(file)?.base;
export const isUnsaved = (file) => textOf(file) !== baseOf(file)?.text;
export const unsaved = () => [...files.keys()].filter(isUnsaved);
export const canUndo = () => done.length > 0;
export const canRedo = () => undone.length > 0;

/** The one splice that turns `before` into `after`. It never divides a surrogate pair. */
export function difference(before, after) {
  const shortest = Math.min(before.length, after.length);
  const isSecondHalf = (index) => (before.charCodeAt(index) & 0xfc00) === 0xdc00;
  let [from, tail] = [0, 0];
  while (from < shortest && before[from] === after[from]) from++;
  if (isSecondHalf(from)) from--;
  while (tail < shortest - from && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  if (isSecondHalf(before.length - tail)) tail--;
  return { from, removed: before.slice(from, before.length - tail), inserted: after.slice(from, after.length - tail) };
}

const spliced = (text, { from, removed, inserted }) => text.slice(0, from) + inserted + text.slice(from + removed.length);
const inverse = (splice) => ({ ...splice, removed: splice.inserted, inserted: splice.removed });

/** Give files their new text as one step. It joins the last step if that had the same `merge`. */
export function write(texts, merge) {
  const names = Object.keys(texts).filter((file) => texts[file] !== textOf(file));
  if (!names.length) return;
  const before = new Map(names.map((file) => [file, textOf(file)]));
  for (const splice of merge && merge === lastMerge ? done.pop() : []) {
    before.set(splice.file, spliced(textOf(splice.file), inverse(splice)));
  }
  for (const file of names) files.get(file).text = texts[file];
  done.push([...before].map(([file, text]) => ({ file, ...difference(text, textOf(file)) })));
  done.splice(0, done.length - STEPS_KEPT);
  undone.length = 0;
  lastMerge = merge;
  announce(names);
}

export const undoStep = () => travel(done, undone);
export const redoStep = () => travel(undone, done);

function travel(source, destination) {
  const step = source.pop()?.map(inverse);
  if (!step) return;
  for (const splice of step) files.get(splice.file).text = spliced(textOf(splice.file), splice);
  destination.push(step);
  lastMerge = undefined;
  announce(step.map(({ file }) => file), { travelled: step });
}

/** Count a file's changes from this state of the disk. */
export function rebase(file, base) {
  files.get(file).base = base;
  lastMerge = undefined;
  announce([file]);
}

/** Learn what the disk holds. Unsaved text stays as it is, and so does the base that it began from. */
export function follow(file, disk) {
  if (baseOf(file)?.version === disk.version) return;
  if (disk.text === textOf(file)) return rebase(file, disk);
  if (isUnsaved(file)) return;
  files.set(file, { text: disk.text, base: disk });
  // Undo steps on the old text no longer fit it. They are dropped, with the steps that lie beyond them.
  for (const steps of [done, undone]) {
    steps.splice(0, steps.findLastIndex((step) => step.some((splice) => splice.file === file)) + 1);
  }
  lastMerge = undefined;
  announce([file]);
}

/** Plain data for `restore`. */
export function snapshot({ history }) {
  if (!history) return { files: unsaved().map((file) => [file, files.get(file)]), done: [], undone: [] };
  const touched = new Set([...unsaved(), ...[...done, ...undone].flat().map(({ file }) => file)]);
  return { files: [...touched].map((file) => [file, files.get(file)]), done, undone };
}

export function restore(kept) {
  for (const [file, state] of kept.files) files.set(file, state);
  done.splice(0, Infinity, ...kept.done);
  undone.splice(0, Infinity, ...kept.undone);
  announce([...files.keys()]);
}

function announce(names, detail) {
  dispatchEvent(new CustomEvent("drafts:change", { detail: { files: names, ...detail } }));
}
