// Against the clock, the server seals the sheet as it is written, in case the hand-in is late.

import { hideError, showError } from "./errors.js";
import { form, send } from "./moves.js";

const SAVE_EVERY_MS = 2000;
let isWanted = false;
let timer = null;

/** Say whether the stage that has just been set up is to be saved. */
export function keepSaving(wantsSaves) {
  clearTimeout(timer);
  timer = null;
  isWanted = wantsSaves;
}

async function save() {
  timer = null;
  if (!isWanted || form.matches("[aria-busy], .time-up")) return;
  try {
    await send("save");
    hideError();
  } catch (error) {
    if (isWanted) showError(error, { retry: save });
  }
}

form.addEventListener("written", () => {
  if (isWanted) timer ??= setTimeout(save, SAVE_EVERY_MS);
});
