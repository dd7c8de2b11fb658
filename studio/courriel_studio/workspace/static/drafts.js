// Tells the server this page's unsaved text, so that every preview and finding follows it.

import { coalesced } from "../shell/coalesced.js";
import { pageId } from "../shell/live.js";

export const unsaved = () => [...document.querySelectorAll("code-editor")].filter((editor) => editor.dirty);

export const sendDrafts = coalesced(() => {
  const body = new URLSearchParams(unsaved().flatMap((editor) => Object.entries(editor.draft)));
  const headers = { "Studio-Page": pageId };
  // If the studio is away, "studio:connected" sends them again.
  return fetch("/drafts", { method: "POST", headers, body }).catch(() => {});
});

addEventListener("studio:connected", () => unsaved().length && sendDrafts());
addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
