// Warns when a page fails to refresh itself, and makes Back work after a form or a filter.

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

// A page that answers a form takes its usual address, so that Back and Reload do not send the form again.
const usualAddress = document.querySelector("link[rel=canonical]")?.href;
if (usualAddress) history.replaceState(null, "", usualAddress);

// A second press during a slow import would report that nothing in the file is new.
const importForm = document.getElementById("import");
for (const type of ["submit", "toggle"]) {
  importForm?.addEventListener(type, () => (importForm.querySelector("button").disabled = type === "submit"));
}

// A browser that kept the page alive shows it as it was left, with the next page's filters typed in.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  document.getElementById("find")?.reset();
  document.getElementById("outcome")?.remove();
});
