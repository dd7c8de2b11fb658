// The strings' fields: typing, the keyboard, and the answers to a save.

import { current, tryDrafts } from "./checks.js";
import { cardOf, cards, draftOf, drafts, fields, markUnsaved, restore, showStrays } from "./drafts.js";
import { showCurrent } from "./preview.js";

let turningPage = false;
// The draft that each save carried, and how many saves were answered.
const submitted = new Map();
let saves = 0;

const standing = () => `${saves} ${document.getElementById("workbench").getAttribute("hx-get")}`;

function focus(card, form = 0) {
  if (!card) return;
  const field = fields(card)[form] ?? fields(card)[0];
  field.focus({ preventScroll: true });
  field.setSelectionRange(field.value.length, field.value.length);
  card.scrollIntoView({ block: "nearest" });
}

function step(card, by) {
  const next = cards()[cards().indexOf(card) + by];
  const page = by > 0 && !next && document.querySelector("[rel=next]");
  focus(next ?? card);
  turningPage = Boolean(page);
  if (page) page.click();
}

function markCurrent() {
  for (const card of cards()) card.classList.toggle("current", card.dataset.id === current.id);
}

addEventListener("focusin", ({ target }) => {
  const card = target.closest?.(".string");
  const form = card ? fields(card).indexOf(target) : -1;
  if (form < 0 || (card.dataset.id === current.id && form === current.form)) return;
  Object.assign(current, { id: card.dataset.id, form });
  markCurrent();
  showCurrent(current.id);
  tryDrafts();
});

addEventListener("input", ({ target }) => {
  const card = target.closest(".string");
  if (!card) return;
  const changed = fields(card).some((field) => field.value !== field.defaultValue);
  if (changed || card.querySelector("[role=alert]")) drafts.set(card.dataset.id, draftOf(card));
  else drafts.delete(card.dataset.id);
  markUnsaved(card);
  tryDrafts();
});

addEventListener("click", ({ target }) => {
  const card = target.closest(".string");
  const { insert, fix, form, discard } = target.closest("button")?.dataset ?? {};
  if (!card) return;
  if (discard !== undefined) {
    drafts.delete(card.dataset.id);
    restore(card);
    focus(card);
    htmx.trigger(document.body, "studio:files");
  } else if (insert ?? fix) {
    const field = fields(card)[form ?? current.form];
    field.focus();
    if (fix) field.select();
    document.execCommand("insertText", false, insert ?? fix); // unlike setRangeText, it can be undone
  } else if (!target.closest("a, button, label, textarea") && getSelection().isCollapsed) {
    focus(card);
  }
});

// The empty form that follows a filled one: a plural cannot be saved before it has them all.
function formToFill(card) {
  const texts = fields(card).map((field) => field.value);
  return texts[current.form] ? texts.indexOf("", current.form) : -1;
}

addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const card = event.target.closest?.(".string");
  const by = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const key = card && (event.ctrlKey || event.metaKey) && event.key;
  if (by && card) step(card, by);
  else if (by && !event.target.closest("dialog")) {
    focus(cardOf(current.id) ?? cards().find((each) => each.dataset.state !== "translated") ?? cards()[0]);
  } else if (key === "Enter" && !event.shiftKey && formToFill(card) >= 0) focus(card, formToFill(card));
  else if (key === "Enter" || key === "s") {
    card.requestSubmit(card.querySelector(event.shiftKey ? "[name=fuzzy]" : ".primary"));
  } else return;
  event.preventDefault();
});

addEventListener("workbench:pick", ({ detail }) => focus(cardOf(detail)));

addEventListener("htmx:config:request", ({ target, detail: { ctx } }) => {
  if (target.matches(".string")) submitted.set(target.dataset.id, drafts.get(target.dataset.id));
  if (target.id !== "workbench") return;
  ctx.asOf = standing();
  ctx.request.headers["Workbench-Keep"] = cards().map((card) => card.dataset.id).join(" ");
});

// A refresh that a save, a search or a turn of the page overtook would undo it.
addEventListener("htmx:before:swap", (event) => {
  if (event.target.id !== "workbench" || event.detail.ctx.asOf === standing()) return;
  event.preventDefault();
  htmx.trigger(document.body, "studio:files");
});

function takeAnswer(card) {
  const { id, outcome } = card.dataset;
  delete card.dataset.outcome;
  saves++;
  const typedSince = drafts.get(id) !== submitted.get(id) && drafts.get(id);
  const done = outcome === "saved" && !typedSince;
  if (done) drafts.delete(id);
  else drafts.set(id, { ...draftOf(card), ...(typedSince && { forms: typedSince.forms }) });
  restore(card);
  const movedOn = document.activeElement !== document.body && !card.contains(document.activeElement);
  if (movedOn) return;
  if (done) step(card, 1);
  else focus(card, current.form);
}

addEventListener("htmx:after:swap", () => {
  document.querySelectorAll(".string[data-outcome]").forEach(takeAnswer);
  if (turningPage && !cardOf(current.id)) {
    turningPage = false;
    focus(cards()[0]);
  }
  cards().forEach(restore);
  markCurrent();
  showStrays();
  tryDrafts();
});

cards().forEach(restore);
focus(cardOf(location.hash.slice(1)));
tryDrafts();
