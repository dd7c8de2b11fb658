// Which element is selected: its outline in every preview, and its panel. The server decides the rest.

import { openFile } from "../editor/editing.js";
import { coalesced } from "../shell/coalesced.js";

const OUTLINE = "outline: 2px solid #7c78ff !important; border-radius: 3px";
const HOVERED = "outline: 1px dashed #7c78ff";

const panel = document.getElementById("design");
const sheets = new WeakMap();
let locale;
let asked;
let spots = "";
let locks = 0;

const localeOf = (src) => new URL(src, location).searchParams.get("locale");

export const isDesigning = () => !document.getElementById("side").hidden;
const frames = () => [...document.querySelectorAll("#columns mail-frame")];
export const selected = () => document.getElementById("selection")?.dataset ?? {};

/** What lets the server find a selected element again, should its file have changed. */
export const landmarks = ({ size = "", source = "", twins = "" }) => ({ size, source_was: source, twins });

/** What each request says of the preview that the person is working in. */
export function scene() {
  const sources = panel.dataset.frames.split(" ");
  return { frame: sources.find((src) => localeOf(src) === locale) ?? sources[0], locales: sources.map(localeOf).join(" ") };
}

/** Choose the language whose words the panel changes. `where` is a frame or a locale. */
export function workIn(where) {
  locale = where.getAttribute ? localeOf(where.getAttribute("src")) : where;
}

/** `what` is `{ spots }`, or a cursor's `{ file, line, column }`. With `open`, the code follows. */
export function select(what, { open = false, scroll = true } = {}) {
  asked = { what, open, scroll };
  if (what.spots === "") outline((spots = ""));
  return refreshPanel();
}

/** Keep the panel's fields out of reach until `task` ends, even if the panel is redrawn meanwhile. */
export async function withFieldsLocked(task) {
  locks++;
  applyLocks();
  try {
    return await task();
  } finally {
    locks--;
    applyLocks();
  }
}

function applyLocks() {
  for (const group of panel.querySelectorAll("#selection > .group")) group.inert = locks > 0;
}

export const refreshPanel = coalesced(async () => {
  if (!isDesigning()) {
    panel.replaceChildren(); // or its shortcuts would go on working
    return outline((spots = ""));
  }
  const { what, open, scroll } = asked ?? { what: { spots, ...landmarks(selected()) } };
  // A morph keeps what is being typed, which must not pass to another element's fields.
  const swap = asked ? "innerHTML settle:0ms" : "innerMorph";
  asked = undefined;
  const [before, isOpen] = [selected().spots, panel.querySelector("details")?.open];
  const focused = document.activeElement;
  const untouched = panel.contains(focused) && focused.value === focused.defaultValue && focused.value;
  await htmx.ajax("POST", "/design/panel", { source: panel, target: panel, swap, values: { ...scene(), ...what } });
  applyLocks();
  panel.querySelector("details")?.toggleAttribute("open", Boolean(isOpen));
  if (untouched === focused.value) focused.value = focused.defaultValue;
  if (asked) return;
  const { clickedFile, clickedLine } = selected();
  outline((spots = selected().spots ?? ""));
  if (spots !== before) panel.scrollTop = 0;
  if (scroll && spots) frames().slice(0, 1).forEach(bringIntoView); // the other languages scroll with it
  if (open && clickedFile) openFile(clickedFile, clickedLine, { focus: false });
});

const selectorOf = (spots) => spots.split(" ").map((spot) => `[data-spot~="${CSS.escape(spot)}"]`).join("");

// A style sheet of our own, so that the mail's elements stay as a repaint expects them.
function outline(spots) {
  for (const { document: page, window: view } of frames().filter((frame) => frame.document?.body)) {
    if (!sheets.has(page)) sheets.set(page, new view.CSSStyleSheet());
    const sheet = sheets.get(page);
    if (!page.adoptedStyleSheets.includes(sheet)) page.adoptedStyleSheets.push(sheet);
    const target = page.querySelector("[data-block]") ? "[data-block]" : "[data-spot]";
    const chosen = selectorOf(spots);
    // A macro may end with a section left open. That holds other elements, so it gets no outline.
    const whole = `:is([data-spot$="${CSS.escape(spots)}"], :not(:has([data-spot]:not(${chosen}))))`;
    sheet.replaceSync(`
      ${target} { outline-offset: -2px }
      ${target}:not(:has(${target})) { outline-offset: 3px }
      ${target}, ${target} a { cursor: default }
      ${target}:hover:not(:has(${target}:hover)) { ${HOVERED} }
      ${spots && `${chosen}:not(${chosen} *)${whole} { ${OUTLINE} }`}`);
  }
}

function bringIntoView({ document: page, window: view }) {
  const box = page?.querySelector(selectorOf(spots))?.getBoundingClientRect();
  if (!box || box.height > view.innerHeight) return;
  if (box.top < 0 || box.bottom > view.innerHeight) view.scrollBy(0, box.top - (view.innerHeight - box.height) / 2);
}

addEventListener("mail-frame:paint", () => outline(isDesigning() ? spots : ""));
