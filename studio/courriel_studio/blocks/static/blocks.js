// The server gives each block's source. Inserting it is an edit like any other of the panel's.

import { onFiles, upload } from "../brand/upload.js";
import { edit } from "../design/edits.js";
import { refreshPanel, selected } from "../design/selection.js";
import { change } from "../workspace/drafts.js";

const [menu, picker, saver] = ["blocks", "insert-image", "save-block"].map((id) => document.getElementById(id));
const choices = () => [...menu.querySelectorAll(".tiles button")];

// The dialog stays this long, or the second click of a double one would land on what is behind it.
const DOUBLE_CLICK_MS = 300;
let isClosing = false;

/** Close the dialog once `work` is done. Gives false, and does nothing, for a second click. */
async function closeAfter(dialog, work) {
  if (isClosing) return false;
  isClosing = true;
  await Promise.allSettled([work(), new Promise((done) => setTimeout(done, DOUBLE_CLICK_MS))]);
  dialog.close();
  isClosing = false;
  return true;
}

// What was typed in the dialog is kept for another try, unless the block went in.
const insert = (dialog, block) =>
  closeAfter(dialog, async () => (await edit({ action: "insert", ...block })) && dialog.querySelector("form")?.reset());

menu.addEventListener("toggle", () => menu.open || menu.querySelector("output").replaceChildren());

addEventListener("click", async (event) => {
  if (!event.target.closest("#insert")) return;
  const target = menu.querySelector("output");
  await htmx.ajax("GET", `/blocks?${new URLSearchParams({ mail: menu.dataset.mail })}`, { source: target, target, event });
  choices()[0]?.focus();
});

menu.addEventListener("click", async ({ target }) => {
  const button = target.closest(".tiles button");
  if (button?.dataset.block) return insert(menu, JSON.parse(button.dataset.block));
  if (!button) return;
  if (await closeAfter(menu, () => showImages(""))) picker.showModal();
});

// The arrows go to the nearest block in their direction.
menu.addEventListener("keydown", (event) => {
  const [x, y] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (x === undefined) return;
  event.preventDefault();
  const [all, from] = [choices(), event.target.getBoundingClientRect()];
  const offset = (button) => ["x", "y"].map((axis) => button.getBoundingClientRect()[axis] - from[axis]);
  const distance = (button) => Math.hypot(offset(button)[0], 10 * offset(button)[1]);
  const rows = all.filter((button) => offset(button)[1] * y > 1).sort((a, b) => distance(a) - distance(b));
  const next = x ? all[all.indexOf(event.target) + x] : rows[0];
  next?.focus();
  next?.parentElement.scrollIntoView({ block: "nearest" });
});

const showImages = (chosen) =>
  htmx.ajax("GET", `/blocks/images?${new URLSearchParams({ chosen })}`, { target: "#image-choices", swap: "innerMorph" });

onFiles(picker, async ([file]) => {
  const { name } = await upload(file, { output: picker.querySelector("output") });
  if (name) await showImages(name);
});
picker.addEventListener("change", ({ target }) => target.type === "radio" && showImages(target.value));
picker.addEventListener("blocks:chosen", ({ detail: { source, tag, text } }) => insert(picker, { source, tag, text }));

saver.addEventListener("toggle", () => saver.querySelector("output").replaceChildren());
saver.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { spots = "", tag = "" } = selected();
  const spot = spots.split(" ").at(-1);
  const answer = await change("/blocks/save", [...new FormData(event.target), ["spot", spot], ["tag", tag]], { merge: `save-${spot}` });
  saver.querySelector("output").textContent = answer?.problem ?? "";
  if (answer?.problem) return;
  saver.close();
  if (answer) event.target.reset();
  await refreshPanel();
});
