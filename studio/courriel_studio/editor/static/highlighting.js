// The editor component and its languages. Loaded when a page first shows code.

import { editHistory, editorCommands, defaultKeymap } from "../vendor/prism-code-editor/extensions/commands/index.js";
import { createEditor } from "../vendor/prism-code-editor/index.js";
import "../vendor/prism-code-editor/languages/django.js";
import "../vendor/prism-code-editor/prism/languages/css.js";
import "../vendor/prism-code-editor/prism/languages/django.js";
import "../vendor/prism-code-editor/prism/languages/gettext.js";
import "../vendor/prism-code-editor/prism/languages/json.js";

const sheet = Object.assign(document.createElement("link"), {
  rel: "stylesheet",
  href: new URL("../vendor/prism-code-editor/layout.css", import.meta.url),
});
await new Promise((resolve) => {
  sheet.onload = resolve;
  document.head.append(sheet);
});

export function mount(element, options) {
  const language = element.getAttribute("language");
  // No pair closes by itself: French apostrophes and Jinja's braces would both suffer.
  const extensions = options.readOnly ? [] : [editorCommands(defaultKeymap, []), editHistory()];
  const editor = createEditor(element, { language, wordWrap: true, ...options }, ...extensions);
  editor.textarea.ariaLabel = element.getAttribute("label");
  return editor;
}
