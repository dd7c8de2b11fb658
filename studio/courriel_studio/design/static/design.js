// What clicks, keys and dropped files do in the previews and in the panel.

import { onFiles, upload } from "../brand/upload.js";
import { openFile } from "../editor/editing.js";
import { redo, undo } from "../workspace/drafts.js";
import { setView } from "../workspace/view.js";
import { edit } from "./edits.js";
import { isDesigning, refreshPanel, scene, select, selected, workIn } from "./selection.js";

const TYPED = "textarea, input:not([type])";

const panel = document.getElementById("design");
const rewording = document.getElementById("rewording");
const isChanged = (field) => field.matches(TYPED) && field.value !== field.defaultValue;
// Edits with the same gesture number are one undo step.
let gesture = 0;
let acting = false;

// From a preview to its source, and back.

addEventListener("mail-frame:click", (event) => {
  if (!isDesigning()) return;
  event.preventDefault();
  rewording.hidePopover();
  workIn(event.target);
  select({ spots: event.detail.target.closest("[data-spot]")?.dataset.spot ?? "" }, { open: true, scroll: false });
});

addEventListener("editor:cursor", ({ detail: { file, line, column } }) => select({ file, line, column }));

addEventListener("studio:files", refreshPanel);
new MutationObserver(refreshPanel).observe(panel, { attributeFilter: ["data-frames"] });

const query = new URLSearchParams(location.search);
select(query.get("edit") && query.get("line") ? { file: query.get("edit"), line: query.get("line") } : { spots: "" });

// Rewording in place.

async function rewordAt(x, y, values) {
  rewording.replaceChildren();
  await htmx.ajax("POST", "/design/rewording", { source: rewording, target: rewording, values: { ...scene(), ...values } });
  if (!rewording.childElementCount) return; // the request failed, and a toast says so
  showRewording(x, y);
  rewording.querySelector("textarea")?.select();
}

function showRewording(x, y) {
  rewording.showPopover();
  const { width, height } = rewording.getBoundingClientRect();
  rewording.style.left = `${Math.max(8, Math.min(x - width / 2, innerWidth - width - 8))}px`;
  rewording.style.top = `${Math.max(8, y + height + 24 > innerHeight ? y - height - 16 : y + 16)}px`;
  rewording.querySelector("textarea, button")?.focus();
}

// The person may have clicked elsewhere by the time that their words are refused, and must not lose them.
function offerAgain(form) {
  if (panel.contains(form) || rewording.matches(":popover-open")) return;
  if (!rewording.contains(form)) rewording.replaceChildren(form);
  showRewording(innerWidth / 2, innerHeight / 3);
}

addEventListener("mail-frame:dblclick", ({ target: frame, detail: { target, x, y } }) => {
  const element = target.closest("[data-block]") ?? target.closest("[data-spot]");
  if (!isDesigning() || !element?.textContent.trim() || element.querySelector("[data-block]")) return;
  const page = frame.document;
  // The browser has just selected the word, which tells where in the element it is.
  const word = page.getSelection();
  const before = page.createRange();
  before.setStart(element, 0);
  if (element.contains(word.anchorNode)) before.setEnd(word.anchorNode, word.anchorOffset);
  // Past the end of a line it selects the line break, and the line's last word is what was meant.
  const text = String(word).trim() ? String(before) : String(before).trimEnd().slice(0, -1);
  word.removeAllRanges();
  const spots = element.dataset.spot;
  const turn = [...page.querySelectorAll(`[data-spot="${CSS.escape(spots)}"]`)].indexOf(element);
  const box = frame.querySelector("iframe").getBoundingClientRect();
  const scale = box.width / frame.window.innerWidth;
  rewordAt(box.left + x * scale, box.top + y * scale, { spots, turn, before: text });
});

addEventListener("dblclick", ({ target, clientX, clientY }) => {
  const frame = target.closest(".sheet")?.querySelector("mail-frame");
  if (!isDesigning() || !frame || !target.closest("[data-inbox]")) return;
  workIn(frame);
  select({ spots: "" });
  rewordAt(clientX, clientY, { part: target.closest("[data-inbox]").dataset.inbox });
});

function closeRewording(form) {
  form.reset();
  rewording.hidePopover();
}

// Only Escape drops what was typed. A click elsewhere applies it, as it does in the panel.
rewording.addEventListener("beforetoggle", ({ newState }) => {
  if (newState === "closed") [...rewording.querySelectorAll("textarea")].filter(isChanged).forEach((field) => apply(field));
});

// The fields. A colour or a stepped size is one undo step, however many values it passes through.

