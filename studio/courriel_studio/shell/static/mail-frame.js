// <mail-frame src>: a mail that repaints in place, so that nothing flashes and the scroll stays.
// Emits "mail-frame:paint" after each paint, and "mail-frame:click", "mail-frame:dblclick" and
// "mail-frame:drop" with the element that was aimed at.

import { runShortcut } from "./keyboard.js";

class MailFrame extends HTMLElement {
  static observedAttributes = ["src"];
  #adopted;
  #waiting;
  #reloads = 0;

  get document() {
    return this.querySelector("iframe")?.contentDocument;
  }

  get window() {
    return this.querySelector("iframe")?.contentWindow;
  }

  connectedCallback() {
    this.addEventListener("load", this.#adopt, true);
    this.#adopt();
  }

  attributeChangedCallback(name, before, value) {
    if (before && before !== value && !this.hasAttribute("live")) this.reload();
  }

  async reload() {
    const turn = ++this.#reloads;
    const html = await (await fetch(this.getAttribute("src"))).text();
    if (turn === this.#reloads) this.show(html);
  }

  show(html) {
    this.#waiting = html;
    const shown = this.document;
    if (!shown || shown !== this.#adopted) return;
    // This uses the frame's own parser, since the page's policy forbids the mail's inline styles.
    const next = new this.window.DOMParser().parseFromString(html, "text/html");
    unshadow(next);
    patch(shown.documentElement, next.documentElement);
    this.#emit("paint");
  }

  #adopt = () => {
    const shown = this.document;
    if (!shown || shown === this.#adopted) return;
    unshadow(shown);
    if (shown.URL === "about:blank" || shown.readyState === "loading") return;
    this.#adopted = shown;
    // A classic scroll bar would take 15 px from a phone's width.
    const sheet = new this.window.CSSStyleSheet();
    sheet.replaceSync("html { scrollbar-width: thin; scrollbar-color: #8886 transparent }");
    shown.adoptedStyleSheets = [sheet];
    shown.addEventListener("keydown", runShortcut);
    shown.addEventListener("scroll", () => this.#emit("scroll"));
    shown.addEventListener("click", (event) => {
      event.preventDefault();
      const href = event.target.closest("a")?.getAttribute("href")?.trim();
      const allowed = this.#emit("click", { target: event.target, x: event.clientX, y: event.clientY });
      if (allowed && /^(https?|mailto):/i.test(href)) open(href, "_blank", "noopener,noreferrer");
    });
    shown.addEventListener("dblclick", ({ target, clientX: x, clientY: y }) => this.#emit("dblclick", { target, x, y }));
    // Left to itself, a browser would open the dropped file in the mail's place.
    shown.addEventListener("dragover", (event) => event.preventDefault());
    shown.addEventListener("drop", (event) => {
      event.preventDefault();
      const files = [...event.dataTransfer.files];
      if (files.length) this.#emit("drop", { target: event.target, files });
    });
    if (this.#waiting === undefined) this.#emit("paint");
    else this.show(this.#waiting);
  };

  #emit(name, detail) {
    const options = { detail, bubbles: true, cancelable: true };
    return this.dispatchEvent(new CustomEvent(`mail-frame:${name}`, options));
  }
}

// <img name="body"> hides document.body, and a field's name hides that member of its form.
function unshadow(page) {
  const { getAttribute, removeAttribute } = Element.prototype;
  for (const element of Document.prototype.querySelectorAll.call(page, "embed, form, form *, iframe, img, object")) {
    for (const name of ["name", "id"]) {
      const value = getAttribute.call(element, name);
      if (value in Document.prototype || value in HTMLFormElement.prototype) removeAttribute.call(element, name);
    }
  }
}

// We patch the document ourselves: htmx's morph would run a mail's hx- attributes, with the studio's rights.
function patch(node, next) {
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE || node.nodeName !== next.nodeName) {
    node.replaceWith(next);
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!next.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const attribute of next.attributes) {
    if (node.getAttribute(attribute.name) !== attribute.value) {
      node.setAttributeNode(attribute.cloneNode());
    }
  }
  const children = [...node.childNodes];
  const wanted = [...next.childNodes];
  wanted.forEach((child, index) => (children[index] ? patch(children[index], child) : node.append(child)));
  children.slice(wanted.length).forEach((child) => child.remove());
}

customElements.define("mail-frame", MailFrame);
