// A double click on a button that acts, or that opens something, counts as one click.
// The second click would repeat the action, close what has just opened, or press what is now there.

const PRESSED_ONCE = ".button.primary, button[hx-post], [data-opens], [popovertarget], #edit";

let beganOnOne = false;
let isSecondClick = false;

function watch(event) {
  const isOnOne = Boolean(event.target.closest?.(PRESSED_ONCE));
  if (event.detail <= 1) beganOnOne = isOnOne;
  // If the first click led to another page, this script has seen only the second.
  isSecondClick = event.detail > 1 && (beganOnOne || isOnOne);
  ignoreSecondClick(event);
}

function ignoreSecondClick(event) {
  if (!isSecondClick) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("mousedown", watch, true);
addEventListener("click", watch, true);
// A click beside a dialog closes it with this event, before the click itself.
addEventListener("cancel", ignoreSecondClick, true);
addEventListener("keydown", () => (isSecondClick = false), true);
