// The player's place within a stage: the field, the caret and the scroll. A reload returns to it.

import { draft, form } from "./moves.js";

const SAVE_AFTER_MS = 250;
let field = null;
let isFollowing = false; // not while the page is still being put back together
let saving;

/** The field that the player was last in, if it is on this stage. */
export function lastField() {
  return form.elements[draft.place?.field] ?? null;
}

/** Note that the player is working in this field, whether or not it has the focus. */
export function noteField(chosen) {
  field = chosen;
  notePlace();
}

/** Scroll no more than it takes to show an element. A frame that shows it all moves no page. */
export function keepInView(element) {
  const scrolls = document.documentElement.scrollHeight > innerHeight;
  if (scrolls) element.scrollIntoView({ block: "nearest" });
}

export function startAtTop() {
  isFollowing = true;
  scrollTo(0, 0);
  (form.querySelector("[data-focus]") ?? form.querySelector("h1")).focus();
}

/** `filledIn` settles once feedback and hints are back, which moves all that is below them. */
export async function returnToPlace(filledIn) {
  const { start, end, scroll } = draft.place ?? {};
  field = lastField();
  field?.focus({ preventScroll: true });
  if (Number.isInteger(start)) field?.setSelectionRange(start, end);
  if (scroll) {
    scrollTo(0, scroll);
    await filledIn;
    if (!isFollowing) scrollTo(0, scroll);
  }
  isFollowing = true;
}

function notePlace() {
  if (!isFollowing || !form.isConnected) return;
  const { name, selectionStart, selectionEnd } = field?.isConnected ? field : {};
  draft.place = { field: name, start: selectionStart, end: selectionEnd, scroll: scrollY };
  clearTimeout(saving);
  saving = setTimeout(() => draft.save(), SAVE_AFTER_MS);
}

history.scrollRestoration = "manual"; // the browser would try before the stage has come
form.addEventListener("focusin", ({ target }) => {
  if (target.matches("textarea, input, select")) noteField(target);
});
for (const type of ["pointerdown", "keydown", "wheel"]) {
  form.addEventListener(type, () => (isFollowing = true), { passive: true });
}
for (const type of ["scroll", "selectionchange"]) document.addEventListener(type, notePlace);
addEventListener("pagehide", () => {
  notePlace();
  draft.saveCopy();
});
