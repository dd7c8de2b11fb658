// Linked scrolling, downloads, the row of files, and the dragged width.

import "../editor/editing.js";
import { pageId } from "../shell/live.js";
import { sendDrafts } from "../workspace/drafts.js";
import { setView } from "../workspace/view.js";

const columns = document.getElementById("columns");
const followed = new WeakMap();

function scrollers() {
  return [...columns.querySelectorAll("mail-frame, .plain")]
    .map((pane) => (pane.matches("mail-frame") ? pane.document?.scrollingElement : pane))
    .filter(Boolean);
}

function follow(leader) {
  const panes = scrollers();
  const echo = followed.get(leader) === leader.scrollTop;
  followed.delete(leader);
  if (echo || !panes.includes(leader)) return;
  const room = (pane) => pane.scrollHeight - pane.clientHeight;
  // By proportion, since translations differ in length.
  for (const pane of panes.filter((pane) => pane !== leader && room(leader))) {
    pane.scrollTo({ top: (leader.scrollTop / room(leader)) * room(pane), behavior: "instant" });
    followed.set(pane, pane.scrollTop);
  }
}

columns.addEventListener("mail-frame:scroll", ({ target }) => follow(target.document.scrollingElement));
columns.addEventListener("scroll", ({ target }) => follow(target), true);

// The file is the mail on screen, unsaved changes included.
columns.addEventListener("click", async (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  await sendDrafts.settled();
  Object.assign(document.createElement("a"), { href: `${link.href}&page=${pageId}`, download: "" }).click();
});

// Under the design panel the files have one row, which follows the open one.
function showOpenFile() {
  const tab = document.querySelector("#files [aria-pressed=true]");
  const row = tab.parentElement;
  row.scrollLeft += tab.getBoundingClientRect().left - row.getBoundingClientRect().left - row.clientWidth / 3;
}

new MutationObserver(showOpenFile).observe(document.getElementById("files"), { attributeFilter: ["aria-pressed"], subtree: true });
showOpenFile();

let dragged;

// The CSP forbids style attributes in the HTML, so the width is set from here, and again after each morph.
function applyWidth() {
  const width = dragged ?? columns.dataset.width;
  columns.style.setProperty("--width", width ? `${width}px` : null);
}

function within(handle, width) {
  return Math.round(Math.min(Math.max(width, handle.ariaValueMin), handle.ariaValueMax));
}

columns.addEventListener("pointerdown", (down) => {
  const handle = down.target.closest(".handle");
  if (!handle) return;
  down.preventDefault();
  const start = handle.parentElement.querySelector("iframe").offsetWidth;
  handle.setPointerCapture(down.pointerId);
  handle.onpointermove = (move) => {
    dragged = within(handle, start + 2 * (move.clientX - down.clientX));
    document.getElementById("width-shown").textContent = `${dragged} px`;
    applyWidth();
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
    if (dragged) setView([["width", dragged]]);
    dragged = undefined;
  };
});

columns.addEventListener("keydown", ({ target, key }) => {
  const step = { ArrowLeft: -20, ArrowRight: 20 }[key];
  if (!step || !target.matches(".handle")) return;
  const width = Number(new URLSearchParams(location.search).get("width") ?? target.ariaValueNow);
  setView([["width", within(target, width + step)]]);
});

new MutationObserver(applyWidth).observe(columns, { attributeFilter: ["data-width", "style"] });
applyWidth();
