// Says when an htmx request fails, and keeps an error page from taking the place of what is shown.

const wasAskedFor = ({ request, sourceEvent }) =>
  request.method !== "GET" || ["click", "submit", "input"].includes(sourceEvent?.type);

function report(ctx, id) {
  const message = document.getElementById(id).content.firstElementChild.cloneNode(true);
  // A toast would lie behind an open dialog.
  const output = ctx.sourceElement.closest("dialog[open]")?.querySelector("output");
  message.classList.add(id, output ? "notice" : "toast");
  forgetFailure();
  if (output) output.replaceChildren(message);
  else document.getElementById("toasts").append(message); // beside an offer to undo, which must stay
}

const forgetFailure = () => document.querySelector(".request-failed")?.remove();

addEventListener("htmx:before:request", ({ detail: { ctx } }) => wasAskedFor(ctx) && forgetFailure());
// A refresh that gets no answer fails quietly, since the top bar already says that the studio is away.
addEventListener("htmx:error", ({ detail: { ctx } }) => ctx && wasAskedFor(ctx) && report(ctx, "request-unanswered"));
addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (ctx.response.status < 400) document.querySelector(".refresh-broke")?.remove();
  // The studio's own refusals come with status 200, and a 401 leads to the login.
  if (ctx.response.status < 400 || ctx.response.status === 401) return;
  if (ctx.sourceElement.id === "live") return; // admin.js shows the admin's own error pages
  event.preventDefault();
  if (wasAskedFor(ctx)) report(ctx, "request-broke");
  else if (ctx.response.status >= 500) report(ctx, "refresh-broke");
});
