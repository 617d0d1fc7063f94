// A move changes what lies under the pointer, so a click that was meant for the stage before is
// ignored: the second of a double-click, or a tap on a sheet that has just been handed in.

const CHANGES_THE_PAGE = "button[name=move], dialog button, #trouble button, #old-work button";
const DOUBLE_TAP_MS = 400;
const QUIET_MS = 1000;
const LONGEST_PAUSE_MS = 5000;
let hasChanged = false;
let isTouch = false;
let settling;
let settledBy = 0;

/** Take no taps until they have stopped for a moment. A mouse needs this only if `isUnasked`. */
export function ignoreLateTaps({ isUnasked }) {
  if (!isUnasked && !isTouch) return;
  settledBy = Date.now() + LONGEST_PAUSE_MS;
  document.body.classList.add("settling");
  waitForQuiet();
}

function waitForQuiet() {
  clearTimeout(settling);
  const wait = Math.min(QUIET_MS, settledBy - Date.now());
  settling = setTimeout(() => document.body.classList.remove("settling"), wait);
}

function notePointer({ pointerType }) {
  isTouch = pointerType !== "mouse";
  if (document.body.matches(".settling")) waitForQuiet();
}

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

addEventListener("pointerdown", notePointer, true);
addEventListener("mousedown", ignoreRepeat, true);
addEventListener("click", ignoreRepeat, true);
addEventListener("click", noteClick, true);