async function apply(control, { merge } = {}) {
  const { form } = control;
  const values = new URLSearchParams(new FormData(form));
  values.set("action", form.dataset.edit);
  if (form.dataset.edit === "attribute") {
    values.set(control.name || "value", control.value);
    values.set("side", control.dataset.side ?? "");
  }
  // Enter is followed by a "change", which must not send the same text again.
  if (form.sending === String(values)) return;
  // Words that are still on their way will be in the file by the time that these arrive.
  const earlier = new URLSearchParams(form.sending).get("form");
  form.sending = String(values);
  if (earlier) values.append("was", earlier);
  const typed = control.value;
  const answer = await edit(values, { merge });
  form.sending = undefined;
  if (!answer && form.dataset.edit === "reword") offerAgain(form);
  else if (answer && rewording.contains(form)) closeRewording(form);
  // A morph leaves the focused field alone, but it should show what was made of its text.
  else if (answer && !merge && control.matches(TYPED) && control.value === typed) control.value = control.defaultValue;
}

function listen(type, handle) {
  for (const area of [panel, rewording]) area.addEventListener(type, handle);
}

listen("input", ({ target }) => {
  if (target.type !== "color") return;
  target.nextElementSibling.value = target.value;
  apply(target, { merge: `gesture-${gesture}` });
});

listen("change", ({ target }) => {
  if (target.type === "color") gesture++;
  else if (panel.contains(target) && (isChanged(target) || target.matches("select"))) apply(target);
});

// The menu of variables leaves the focus and the caret in the text.
listen("mousedown", (event) => event.target.closest("[popovertarget], [data-variable]") && event.preventDefault());

listen("focusin", () => gesture++);

// Back or a reload leaves the page without leaving the field, so its text was never applied.
addEventListener("beforeunload", (event) => {
  const field = document.activeElement;
  if (field.closest("#design, #rewording") && isChanged(field)) event.preventDefault();
});

listen("submit", (event) => {
  event.preventDefault();
  apply(event.submitter ?? event.target.querySelector("[name=value], textarea"));
});

listen("keydown", (event) => {
  const { target, key, shiftKey } = event;
  const step = { ArrowUp: 1, ArrowDown: -1 }[key];
  if (key === "Escape" && target.matches(TYPED)) target.form.reset();
  else if (key === "Enter" && !event.isComposing && target.matches(TYPED)) {
    event.preventDefault();
    if (isChanged(target) || target.matches("textarea")) apply(target);
  } else if (key === "s" && (event.ctrlKey || event.metaKey) && isChanged(target)) {
    apply(target); // the save waits its turn behind this
  } else if (key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && target.matches(TYPED) && !isChanged(target)) {
    // What was typed has been applied, so the field's own undo would leave the mail as it is.
    event.preventDefault();
    (shiftKey ? redo : undo)();
  } else if (step && target.matches("[data-steps]")) {
    event.preventDefault();
    target.value = (target.value || "0").replace(/[\d.]+/, (size) => Math.max(0, Math.round(size) + step * (shiftKey ? 10 : 1)));
    apply(target, { merge: `gesture-${gesture}` });
  }
});

listen("click", async ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { action, code, line, locale, resets, select: spots, variable } = button.dataset;
  if (resets !== undefined) apply(button);
  else if (variable) insertVariable(button, variable);
  else if (locale) switchTo(locale);
  else if (code) showCode(code, line);
  else if (spots !== undefined) await select({ spots }, { open: true });
  else if (action && !acting) {
    // The second of two quick presses would find another element in the first one's place.
    acting = true;
    await edit({ action }).finally(() => (acting = false));
  }
  if ((action || spots !== undefined) && document.activeElement === document.body) focusPanel();
});

// The `O` key works by clicking the panel itself.
panel.addEventListener("click", ({ target }) => target === panel && focusPanel());

function focusPanel() {
  document.getElementById("selection-name")?.focus({ preventScroll: true });
}

function switchTo(locale) {
  workIn(locale);
  select({ spots: selected().spots });
}

function insertVariable(button, name) {
  const field = [...button.form.querySelectorAll("textarea, input[name=value]")].at(-1);
  button.closest("[popover]").hidePopover();
  field.focus();
  if (field.matches("input")) field.value = `{${name}}`;
  else field.setRangeText(`{${name}}`, field.selectionStart, field.selectionEnd, "end");
  if (panel.contains(field)) apply(field);
}

function showCode(file, line) {
  rewording.hidePopover();
  if (new URLSearchParams(location.search).get("pane") === "design") setView([["pane", ""]]);
  openFile(file, line);
}

// A file that is dropped on the panel, or on an image in a preview, becomes that image.

async function useImage([file], name = panel.querySelector(".attribute:has(.images) [name=name]")?.value) {
  const on = { ...selected() };
  const { name: asset } = await upload(file);
  if (asset && name) edit({ action: "attribute", name, asset }, { on });
}

onFiles(panel, useImage);

addEventListener("mail-frame:drop", async ({ target: frame, detail: { target, files } }) => {
  if (!isDesigning()) return;
  workIn(frame);
  await select({ spots: target.closest("[data-spot]")?.dataset.spot ?? "" }, { open: true });
  useImage(files, panel.querySelector("#row-src .images") ? "src" : "");
});
