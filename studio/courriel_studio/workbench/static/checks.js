// What the server says of the current string: its findings as it is typed, its close matches, and
// the mail with all that is unsaved.

import { coalesced } from "../shell/coalesced.js";
import { cardOf, drafts, formsOf } from "./drafts.js";
import { showAnswer } from "./preview.js";

export const current = { id: "", form: 0 };

// A failure is ignored: once the studio is back, the page refreshes and asks again.
const ask = (url, options) => fetch(url, options).then((response) => response.ok && response, () => {});

export const tryDrafts = coalesced(async () => {
  const bench = document.querySelector(".bench");
  if (!bench || !(bench.dataset.mail || current.id)) return;
  const card = cardOf(current.id);
  const typed = card && JSON.stringify(formsOf(card));
  const body = new URLSearchParams({ ...bench.dataset, current: current.id, form: current.form });
  for (const each of new Set(card ? [...drafts(), card] : drafts())) {
    body.append("draft", each.dataset.id);
    formsOf(each).forEach((text) => body.append(`forms.${each.dataset.id}`, text));
  }
  const response = await ask("/translate/_try", { method: "POST", body });
  if (!response) return;
  const answer = await response.json();
  // The fix button holds a copy of the text, which must not be an old one.
  if (card && JSON.stringify(formsOf(card)) === typed) fill(card.querySelector(".checks"), answer.problems ?? "");
  showAnswer(answer);
});

export const findMatches = coalesced(async () => {
  const card = cardOf(current.id);
  if (!card) return;
  const query = new URLSearchParams({ locale: card.elements.locale.value, string: current.id });
  const response = await ask(`/translate/_matches?${query}`);
  if (response && !response.redirected) fill(card.querySelector(".matches"), await response.text());
});

// Left alone when nothing changed, or a screen reader would repeat it at each key.
function fill(shown, html) {
  const next = Object.assign(shown.cloneNode(), { innerHTML: html.trim() });
  if (!shown.isEqualNode(next)) shown.replaceChildren(...next.childNodes);
}
