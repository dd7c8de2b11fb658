// Each control posts its value as a step of the drafts. The page is then redrawn from them.

import { coalesced } from "../shell/coalesced.js";
import { change } from "../workspace/drafts.js";
import { onFiles, upload } from "./upload.js";

const page = document.getElementById("brand");
// Edits to one control make one undo step, until the focus leaves it.
let visit = 0;
let waiting = 0;
// The control that the person is changing, which is ahead of the server.
let changing;
// By key: each value that the server has not answered yet. Save, or the studio's return, sends it again.
const unanswered = new Map();

const redraw = coalesced(async () => {
  if (waiting) return; // it would show values that are about to change, and the answer redraws
  const options = { source: page, target: page, select: "#brand", swap: "outerMorph" };
  await htmx.ajax("GET", location.pathname + location.search, options);
  if (!waiting) page.querySelectorAll("#fields [name]:is(input, select)").forEach(showDraft);
});

// A value that got no answer stays in its field. So does one that was refused, beside the reason.
function showDraft(control) {
  if (unanswered.has(control.name)) return showValue(control, unanswered.get(control.name));
  if (control === changing || document.getElementById(`problem-${control.name}`)?.textContent) return;
  const shown = control.querySelector("[selected]")?.value ?? control.defaultValue;
  showValue(control, control.type === "checkbox" ? control.defaultChecked : shown);
}

const showValue = (control, value) => (control[control.type === "checkbox" ? "checked" : "value"] = value);

async function set(key, value) {
  waiting++;
  unanswered.set(key, value);
  const answer = await change("/brand", { key, value }, { merge: `${key}-${visit}` }).finally(() => waiting--);
  if (answer && unanswered.get(key) === value) unanswered.delete(key);
  const problem = document.getElementById(`problem-${key}`);
  if (answer && problem) problem.textContent = answer.problem ?? "";
  redraw();
}

const sendAgain = () => waiting || [...unanswered].forEach(([key, value]) => set(key, value));

addEventListener("studio:connected", sendAgain);
document.getElementById("save").addEventListener("click", sendAgain); // the save waits its turn behind this

page.addEventListener("input", ({ target }) => {
  if (target.closest("#shown")) {
    history.replaceState(history.state, "", `?${new URLSearchParams(new FormData(target.form))}`);
    redraw();
  } else if (target.name) {
    changing = target;
    set(target.name, target.type === "checkbox" ? target.checked : target.value);
  }
});

page.addEventListener("focusout", () => {
  visit++;
  changing = null;
  redraw();
});

page.addEventListener("click", ({ target }) => {
  const fix = target.closest("button[name]");
  if (fix) set(fix.name, fix.value);
});

// Undo, redo and discard change the drafts from outside this form.
addEventListener("drafts:change", () => {
  if (waiting) return;
  changing = null;
  page.querySelectorAll(".problem").forEach((problem) => problem.replaceChildren());
});
addEventListener("studio:files", redraw);

// The server does not know which groups are open.
htmx.config.morphIgnore.push("open");

onFiles(page, async ([file]) => {
  const { name } = await upload(file);
  if (name) set("logo", name);
});
