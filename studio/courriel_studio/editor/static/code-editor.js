// <code-editor file text version line>: its attributes are the file on disk, and they follow it.
// The text being edited follows too, for as long as it has no unsaved change.

import { sendDrafts } from "../workspace/drafts.js";

const highlighting = () => import("./highlighting.js");

class CodeEditor extends HTMLElement {
  static observedAttributes = ["version", "line"];
  #editor;
  #mounted;
  #base;

  get dirty() {
    return Boolean(this.#editor) && this.#editor.value !== this.#base.text;
  }

  get draft() {
    return { file: this.getAttribute("file"), text: this.#editor.value, version: this.#base.version };
  }

  attributeChangedCallback(name, before, value) {
    if (value === null) return;
    // A morph sets attributes one by one.
    queueMicrotask(() => (name === "version" ? this.#followDisk() : this.reveal(Number(value))));
  }

  /** Count changes from this state of the file. */
  rebase(base) {
    this.#base = base;
    sendDrafts();
  }

  /** Drop the unsaved changes. */
  reset(base = this.#base) {
    this.#base = base;
    if (!this.#editor || this.#editor.value === base.text) return;
    const { container, textarea } = this.#editor;
    const [top, caret] = [container.scrollTop, textarea.selectionStart];
    this.#editor.setOptions({ value: base.text });
    textarea.setSelectionRange(caret, caret);
    container.scrollTop = top;
  }

  async reveal(line) {
    await (this.#mounted ??= this.#mount());
    const { value, textarea, lines } = this.#editor;
    textarea.focus({ preventScroll: true });
    if (!line) return;
    const start = value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    textarea.setSelectionRange(start, start);
    textarea.dispatchEvent(new Event("selectionchange")); // a new editor ignores the browser's own
    lines[line]?.scrollIntoView({ block: "center" });
  }

  #followDisk() {
    const disk = { text: this.getAttribute("text"), version: this.getAttribute("version") };
    if (!this.dirty) this.reset(disk);
    else if (disk.text === this.#editor.value) this.rebase(disk);
  }

  async #mount() {
    const { mount } = await highlighting();
    this.#editor = mount(this, { value: this.#base.text });
    this.#editor.on("update", sendDrafts);
  }
}

// <code-view text language>: read-only.
class CodeView extends HTMLElement {
  static observedAttributes = ["text"];
  #editor;

  async attributeChangedCallback() {
    const { mount } = await highlighting();
    this.#editor ??= mount(this, { readOnly: true });
    this.#editor.setOptions({ value: this.getAttribute("text") });
  }
}

customElements.define("code-editor", CodeEditor);
customElements.define("code-view", CodeView);
