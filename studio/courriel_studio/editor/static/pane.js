// CodeMirror on the files of texts.js, which also keeps the history.
// Raises "editor:cursor" when the person moves the cursor.

import { defaultKeymap, indentWithTab, insertNewlineKeepIndent } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, highlightActiveLineGutter, highlightSpecialChars, keymap } from "@codemirror/view";
import { redo, undo } from "../workspace/drafts.js";
import { textOf, write } from "../workspace/texts.js";
import { appearance, LANGUAGES, setText } from "./appearance.js";
import { assistance, mark, phrases } from "./assistance.js";

const TYPING_PAUSE_MS = 600;
// The panel asks the server about each new cursor. Waiting for a rest keeps the previews quick.
const [CURSOR_REST_MS, TYPING_REST_MS] = [60, 300];
const notTyped = { annotations: Transaction.remote.of(true) };

const historyKeys = [
  { key: "Mod-z", run: undo, preventDefault: true },
  { key: "Mod-Shift-z", run: redo, preventDefault: true },
  { key: "Mod-y", run: redo, preventDefault: true },
];

// People indent Jinja and MJML in many ways, so a new line follows the one above.
const newLineKey = { key: "Enter", run: insertNewlineKeepIndent };

// Tab indents, so Escape is the way out of the text.
const leaveKey = { key: "Escape", run: () => (document.querySelector("#editor-bar button").focus(), true) };

// Left to type over coloured text itself, Chromium adds a style attribute, which the policy refuses.
// The browser's Edit menu also comes this way, and must use our history.
const nativeEdits = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const travel = { historyUndo: undo, historyRedo: redo }[inputType];
    if (travel) return Boolean(travel());
    if (inputType !== "insertText" || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data ?? "\n"), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export class Pane {
  #view;
  #file;
  // By file: the selection and the scroll of those that are not shown.
  #left = new Map();
  #typing = { run: 0 };
  #cursorTimer;

  constructor(parent) {
    this.#view = new EditorView({ parent, extensions: appearance("") });
    addEventListener("drafts:change", ({ detail }) => this.#follow(detail));
  }

  show(file, language, label) {
    if (file === this.#file) return;
    const view = this.#view;
    this.#left.set(this.#file, { state: view.state, scroll: view.scrollSnapshot() });
    this.#file = file;
    this.#typing = { run: this.#typing.run };
    const left = this.#left.get(file);
    view.setState(left?.state ?? EditorState.create({ doc: textOf(file), extensions: this.#extensions(language, label) }));
    view.dispatch({ effects: left?.scroll ?? EditorView.scrollIntoView(0) });
    setText(view, textOf(file), notTyped);
  }

  reveal(number, focus) {
    const { doc } = this.#view.state;
    if (focus) this.#view.focus();
    if (!number) return;
    const line = doc.line(Math.min(number, doc.lines));
    const anchor = line.from + line.text.search(/\S|$/);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  search() {
    openSearchPanel(this.#view);
  }

  mark() {
    mark(this.#file, this.#view.state);
  }

  #extensions(language, label) {
    return [
      appearance(label),
      LANGUAGES[language](),
      EditorState.phrases.of(phrases),
      assistance(this.#file, !["json", "gettext"].includes(language)),
      [drawSelection(), highlightActiveLine(), highlightActiveLineGutter(), highlightSpecialChars()],
      [bracketMatching(), search({ top: true }), highlightSelectionMatches()],
      nativeEdits,
      keymap.of([...historyKeys, newLineKey, ...searchKeymap, ...defaultKeymap, indentWithTab, leaveKey]),
      EditorView.updateListener.of((update) => this.#updated(update)),
    ];
  }

  #follow({ files, travelled }) {
    if (!files.includes(this.#file)) return;
    const splice = travelled?.find(({ file }) => file === this.#file);
    const cursor = splice && { selection: { anchor: splice.from + splice.inserted.length }, scrollIntoView: true };
    setText(this.#view, textOf(this.#file), { ...notTyped, ...cursor });
  }

  #updated({ docChanged, state, transactions }) {
    const own = transactions.filter((each) => !each.annotation(Transaction.remote));
    if (docChanged && own.length) write({ [this.#file]: state.doc.toString() }, this.#runOf(own.at(-1)));
    if (!own.some((each) => each.annotation(Transaction.userEvent))) return;
    clearTimeout(this.#cursorTimer);
    this.#cursorTimer = setTimeout(() => this.#announceCursor(), docChanged ? TYPING_REST_MS : CURSOR_REST_MS);
  }

  /** Keystrokes are one undo step until a pause, a paste or a move of the cursor. */
  #runOf(transaction) {
    const { run, at, head } = this.#typing;
    const isKey = /^(input$|input.type|delete.(back|for)ward)/.test(transaction.annotation(Transaction.userEvent));
    const { empty, head: from } = transaction.startState.selection.main;
    const continues = isKey && empty && from === head && Date.now() - at < TYPING_PAUSE_MS;
    this.#typing = { run: continues ? run : run + 1, at: Date.now(), head: isKey && transaction.newSelection.main.head };
    return `typing ${this.#typing.run}`;
  }

  #announceCursor() {
    const { doc, selection } = this.#view.state;
    const { head } = selection.main;
    const line = doc.lineAt(head);
    // Python counts a column in code points.
    const detail = { file: this.#file, line: line.number, column: [...doc.sliceString(line.from, head)].length };
    dispatchEvent(new CustomEvent("editor:cursor", { detail }));
  }
}
