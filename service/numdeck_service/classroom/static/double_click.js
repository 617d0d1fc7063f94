// A move changes what lies under the pointer, so the second click of a double-click is ignored.

const CHANGES_THE_PAGE = "button[name=move], dialog button, #trouble button";
const DOUBLE_TAP_MS = 400;
let hasChanged = false;
let isTouch = false;

function ignoreRepeat(event) {
  if (!hasChanged || event.detail < 2) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function noteClick({ target, detail }) {
  hasChanged = Boolean(target.closest(CHANGES_THE_PAGE));
  if (!hasChanged || !isTouch || !detail) return;
  // Not every browser counts taps as it counts clicks.
  document.body.classList.add("just-tapped");
  setTimeout(() => document.body.classList.remove("just-tapped"), DOUBLE_TAP_MS);
}

addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), true);
addEventListener("mousedown", ignoreRepeat, true);
addEventListener("click", ignoreRepeat, true);
addEventListener("click", noteClick, true);
