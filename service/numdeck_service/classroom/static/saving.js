// Against the clock, the server seals the sheet as it is written, in case the hand-in is late.

import { hideError, showError } from "./errors.js";
import { form, isStageEnding, send } from "./moves.js";

const SAVE_EVERY_MS = 2000;
let isWanted = false;
let isFailing = false;
let timer = null;

/** Say whether the stage that has just been set up is to be saved. */
export function keepSaving(wantsSaves) {
  clearTimeout(timer);
  timer = null;
  isWanted = wantsSaves;
}

/** Save at once, if this stage is to be saved. */
export async function save() {
  clearTimeout(timer);
  timer = null;
  if (!isWanted || isStageEnding()) return;
  try {
    await send("save");
    isFailing = false;
    hideError();
  } catch (error) {
    // Once is enough, since the notice lies over the sheet.
    if (isWanted && !isFailing) showError(error, { retry: () => ((isFailing = false), save()) });
    isFailing = error.isTransient;
  }
}

form.addEventListener("written", () => {
  if (isWanted) timer ??= setTimeout(save, SAVE_EVERY_MS);
});
