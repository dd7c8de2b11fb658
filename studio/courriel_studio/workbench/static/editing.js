// The strings' fields: unsaved text, the keyboard, and checks while typing.

import { showAnswer, showCurrent } from "./preview.js";

// Unsaved text by string id. It outlives a search, a turn of the page and a change on disk.
const drafts = new Map();
let current = { id: "", form: 0 };
let turningPage = false;
// The draft that each save carried, and how many saves were answered.
const submitted = new Map();
let saves = 0;

const cards = () => [...document.querySelectorAll(".string")];
const cardOf = (id) => document.getElementById(`s-${id}`);
const fields = (card) => [...card.querySelectorAll("textarea")];
const draftOf = (card) => ({ version: card.elements.version.value, forms: fields(card).map((field) => field.value) });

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

// A card with a draft is left out of refreshes, so it keeps the version that it started from.
function mark(card) {
  card.toggleAttribute("hx-morph-skip", drafts.has(card.dataset.id));
  card.classList.toggle("current", card.dataset.id === current.id);
}

function restore(card) {
  const draft = drafts.get(card.dataset.id);
  if (draft) card.elements.version.value = draft.version;
  fields(card).forEach((field, form) => {
    const text = draft?.forms[form] ?? field.defaultValue;
    if (field.value !== text) field.value = text;
  });
  mark(card);
}

// Left alone when nothing changed, or a screen reader would repeat them at each key.
function showChecks(card, html) {
  const shown = card.querySelector(".checks");
  const next = Object.assign(shown.cloneNode(), { innerHTML: html.trim() });
  if (!shown.isEqualNode(next)) shown.replaceChildren(...next.childNodes);
}

// One request at a time, and one more after it if anything changed meanwhile.
let trying = false;
let stale = false;

async function tryDrafts() {
  const bench = document.querySelector(".bench");
  stale = trying;
  if (trying || !bench || !(bench.dataset.mail || current.id)) return;
  const card = cardOf(current.id);
  const body = new URLSearchParams({ ...bench.dataset, current: current.id, form: current.form });
  for (const [id, { forms }] of new Map([...drafts, ...(card ? [[current.id, draftOf(card)]] : [])])) {
    body.append("draft", id);
    forms.forEach((text) => body.append(`forms.${id}`, text));
  }
  trying = true;
  try {
    const response = await fetch("/translate/_try", { method: "POST", body });
    if (!response.ok) return;
    const answer = await response.json();
    // The fix button holds a copy of the text, which must not be an old one.
    if (card && !stale) showChecks(card, answer.problems ?? "");
    showAnswer(answer);
  } finally {
    trying = false;
    if (stale) tryDrafts();
  }
}

addEventListener("focusin", ({ target }) => {
  const card = target.closest?.(".string");
  const form = card ? fields(card).indexOf(target) : -1;
  if (form < 0 || (card.dataset.id === current.id && form === current.form)) return;
  current = { id: card.dataset.id, form };
  cards().forEach(mark);
  showCurrent(current.id);
  tryDrafts();
});

addEventListener("input", ({ target }) => {
  const card = target.closest(".string");
  if (!card) return;
  const changed = fields(card).some((field) => field.value !== field.defaultValue);
  if (changed || card.querySelector("[role=alert]")) drafts.set(card.dataset.id, draftOf(card));
  else drafts.delete(card.dataset.id);
  mark(card);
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

addEventListener("keydown", (event) => {
  const card = event.target.closest?.(".string");
  if (!card || event.isComposing) return;
  const by = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const modified = event.ctrlKey || event.metaKey;
  if (by) step(card, by);
  else if (modified && (event.key === "Enter" || event.key === "s")) {
    card.requestSubmit(card.querySelector(event.shiftKey ? "[name=fuzzy]" : ".primary"));
  } else return;
  event.preventDefault();
});

addEventListener("workbench:pick", ({ detail }) => focus(cardOf(detail)));

addEventListener("htmx:config:request", ({ target, detail: { ctx } }) => {
  if (target.matches(".string")) submitted.set(target.dataset.id, drafts.get(target.dataset.id));
  if (target.id !== "workbench") return;
  ctx.saves = saves;
  ctx.request.headers["Workbench-Keep"] = cards().map((card) => card.dataset.id).join(" ");
});

// A refresh that a save overtook would bring the old text back.
addEventListener("htmx:before:swap", (event) => {
  if (event.target.id !== "workbench" || event.detail.ctx.saves === saves) return;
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
  tryDrafts();
});

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

cards().forEach(restore);
focus(cardOf(location.hash.slice(1)));
tryDrafts();
