// Saving, and settling a conflict with the disk.

import { refresh, setView } from "../workspace/view.js";
import "./code-editor.js";
import { unsaved } from "../workspace/drafts.js";

const conflict = document.getElementById("conflict");
const editorOf = (file) => document.querySelector(`code-editor[file="${CSS.escape(file)}"]`);
let saving = Promise.resolve();

async function save(editor, version) {
  if (!editor.dirty) return;
  const values = { ...editor.draft, ...(version && { version }) };
  const saved = ({ detail }) => editor.rebase({ text: values.text, version: detail.version });
  editor.addEventListener("editor:saved", saved);
  conflict.replaceChildren();
  await htmx.ajax("POST", "/files", { source: editor, target: conflict, values });
  editor.removeEventListener("editor:saved", saved);
  // The next save waits for this, or a late page would bring back the text of this one.
  if (!conflict.querySelector("form")) return refresh();
  conflict.showModal();
  for (const side of conflict.querySelectorAll(".listing")) {
    side.querySelector(".marked")?.scrollIntoView({ block: "center" });
  }
}

// Not on "close", which comes late enough for the next save to have emptied the dialog.
conflict.addEventListener("submit", (event) => {
  event.preventDefault();
  conflict.close();
  const { file, text, version } = event.target.dataset;
  if (event.submitter.value === "theirs") editorOf(file).reset({ text, version });
  if (event.submitter.value === "mine") saving = saving.then(() => save(editorOf(file), version));
});

addEventListener("click", ({ target }) => {
  if (target.closest("#save") && !conflict.open) {
    const editor = document.querySelector("code-editor:not([hidden])") ?? unsaved()[0];
    if (editor) saving = saving.then(() => save(editor));
  }
  // The same link twice changes nothing in the URL.
  const link = target.closest("a.place");
  const query = new URLSearchParams(link?.dataset.set);
  const editor = link && editorOf(query.get("edit"));
  if (editor && !editor.hidden) editor.reveal(Number(query.get("line")));
});

addEventListener("editor:sample", ({ target, detail }) => {
  target.closest("dialog").close();
  editorOf(detail.original).reset();
  setView(Object.entries({ sample: detail.sample, edit: detail.copy }));
});
