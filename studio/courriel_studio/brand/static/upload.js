// Adding images to _assets/, from a file chooser or by dropping them.

// The server refuses far less than this. Sending only the start gets its answer quickly.
const SENT_BYTES = 8e6;
const SLOW_MS = 400;

/**
 * Gives `{ name }`, which is null if the file was refused. A toast tells what became of it.
 * Toasts lie behind a dialog, so a dialog passes its own `output` for that.
 */
export async function upload(file, { keepToasts = false, output } = {}) {
  const request = { method: "POST", headers: { "HX-Request": "true" }, body: file.slice(0, SENT_BYTES) };
  const toasts = output ?? document.getElementById("toasts");
  const progress = document.getElementById("uploading").content.firstElementChild.cloneNode(true);
  const timer = setTimeout(() => toasts.append(progress), SLOW_MS);
  const response = await fetch(`/assets?${new URLSearchParams({ name: file.name })}`, request).catch(() => {});
  clearTimeout(timer);
  progress.remove();
  if (!keepToasts) toasts.replaceChildren();
  if (!response?.ok || response.redirected) {
    toasts.append(document.getElementById("not-changed").content.cloneNode(true));
    return { name: null };
  }
  const text = await response.text();
  if (!response.headers.get("content-type").includes("json")) {
    await htmx.swap({ text, target: toasts, swap: "innerHTML", sourceElement: document.body });
    return { name: null };
  }
  const { name, toast } = JSON.parse(text);
  toasts.insertAdjacentHTML("beforeend", toast);
  return { name };
}

/** Call `take` with the files that are dropped on the area, or chosen in a file input inside it. */
export function onFiles(area, take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  area.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    area.classList.add("dropping");
  });
  area.addEventListener("dragleave", ({ relatedTarget }) => area.contains(relatedTarget) || area.classList.remove("dropping"));
  area.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    area.classList.remove("dropping");
    take([...event.dataTransfer.files]);
  });
  area.addEventListener("change", ({ target }) => {
    if (target.type !== "file" || !target.files.length) return;
    take([...target.files]);
    target.value = ""; // so that the same file can be chosen again
  });
}
