// The board's clock. It counts down a time limit, and without one it counts up.
// A clock is null until it starts, and then the milliseconds `spent` before it was last resumed,
// and the moment `since` which it has run, unless it is paused or stopped.
// A pause is a break in the round. A clock that `isStopped` has ended it.

import { minutesAndSeconds, word } from "./messages.js";

const TICK_MS = 200;
const URGENT_SECONDS = 10;

const limit = Number(document.getElementById("board").dataset.seconds);
const face = document.getElementById("clock");
const smallFace = document.getElementById("small-clock");
const note = document.getElementById("clock-note");
let ticking;

function spent(clock) {
  return clock ? clock.spent + (clock.since ? Date.now() - clock.since : 0) : 0;
}

export const isOver = (clock) => limit > 0 && spent(clock) >= limit * 1000;
export const isRunning = (clock) => Boolean(clock?.since) && !isOver(clock);
export const hasEnded = (clock) => Boolean(clock?.isStopped) || isOver(clock);
export const paused = (clock) => clock && { ...clock, spent: spent(clock), since: null };
export const reopened = (clock) => ({ ...clock, isStopped: false });
export const stopped = (clock) => ({ ...paused(clock), isStopped: true });
export const resumed = (clock) => ({ spent: spent(clock), since: Date.now() });

/** Shows a clock until another is shown, and calls `whenOver` if it runs out meanwhile. */
export function showClock(clock, whenOver) {
  clearTimeout(ticking);
  const [runs, gone] = [isRunning(clock), Math.floor(spent(clock) / 1000)];
  const seconds = limit ? Math.max(0, limit - gone) : gone;
  face.textContent = smallFace.textContent = minutesAndSeconds(seconds);
  face.style.setProperty("--figures", face.textContent.length);
  face.classList.toggle("urgent", Boolean(clock && limit) && seconds <= URGENT_SECONDS);
  const state = runs || !clock ? "" : whyStill(clock);
  if (note.textContent !== state) note.textContent = state;
  if (runs) ticking = setTimeout(() => (isOver(clock) ? whenOver() : showClock(clock, whenOver)), TICK_MS);
}

function whyStill(clock) {
  if (isOver(clock)) return word("script.board.time_up");
  return clock.isStopped ? word("script.board.stopped") : word("script.board.paused");
}
