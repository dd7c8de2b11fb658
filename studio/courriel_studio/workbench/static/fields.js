// A field's text. Right to left, a browser would show "%(num)s" as "s(num)%", so such a field holds
// each placeholder and tag between Unicode's invisible isolates. They are never saved.

const [OPEN, CLOSE] = ["\u2066", "\u2069"];
// This joiner keeps a line from breaking between "%" and "(".
const JOINED = "%\u2060(";
const PAIR = /\u2066([^\u2066-\u2069]*)\u2069/g;
const PLACEHOLDER = /%\(\w+\)[sd]/;
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// A translation that came with isolates of its own keeps those, and gets none of ours.
const isOurs = (field) => !field.defaultValue.includes(OPEN);

function stripped(text) {
  const unpaired = /[\u2067\u2068]/.test(text) ? /\u2066/g : /[\u2066\u2069]/g;
  return text.replace(PAIR, "$1").replace(unpaired, "").replace(/(?<=%)\u2060/g, "");
}

export const textOf = (field) => (isOurs(field) ? stripped(field.value) : field.value);

function isolated(field, text) {
  if (field.dir !== "rtl" || !isOurs(field)) return text;
  const kept = [...field.form.querySelectorAll(".chip")].map((chip) => escaped(chip.dataset.insert));
  const pattern = new RegExp([...kept.sort((a, b) => b.length - a.length), PLACEHOLDER.source].join("|"), "g");
  return text.replace(pattern, (found) => OPEN + found.replaceAll("%(", JOINED) + CLOSE);
}

export function showStoredText(field) {
  setText(field, field.defaultValue);
  if (field.placeholder) field.placeholder = isolated(field, stripped(field.placeholder));
}

// Leaves the field alone if it has this text, and keeps the cursor if only isolates change.
export function setText(field, text) {
  const value = isolated(field, text);
  if (field.value === value) return;
  const isSameText = textOf(field) === text;
  const letters = stripped(field.value.slice(0, field.selectionEnd)).length;
  field.value = value;
  if (!isSameText) return;
  let at = 0;
  while (stripped(value.slice(0, at)).length < letters || value[at] === CLOSE) at++;
  field.setSelectionRange(at, at);
}

// Ctrl+Z undoes `execCommand`, and would not undo a change of the field's value.
export function insertText(field, text, { replacingAll = false } = {}) {
  field.focus();
  if (replacingAll) field.select();
  document.execCommand("insertText", false, isolated(field, text));
}

// A placeholder is deleted whole, or the key would only take an isolate, which would come back.
addEventListener("beforeinput", ({ target: field, inputType }) => {
  if (!field.matches(".string textarea") || !isOurs(field) || field.selectionStart !== field.selectionEnd) return;
  const { value, selectionStart: at } = field;
  const deleted = { deleteContentBackward: at - 1, deleteContentForward: at }[inputType];
  for (const { 0: pair, index } of value.matchAll(PAIR)) {
    if (deleted >= index && deleted < index + pair.length) field.setSelectionRange(index, index + pair.length);
  }
});
