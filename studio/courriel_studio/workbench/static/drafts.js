// Unsaved text, by string id. It outlives a search, a turn of the page and a change on disk.

export const drafts = new Map();

export const cards = () => [...document.querySelectorAll(".string")];
export const cardOf = (id) => document.getElementById(`s-${id}`);
export const fields = (card) => [...card.querySelectorAll("textarea")];

export const draftOf = (card) => ({
  source: card.querySelector(".source").textContent,
  version: card.elements.version.value,
  forms: fields(card).map((field) => field.value),
});

// A card with a draft is left out of refreshes, so it keeps the version that it started from.
export function markUnsaved(card) {
  card.toggleAttribute("hx-morph-skip", drafts.has(card.dataset.id));
}

export function restore(card) {
  const draft = drafts.get(card.dataset.id);
  if (draft) card.elements.version.value = draft.version;
  fields(card).forEach((field, form) => {
    const text = draft?.forms[form] ?? field.defaultValue;
    if (field.value !== text) field.value = text;
  });
  markUnsaved(card);
}

// A draft whose card has gone, since its string was reworded or filtered out, stays in sight.
export function showStrays() {
  const tray = document.getElementById("strays");
  if (!tray) return;
  const strays = [...drafts].filter(([id]) => !cardOf(id));
  tray.hidden = !strays.length;
  tray.querySelector("ul").replaceChildren(...strays.map(([id, draft]) => stray(tray, id, draft)));
}

function stray(tray, id, { source, forms }) {
  const item = tray.querySelector("template").content.firstElementChild.cloneNode(true);
  item.querySelector("p").textContent = source;
  item.querySelector("blockquote").textContent = forms.join("\n");
  item.querySelector("button").onclick = () => {
    drafts.delete(id);
    showStrays();
  };
  return item;
}

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
