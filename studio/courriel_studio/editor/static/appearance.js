// How code looks in CodeMirror: its languages, and the classes that editor.css gives colours to.

import { css } from "@codemirror/lang-css";
import { html } from "@codemirror/lang-html";
import { jinja } from "@codemirror/lang-jinja";
import { json } from "@codemirror/lang-json";
import { markdown } from "@codemirror/lang-markdown";
import { LanguageSupport, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { EditorView, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { difference } from "../workspace/texts.js";

const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("code.css", import.meta.url) });
await new Promise((resolve) => {
  sheet.onload = sheet.onerror = resolve;
  document.head.append(sheet);
});

const byLine = (token) => new LanguageSupport(StreamLanguage.define({ token }));
const plainText = () => byLine((stream) => void stream.skipToEnd());

// Tags are not closed automatically, since someone who types the end tag would then get two.
const markup = () => html({ selfClosingTags: true, autoCloseTags: false, matchClosingTags: false });

export const LANGUAGES = {
  mjml: () => jinja({ base: markup() }),
  html: () => jinja({ base: markup() }),
  css: () => jinja({ base: css() }),
  text: () => jinja({ base: plainText() }),
  markdown: () => jinja({ base: markdown({ htmlTagLanguage: markup() }) }),
  json,
  gettext: () =>
    byLine((stream) => {
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^".*/)) return "string";
      return stream.match(/^\S+/) ? "keyword" : void stream.next();
    }),
};

const colours = tagHighlighter([
  { tag: [tags.tagName, tags.propertyName, tags.className, tags.heading, tags.link], class: "code-tag" },
  { tag: tags.attributeName, class: "code-attribute" },
  { tag: [tags.string, tags.attributeValue, tags.monospace], class: "code-string" },
  { tag: [tags.comment, tags.angleBracket, tags.meta, tags.punctuation], class: "code-quiet" },
  { tag: [tags.keyword, tags.brace, tags.special(tags.variableName)], class: "code-keyword" },
  { tag: [tags.variableName, tags.number, tags.bool, tags.null, tags.character], class: "code-value" },
]);

export const appearance = (label) => [
  EditorView.cspNonce.of(document.querySelector("meta[name=style-nonce]").nonce),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  EditorView.lineWrapping,
  lineNumbers(),
  syntaxHighlighting(colours),
];

/** Change only what differs, so that the cursor and the scroll stay. */
export function setText(view, text, transaction) {
  const { from, removed, inserted } = difference(view.state.doc.toString(), text);
  if (removed || inserted) view.dispatch({ changes: { from, to: from + removed.length, insert: inserted }, ...transaction });
}
