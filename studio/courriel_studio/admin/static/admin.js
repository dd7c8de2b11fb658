// Warns when a page fails to refresh itself, and resets its filters after Back.

const REFRESH_TIMEOUT = 15_000;

const isRefresh = (ctx) => ctx?.sourceElement.id === "live";

function markStale(stale) {
  const template = document.getElementById("stale-notice");
  const notice = document.getElementById("stale");
  if (!stale) notice?.remove();
  else if (!notice) template.after(template.content.cloneNode(true));
}

// A form that is open keeps what is typed in it. Closed ones follow the row.
htmx.config.morphSkip += ", :popover-open";

addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  // A redirect leads to a login, which may be on another site, where fetch cannot follow.
  if (isRefresh(ctx)) Object.assign(ctx.request, { redirect: "manual", timeout: REFRESH_TIMEOUT });
});

addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (!isRefresh(ctx)) return;
  const { type, status } = ctx.response.raw;
  // Any other page, such as a proxy's error, would leave a blank where the figures were.
  const ours = ctx.text.includes('id="live"');
  if (!ours) event.preventDefault();
  if (type === "opaqueredirect" || status === 401 || status === 403) location.reload();
  else markStale(!ours);
});

addEventListener("htmx:error", ({ detail }) => isRefresh(detail.ctx) && markStale(true));

// A browser that kept the page alive shows it as it was left, with the next page's filters typed in.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  document.getElementById("find")?.reset();
  document.getElementById("outcome")?.remove();
});
