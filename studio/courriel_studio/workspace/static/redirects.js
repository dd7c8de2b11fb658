// What happens once a mail, a sample or an image is created, renamed, deleted or brought back.

addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (!ctx.hx.redirect || ctx.response.status === 401) return; // that one leads to the login
  // The next page takes a moment to load, and a second click would ask for the same thing again.
  ctx.sourceElement.inert = true;
  // Back must not lead to a name that is gone. Going to the current address adds nothing to the history.
  if (ctx.request.action !== "/mails") history.replaceState(null, "", ctx.hx.redirect);
});

// A browser may bring a page back just as it was left, with its spent form.
addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("form[inert]") && location.reload());
