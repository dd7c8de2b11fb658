// Shortcuts are declared in the page: data-key="d", "g m" or "mod+k" presses or focuses its element.

let previous = "";

export function runShortcut(event) {
  if (event.defaultPrevented || event.altKey || !event.key) return;
  const modified = event.ctrlKey || event.metaKey;
  const field = event.target.closest?.("input:not([type=checkbox]), textarea, select, dialog, [contenteditable], .cm-panel");
  // A dialog that has just closed keeps the focus until the next frame.
  if (field && !field.closest("dialog:not([open])") && !modified) return;
  const key = (modified ? `mod+${event.shiftKey ? "shift+" : ""}` : "") + event.key.toLowerCase();
  const element = declaring(`${previous} ${key}`) ?? declaring(key);
  // A field that is being typed in has an undo of its own.
  if (element?.matches("#undo, #redo") && event.target.matches?.(":read-write, dialog[open] *")) return;
  previous = element ? "" : key;
  if (!element) return;
  event.preventDefault();
  if (event.repeat && element.matches(".primary")) return; // a key that is held would send test after test
  if (element.matches("input, select")) element.focus();
  else element.click();
}

function declaring(key) {
  return document.querySelector(`[data-key="${CSS.escape(key)}"], [data-other-key="${CSS.escape(key)}"]`);
}

addEventListener("keydown", runShortcut);

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});

addEventListener("studio:sent", ({ target }) => target.querySelector(":popover-open")?.hidePopover());

const switcher = document.getElementById("switcher");
const query = switcher.querySelector("input");

switcher.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const links = [...switcher.querySelectorAll("a")];
    // The first result is already the chosen one while the field has the focus.
    const index = Math.max(0, links.indexOf(event.target)) + step;
    (index > 0 ? links[index] ?? links.at(-1) : query)?.focus();
  } else if (event.key === "Enter" && event.target === query) {
    // The list on screen may be a keystroke behind.
    await htmx.ajax("GET", `/switcher?q=${encodeURIComponent(query.value)}`, "#destinations");
    switcher.querySelector("a")?.click();
  }
});
