// Refuses a file that is too large before it is sent, and ticks conflicts together.

const upload = document.getElementById("upload");
const review = document.getElementById("import");

if (upload) {
  const field = upload.elements.file;
  field.addEventListener("dragenter", () => field.parentElement.classList.add("dropping"));
  for (const type of ["dragleave", "drop"]) {
    field.addEventListener(type, () => field.parentElement.classList.remove("dropping"));
  }
  field.addEventListener("change", (event) => {
    const refusal = document.getElementById("refusal");
    refusal.replaceChildren();
    if (field.files[0]?.size > Number(field.dataset.maxBytes)) {
      event.stopPropagation();
      refusal.append(document.getElementById("too-large").content.cloneNode(true));
      field.value = "";
    }
  });
  // Choosing the same file again, after a failure, would otherwise raise no `change`.
  upload.addEventListener("htmx:finally:request", () => (field.value = ""));
  // Back may bring the page as it was left, still reading the file.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

const confirm = review?.querySelector("[data-changes]");
if (confirm) {
  const boxes = [...review.querySelectorAll("[name=overwrite]")];
  const all = document.getElementById("take-all");
  const refresh = () => {
    confirm.disabled = confirm.dataset.changes === "0" && !boxes.some((box) => box.checked);
    if (all) all.checked = boxes.every((box) => box.checked);
  };
  review.addEventListener("change", ({ target }) => {
    if (target === all) for (const box of boxes) box.checked = all.checked;
    refresh();
  });
  addEventListener("pageshow", refresh);
  refresh();
}
