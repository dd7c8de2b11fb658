// The page is a function of its URL: a control changes the URL, and the server's answer is morphed in.

import { sendDrafts } from "./drafts.js";
import { coalesced } from "../shell/coalesced.js";

const mail = document.getElementById("mail");

let askedBy;

/** With the `event` of a person's click, a failure is reported. */
export function setView(changes, event) {
  askedBy = event;
  const query = new URLSearchParams(location.search);
  for (const [name, value] of changes) value ? query.set(name, value) : query.delete(name);
  history.replaceState(history.state, "", query.size ? `?${query}` : location.pathname);
  refresh();
}

export const refresh = coalesced(async () => {
  await sendDrafts.settled();
  const options = { source: mail, target: mail, select: "#mail", swap: "outerMorph", event: askedBy };
  askedBy = undefined;
  await htmx.ajax("GET", location.pathname + location.search, options);
});

addEventListener("studio:files", refresh);

mail.addEventListener("click", (event) => {
  const control = event.target.closest("[data-set]");
  if (control && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    control.closest("#clients")?.hidePopover();
    setView(new URLSearchParams(control.dataset.set), event);
  }
  // The next mail opens in the same view.
  const link = event.target.closest("#mails a");
  if (link) {
    const query = new URLSearchParams(location.search);
    for (const name of ["sample", "edit", "line"]) query.delete(name);
    link.search = query;
  }
});

mail.addEventListener("change", ({ target }) => {
  if (target.id === "sample") {
    const editing = new URLSearchParams(location.search).get("edit") ?? "";
    const edit = editing.replace(/(?<=\/samples\/)[^/]+$/, () => `${target.value}.json`);
    setView(Object.entries({ sample: target.value, edit }));
  } else if (target.matches("#locales input")) {
    const locales = [...mail.querySelectorAll("#locales :checked")].map((box) => box.value);
    setView(Object.entries({ locale: locales.join(), alone: locales.length === 1 ? "1" : "" }));
  }
});

mail.querySelector("#mails [aria-current]")?.scrollIntoView({ block: "nearest" });
