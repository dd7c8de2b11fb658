// What the server offers as one types: completions, and findings with their fixes.

import { autocompletion, acceptCompletion, snippet, startCompletion } from "@codemirror/autocomplete";
import { forEachDiagnostic, linter, lintGutter, lintKeymap } from "@codemirror/lint";
import { Prec, StateEffect } from "@codemirror/state";
import { keymap, ViewPlugin } from "@codemirror/view";
import { askQuietly, change, say } from "../workspace/drafts.js";

const LINT_AFTER_MS = 350;
// After a value, or the space that follows one, Enter must still start a new line.
const AFTER_A_WHOLE_PART = /(?<![{%|\s]|<[\w-]+)\s+$|[\w"']["']$|[)\]]$/;
const recheck = StateEffect.define();
// The last place where the server had nothing to suggest.
let fruitless;

export const phrases = JSON.parse(document.getElementById("editor").dataset.phrases);

function subject(file) {
  const { mail, sample } = document.getElementById("editor").dataset;
  return { mail, sample, file };
}

function isInCode(before) {
  const last = (...marks) => Math.max(...marks.map((mark) => before.lastIndexOf(mark)));
  return last("<") > last(">") || last("{{", "{%") > last("}}", "%}");
}

async function completions(file, { state, pos, explicit }) {
  const before = state.sliceDoc(0, pos);
  if (!explicit && (!isInCode(before) || AFTER_A_WHOLE_PART.test(before.slice(-80)))) return null;
  // If a word's first letter had no completion, there is no use in asking for its next letters.
  const place = `${file} ${before.replace(/\w{1,80}$/, "")}`;
  if (!explicit && place === fruitless) return null;
  const answer = await askQuietly("/editor/completions", { ...subject(file), before });
  fruitless = answer?.options.length ? undefined : place;
  if (fruitless) return null;
  const options = answer.options.map((option, index) => ({
    label: option.label,
    detail: option.detail,
    type: option.kind,
    sortText: String(index).padStart(4, "0"),
    apply: option.snippet ? inserting(option.snippet) : undefined,
  }));
  // Until the word ends, CodeMirror narrows this list and does not ask again.
  return { from: pos - answer.typed.length, options, validFor: answer.options[0].kind === "file" ? /^[\w./-]*$/ : /^[\w-]*$/ };
}

const inserting = (template) => (view, completion, from, to) => {
  // Only the name is changed in a tag that has the rest already.
  const hasRest = completion.type !== "file" && /^(=|\(|[^<\n]*>)/.exec(view.state.sliceDoc(to, to + 200))?.[1];
  const isRenaming = hasRest && (completion.type === "element" || /^[=(]$/.test(hasRest));
  snippet(isRenaming ? completion.label : template)(view, completion, from, to);
  if (!isRenaming && template.includes('"${}"')) startCompletion(view);
};

async function findings(file, { state: { doc } }) {
  const answer = await askQuietly(`/editor/underlines?${new URLSearchParams(subject(file))}`);
  if (answer?.text !== doc.toString()) return [];
  return answer.underlines.map(({ id, level, line, columns, message, hint, fixes, shown: [what, advice] }) => {
    const { from } = doc.line(Math.min(line, doc.lines));
    return {
      from: from + columns[0],
      to: from + columns[1],
      // A string that has no translation yet is no mistake in the template.
      severity: id === "missing-translation" ? "hint" : level,
      message: `${what[0].toUpperCase()}${what.slice(1).replace(/\.$/, "")}. ${advice}`,
      actions: fixes.map(({ kind, words }) => ({
        name: phrases[`fix ${kind}`].replace("$", () => words),
        apply: (view, at) => {
          const url = `/editor/${["mark", "variable"].includes(kind) ? kind : "fix"}`;
          change(url, { ...subject(file), id, message, hint, variable: words, line: view.state.doc.lineAt(at).number });
          view.focus();
        },
      })),
    };
  });
}

function fixAtCursor(view) {
  const line = view.state.doc.lineAt(view.state.selection.main.head);
  const near = [];
  forEachDiagnostic(view.state, ({ actions }, from, to) => {
    if (actions.length && from <= line.to && to >= line.from) near.push({ from, to, action: actions[0] });
  });
  const { head } = view.state.selection.main;
  const chosen = near.find(({ from, to }) => from <= head && head <= to) ?? near[0];
  chosen?.action.apply(view, chosen.from);
  return true;
}

// Another file, such as the sample, can settle a finding in this one.
const rechecking = ViewPlugin.define((view) => {
  const listener = () => view.dispatch({ effects: recheck.of() });
  addEventListener("studio:files", listener);
  return { destroy: () => removeEventListener("studio:files", listener) };
});

/** Mark the selected lines for translation, or the whole file if nothing is selected. */
export async function mark(file, { doc, selection: { main } }) {
  const lines = main.empty ? {} : { line: doc.lineAt(main.from).number, last: doc.lineAt(main.to - 1).number };
  const answer = await change("/editor/mark", { file, ...lines });
  if (answer?.left.length) say("marked-in-part", answer.left.join(", "));
  else if (answer) say(answer.count ? "marked" : "nothing-to-mark", answer.count);
}

export const assistance = (file, isTemplate) => [
  isTemplate ? autocompletion({ override: [(context) => completions(file, context)], icons: false, activateOnTypingDelay: 40 }) : [],
  linter((view) => findings(file, view), {
    delay: LINT_AFTER_MS,
    needsRefresh: ({ transactions }) => transactions.some(({ effects }) => effects.some((effect) => effect.is(recheck))),
  }),
  lintGutter(),
  rechecking,
  Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }, { key: "Mod-.", run: fixAtCursor }, ...lintKeymap])),
];
