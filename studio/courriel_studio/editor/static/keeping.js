// Drafts and their history stay with the browser tab, through reloads and from page to page.
// Those of a tab that was closed go to the next tab that opens the project.

import { afterChanges, isChanging } from "../workspace/drafts.js";
import { restore, snapshot, unsaved } from "../workspace/texts.js";

// Another project may be served at this address tomorrow.
const KEY = `courriel:drafts:${document.getElementById("drafts").dataset.project}`;
const KEEP_AFTER_MS = 250;

let tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
let timer;
let goesToOwnPage = false;

// A browser may refuse storage, or have too little.
function attempt(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

const put = (storage, key, kept) => attempt(() => window[storage].setItem(key, JSON.stringify({ tab, ...kept })));

/** Whether the drafts will be there for the next page. */
function keep() {
  clearTimeout(timer);
  const drafts = snapshot({ history: false });
  // Removed first, so that older text cannot pass for the newest if there is no room.
  attempt(() => sessionStorage.removeItem(KEY));
  attempt(() => localStorage.removeItem(`${KEY}:${tab}`));
  if (drafts.files.length) put("localStorage", `${KEY}:${tab}`, drafts);
  return put("sessionStorage", KEY, snapshot({ history: true })) || put("sessionStorage", KEY, drafts);
}

function recover() {
  const own = JSON.parse(sessionStorage.getItem(KEY));
  if (own) {
    tab = own.tab;
    restore(own);
  }
  // Each open tab holds a lock. Browsers have none over plain HTTP, except on localhost.
  navigator.locks?.request(`${KEY}:${tab}`, { mode: "shared" }, () => new Promise(() => {}));
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`${KEY}:`))) {
    navigator.locks?.request(key, { ifAvailable: true }, (lock) => lock && attempt(() => adopt(key)));
  }
}

function adopt(key) {
  if (unsaved().length) return;
  restore(JSON.parse(localStorage.getItem(key)));
  if (keep()) localStorage.removeItem(key);
}

addEventListener("drafts:change", () => {
  clearTimeout(timer);
  timer = setTimeout(keep, unsaved().length ? KEEP_AFTER_MS : 0);
});

addEventListener("pagehide", keep);

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [download])");
  const staysHere = event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || link?.hash;
  goesToOwnPage = link?.origin === location.origin && !staysHere;
  if (!goesToOwnPage || !isChanging()) return;
  // Leaving a field is what applies its text, so the click itself may have begun the change.
  event.preventDefault();
  afterChanges(() => location.assign(link.href));
});
addEventListener("submit", ({ defaultPrevented, target }) => (goesToOwnPage = !defaultPrevented && target.method === "get"));
addEventListener("htmx:after:request", ({ detail }) => (goesToOwnPage ||= Boolean(detail.ctx.hx.redirect)));

// Closing the tab loses nothing, but the person may believe that the mails have changed already.
addEventListener("beforeunload", (event) => {
  const isKept = keep();
  if (isChanging() || (unsaved().length && !(goesToOwnPage && isKept))) event.preventDefault();
});

attempt(recover);
