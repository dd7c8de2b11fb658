// Tells the server this page's unsaved text, so that every preview and finding follows it.

import { pageId } from "../shell/live.js";

export const unsaved = () => [...document.querySelectorAll("code-editor")].filter((editor) => editor.dirty);

let sending = Promise.resolve();
let queued = false;

export const draftsSent = () => sending;

export function sendDrafts() {
  if (queued) return;
  queued = true;
  sending = sending.then(async () => {
    queued = false;
    const body = new URLSearchParams();
    for (const editor of unsaved()) {
      for (const [name, value] of Object.entries(editor.draft)) body.append(name, value);
    }
    const headers = { "Studio-Page": pageId };
    // If the studio is away, "studio:connected" sends them again.
    await fetch("/drafts", { method: "POST", headers, body }).catch(() => {});
  });
}

addEventListener("studio:connected", () => unsaved().length && sendDrafts());
addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
