// The strings' fields: the cursor, typing, the keyboard, and refreshes of the list.

import { current, findMatches, tryDrafts } from "./checks.js";
import { cardOf, cards, dropStrays, fields, formsOf, keepStrays, markUnsaved, noteEdit, showSavedText } from "./drafts.js";
import { insertText, setText, textOf } from "./fields.js";
import { showCurrent } from "./preview.js";
import { answeredSaves, save } from "./saving.js";

// What the pointer went down on, until it comes up.
let pressed;
// What had the focus when a refresh began to move cards about.
let focused;

const isUnfinished = (card) => card.dataset.state !== "translated";
const refresh = () => htmx.trigger(document.body, "studio:files");
const address = () => document.getElementById("workbench").getAttribute("hx-get");

function focus(card, form = 0) {
  if (!card) return;
  const field = fields(card)[form] ?? fields(card)[0];
  field.focus({ preventScroll: true });
  field.setSelectionRange(field.value.length, field.value.length);
  card.scrollIntoView({ block: "nearest" });
}

function step(card, by) {
  const list = cards();
  if (!list.includes(card)) return focus(cardOf(card.querySelector("[data-successor]")?.dataset.successor) ?? list[0]);
  const next = list[list.indexOf(card) + by] ?? turnPage(card, by);
  if (next) focus(next);
  else if (!fields(card).includes(document.activeElement)) focus(card);
}

// Someone who fills the gaps types on without looking, and must not land in a finished translation.
function stepToUnfinished(card) {
  const list = cards();
  const next = list.slice(list.indexOf(card) + 1).find(isUnfinished);
  const spare = document.querySelector("template.next")?.content.firstElementChild;
  if (next) focus(next);
  else if (spare && isUnfinished(spare)) step(list.at(-1), 1);
  else if (!fields(card).includes(document.activeElement)) focus(card);
}

// A page comes with the nearest card of each neighbouring page, so typing can go on while that page loads.
function turnPage(card, by) {
  const link = document.querySelector(by > 0 ? "[rel=next]" : "[rel=prev]");
  const spare = link?.parentElement.querySelector(`template.${link.rel}`).content.firstElementChild;
  if (!spare || spare.id === card.id) return;
  const next = cardOf(spare.dataset.id) ?? spare.cloneNode(true);
  card.insertAdjacentElement(by > 0 ? "afterend" : "beforebegin", next);
  showSavedText(next);
  link.click();
  return next;
}

// The current card opens and the last one closes, while the field stays where it is on screen.
function markCurrent() {
  const top = () => document.activeElement.getBoundingClientRect().top;
  const [list, before] = [document.activeElement.closest("#strings"), top()];
  for (const card of document.querySelectorAll(".string")) card.classList.toggle("current", card.dataset.id === current.id);
  list?.scrollBy(0, top() - before);
}

addEventListener("focusin", ({ target }) => {
  const card = target.closest?.(".string");
  const form = card ? fields(card).indexOf(target) : -1;
  if (form < 0 || (card.dataset.id === current.id && form === current.form)) return;
  Object.assign(current, { id: card.dataset.id, form });
  // Moving the text under a pressed pointer would select some of it.
  if (!pressed) markCurrent();
  dropStrays();
  showCurrent(current.id);
  tryDrafts();
  findMatches();
});

addEventListener("mousedown", ({ target, button }) => (pressed = button === 0 && target));

for (const name of ["mouseup", "dragend"]) {
  addEventListener(name, () => {
    const card = pressed && pressed.closest(".string");
    const isBeside = card && !pressed.closest("a, button, label, textarea") && getSelection().isCollapsed;
    pressed = undefined;
    if (isBeside) focus(card);
    markCurrent();
  });
}

addEventListener("input", ({ target, isComposing, inputType }) => {
  const card = target.closest(".string");
  if (!card) return;
  if (!isComposing && !inputType?.startsWith("history")) setText(target, textOf(target));
  noteEdit(card);
  tryDrafts();
});

function replaceForms(card, forms) {
  fields(card).forEach((field, form) => forms[form] && insertText(field, forms[form], { replacingAll: true }));
  focus(card);
}

function discard(card) {
  card.querySelector(".outcome").replaceChildren();
  markUnsaved(card, false);
  showSavedText(card);
  if (cards().includes(card)) focus(card);
  else step(card, 1);
  refresh();
}

