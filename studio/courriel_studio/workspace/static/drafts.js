// Sends this tab's unsaved text to the server, applies the changes that routes work out, and saves it.

import { coalesced } from "../shell/coalesced.js";
import { pageId } from "../shell/live.js";
import { baseOf, follow, rebase, redoStep, textOf, undoStep, unsaved, write } from "./texts.js";

const HEADERS = { "Studio-Page": pageId, "HX-Request": "true" };

let queue = Promise.resolve();
let sent = "";
let newestChange;
let changesUnderWay = 0;

// Whatever waits for the server runs in turn, so that a late answer never undoes a newer one.
const inTurn = (task) => (queue = queue.then(task, task));

const fieldsOf = (files) =>
  new URLSearchParams(files.flatMap((file) => Object.entries({ file, text: textOf(file), version: baseOf(file).version })));

export const sendDrafts = coalesced(async () => {
  const body = fieldsOf(unsaved());
  if (String(body) === sent) return;
  // If the studio is away, "studio:connected" sends them again.
  const response = await request("/drafts", body);
  sent = response?.ok ? String(body) : undefined;
});

function sendAgain() {
  if (unsaved().length) sent = undefined;
  sendDrafts();
}

/** Show one of the messages that the page holds in a <template>, with `value` in its <data>. */
export function say(id, value) {
  const toast = document.getElementById(id).content.cloneNode(true);
  toast.querySelector("data")?.append(value);
  document.getElementById("toasts").replaceChildren(toast);
}

const request = (url, body) => fetch(url, { method: body ? "POST" : "GET", headers: HEADERS, body }).catch(() => {});
const typeOf = (response) => (response?.ok && !response.redirected && response.headers.get("content-type")) || "";

/** The server's JSON about the current drafts, or null. It shows no error, so it suits completions and hints. */
export async function askQuietly(url, values) {
  await sendDrafts.settled();
  const response = await request(url, values && new URLSearchParams(values));
  return typeOf(response).includes("json") ? response.json() : null;
}

/** The server's JSON. Any other answer is a refusal to show, and gives null. */
async function ask(url, body, { target = "#toasts", ifUnanswered = "no-answer" } = {}) {
  const response = await request(url, body);
  const type = typeOf(response);
  if (type && body) document.querySelector(`#toasts .${ifUnanswered}`)?.remove(); // an earlier try's failure
  if (type.includes("json")) return response.json();
  if (!type.includes("html")) say(ifUnanswered);
  else {
    const text = await response.text();
    await htmx.swap({ text, target: document.querySelector(target), swap: "innerHTML", sourceElement: document.body });
  }
  return null;
}

/** Bring a file's text from the disk, unless it has unsaved changes. */
export const load = (file) =>
  inTurn(async () => {
    const disk = await ask(`/files?${new URLSearchParams({ file })}`);
    if (disk) follow(file, disk);
    return disk;
  });

/**
 * Post to a route that answers with a `Step`, and apply it. Gives the answer, or null if refused.
 * Calls in a row with one `merge` make one undo step, and only the newest of those waiting is sent.
 */
export function change(url, values, { merge } = {}) {
  const body = new URLSearchParams(values);
  if (merge && newestChange?.merge === merge) newestChange.superseded = true;
  const call = (newestChange = { merge });
  changesUnderWay++;
  call.answer = inTurn(async () => {
    if (call.superseded) return null;
    await sendDrafts.settled();
    const answer = await ask(url, body, { ifUnanswered: "not-changed" });
    // The server may already show the step in the previews, so it must hear what became of it.
    sent = undefined;
    if (!answer) return sendDrafts().then(() => null);
    for (const { file, before, version } of answer.edits) follow(file, { text: before, version });
    if (answer.edits.some(({ file, before }) => textOf(file) !== before)) {
      say("text-changed");
      await sendDrafts();
      return null;
    }
    write(Object.fromEntries(answer.edits.map(({ file, after }) => [file, after])), merge);
    await sendDrafts.settled();
    return answer;
  }).finally(() => changesUnderWay--);
  return call.answer;
}

/** Whether a change still waits for the server. It is not in the drafts until then. */
export const isChanging = () => changesUnderWay > 0;

/** Run `action` once all that waits is done, unless the newest change was refused or got no answer. */
export function afterChanges(action) {
  const { answer } = newestChange;
  inTurn(async () => (await answer) && action());
}

export const undo = () => inTurn(undoStep);
export const redo = () => inTurn(redoStep);

/** Write every unsaved file, or none if one has changed on disk. Gives whether they were written. */
export const save = () =>
  inTurn(async () => {
    const files = new Set(unsaved());
    dispatchEvent(new CustomEvent("drafts:saving", { detail: { files } }));
    if (!files.size) return true;
    const texts = new Map([...files].map((file) => [file, textOf(file)]));
    const conflict = document.getElementById("conflict");
    conflict.replaceChildren();
    document.querySelector("#toasts .danger")?.remove(); // it may be about an earlier try
    const body = fieldsOf([...files]);
    for (const file of files) body.append("base", baseOf(file).text);
    const versions = await ask("/files", body, { target: "#conflict" });
    if (conflict.querySelector("form")) dispatchEvent(new Event("drafts:conflict"));
    if (versions) texts.forEach((text, file) => rebase(file, { text, version: versions[file] }));
    return Boolean(versions);
  });

addEventListener("drafts:change", sendDrafts);
addEventListener("studio:connected", sendAgain);

// Each htmx request waits for the drafts to arrive, so that it sees the text to the last keystroke.
addEventListener("htmx:config:request", ({ detail }) => {
  detail.ctx.fetch = (url, options) => sendDrafts.settled().then(() => fetch(url, options));
});

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-change]")) return;
  event.preventDefault();
  await change(form.getAttribute("action"), new FormData(form, event.submitter));
});
