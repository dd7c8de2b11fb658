// Checks the current string as it is typed, and renders the mail with all that is unsaved.

import { coalesced } from "../shell/coalesced.js";
import { cardOf, draftOf, drafts } from "./drafts.js";
import { showAnswer } from "./preview.js";

export const current = { id: "", form: 0 };

export const tryDrafts = coalesced(async () => {
  const bench = document.querySelector(".bench");
  if (!bench || !(bench.dataset.mail || current.id)) return;
  const card = cardOf(current.id);
  const typed = card && draftOf(card);
  const body = new URLSearchParams({ ...bench.dataset, current: current.id, form: current.form });
  for (const [id, { forms }] of new Map([...drafts, ...(card ? [[current.id, typed]] : [])])) {
    body.append("draft", id);
    forms.forEach((text) => body.append(`forms.${id}`, text));
  }
  // If the studio is away, the refresh that follows its return tries again.
  const response = await fetch("/translate/_try", { method: "POST", body }).catch(() => {});
  if (!response?.ok) return;
  const answer = await response.json();
  // The fix button holds a copy of the text, which must not be an old one.
  if (card && JSON.stringify(draftOf(card)) === JSON.stringify(typed)) showChecks(card, answer.problems ?? "");
  showAnswer(answer);
});

// Left alone when nothing changed, or a screen reader would repeat them at each key.
function showChecks(card, html) {
  const shown = card.querySelector(".checks");
  const next = Object.assign(shown.cloneNode(), { innerHTML: html.trim() });
  if (!shown.isEqualNode(next)) shown.replaceChildren(...next.childNodes);
}
