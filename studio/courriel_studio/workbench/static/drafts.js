// Cards with unsaved text. Refreshes leave such a card alone, so it keeps the version that it started
// from, and any conflict. If its string leaves the list, the card moves to a tray at the top.

import { showStoredText, textOf } from "./fields.js";

const UNSAVED = "hx-morph-skip";

export const cards = () => [...document.querySelectorAll("#strings > .string")];
export const cardOf = (id) => document.getElementById(`s-${id}`);
export const drafts = () => [...document.querySelectorAll(`.string[${UNSAVED}]`)];
export const fields = (card) => [...card.querySelectorAll("textarea")];
export const formsOf = (card) => fields(card).map(textOf);
export const markUnsaved = (card, isUnsaved) => card.toggleAttribute(UNSAVED, isUnsaved);

const tray = () => document.getElementById("strays");
const isNeeded = (card) => card.hasAttribute(UNSAVED) || card.contains(document.activeElement);

export function noteEdit(card) {
  const isChanged = fields(card).some((field) => textOf(field) !== field.defaultValue);
  markUnsaved(card, isChanged || card.ariaBusy === "true" || Boolean(card.querySelector("[role=alert]")));
}

export function showSavedText(card) {
  if (!card.hasAttribute(UNSAVED)) fields(card).forEach(showStoredText);
}

// Called before `page` replaces the list. The card under the cursor stays too, or keys would be
// taken for shortcuts.
export function keepStrays(page, { findSuccessors }) {
  const [before, after] = [cards(), [...page.querySelectorAll("#strings > .string")]];
  const gone = before.filter((card) => !page.getElementById(card.id));
  const come = after.filter((card) => !cardOf(card.dataset.id));
  for (const card of gone.filter(isNeeded)) {
    const successor = findSuccessors && gone.length === come.length && come[gone.indexOf(card)];
    if (successor) offerSuccessor(card, successor);
    // Unlike `append`, this leaves the focus and a half-composed letter where they are.
    if (tray().moveBefore) tray().moveBefore(card, null);
    else tray().append(card);
  }
}

// The new string only seems to be a rewording of the old one, so the translator decides to move the text.
function offerSuccessor(card, successor) {
  const offer = document.getElementById("reworded").content.firstElementChild.cloneNode(true);
  offer.querySelector("blockquote").textContent = successor.querySelector(".source").textContent;
  offer.querySelector("button").dataset.successor = successor.dataset.id;
  card.querySelector(".original").append(offer);
}

export function dropStrays() {
  for (const card of tray()?.querySelectorAll(".string") ?? []) if (!isNeeded(card)) card.remove();
  for (const button of document.querySelectorAll("[data-successor]")) {
    if (!tray().contains(button) || !cardOf(button.dataset.successor)) button.closest(".notice").remove();
  }
}

addEventListener("beforeunload", (event) => drafts().length && event.preventDefault());