addEventListener("click", (event) => {
  // The "." shortcut clicks the menu's button without focusing it, and Tab enters a menu only from there.
  event.target.closest("[popovertarget][data-key='.']")?.focus();
  if (event.target.closest("#show-failed")) focus(document.querySelector("#strays .string, .string:has(.outcome > *)"));
  const [card, button] = [event.target.closest(".string"), event.target.closest("button")];
  if (!card || !button) return;
  // By the second click of two, another card's button may lie under the pointer.
  if (event.detail > 1) return event.preventDefault();
  const { insert, fix, form, match, successor } = button.dataset;
  if ("discard" in button.dataset) discard(card);
  else if (insert) insertText(fields(card)[card.dataset.id === current.id ? current.form : 0], insert);
  else if (fix) insertText(fields(card)[form], fix, { replacingAll: true });
  else if (match) replaceForms(card, JSON.parse(match));
  else if (successor) {
    replaceForms(cardOf(successor), formsOf(card));
    card.remove();
  }
});

function saveAndGoOn(card, choice) {
  save(card, choice).then(() => {
    dropStrays();
    tryDrafts();
  });
  if (isUnfinished(card) && cards().includes(card)) stepToUnfinished(card);
  else step(card, 1);
}

addEventListener("submit", (event) => {
  if (!event.target.matches(".string")) return;
  event.preventDefault();
  const { name, value } = event.submitter;
  saveAndGoOn(event.target, name ? { [name]: value } : {});
});

// The empty form that follows a filled one: a plural cannot be saved before it has them all.
function formToFill(card) {
  const texts = formsOf(card);
  return texts[current.form] ? texts.indexOf("", current.form) : -1;
}

// What a key does in a card, if anything.
function actionOf(event, card) {
  const by = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) return () => step(card, by);
  if (event.key === "Escape") return () => card.focus();
  if (event.key === "Enter" && event.target === card) return () => focus(card, current.form);
  // Windows reports AltGr as Ctrl with Alt.
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const digit = event.code.match(/^Digit([1-3])$/)?.[1];
  if (digit) return () => card.querySelectorAll(".match")[digit - 1]?.click();
  if (event.key !== "Enter" && event.key.toLowerCase() !== "s") return;
  // A key that is held down would approve one fuzzy string after another.
  if (event.repeat) return () => {};
  if (event.key === "Enter" && !event.shiftKey && formToFill(card) >= 0) return () => focus(card, formToFill(card));
  return () => saveAndGoOn(card, event.shiftKey ? { fuzzy: "1" } : {});
}

function actionOutsideCards({ key, altKey, target }) {
  if (key === "Escape" && target.id === "search" && !target.value) return () => target.blur();
  if (!altKey || !["ArrowDown", "ArrowUp"].includes(key) || target.closest("dialog, select")) return;
  return () => focus(cardOf(current.id) ?? cards().find(isUnfinished) ?? cards()[0]);
}

addEventListener("keydown", (event) => {
  pressed = undefined; // a native menu takes the release for itself
  if (event.isComposing) return;
  const card = event.target.closest?.(".string");
  const action = card ? actionOf(event, card) : actionOutsideCards(event);
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("workbench:pick", ({ detail }) => focus(cardOf(detail)));

addEventListener("htmx:config:request", ({ target, detail: { ctx } }) => {
  ctx.answeredSaves = answeredSaves;
  if (target.id !== "workbench") return;
  ctx.address = address();
  ctx.request.headers["Workbench-Keep"] = cards().map((card) => card.dataset.id).join(" ");
});

addEventListener("htmx:before:swap", (event) => {
  const { ctx, tasks } = event.detail;
  const page = tasks.find((task) => task.fragment.getElementById("workbench"))?.fragment;
  if (!page) return;
  // A refresh that a save, a search or a turn of the page overtook would undo it.
  if (ctx.address && (ctx.address !== address() || ctx.answeredSaves !== answeredSaves)) {
    event.preventDefault();
    return refresh();
  }
  focused = document.activeElement;
  ctx.isList = true;
  keepStrays(page, { findSuccessors: Boolean(ctx.address) });
});

addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (!ctx.isList) return;
  if (document.activeElement === document.body) focused.focus();
  dropStrays();
  cards().forEach(showSavedText);
  markCurrent();
  // A turn of the page, or the tray, has taken the card under the cursor somewhere else.
  if (!ctx.address || focused.closest("#strays")) focused.closest(".string")?.scrollIntoView({ block: "nearest" });
  if (ctx.answeredSaves !== answeredSaves) refresh();
  tryDrafts();
  findMatches();
});

cards().forEach(showSavedText);
focus(location.hash === "#todo" ? cards().find(isUnfinished) : cardOf(location.hash.slice(1)));
tryDrafts();
