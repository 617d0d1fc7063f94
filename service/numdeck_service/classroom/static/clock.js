// Counts down what the server says is left. The server's own clock decides what was in time.

import { minutesAndSeconds, word } from "./messages.js";
import { form, announce } from "./moves.js";
import { serverTime } from "./server_time.js";

const SHOWN_FROM = 2 * 60 * 60; // a closing date next week needs no clock
const WARNINGS = {
  300: word("script.clock.five_minutes"),
  60: word("script.clock.one_minute"),
  10: word("script.clock.ten_seconds"),
};
let ticking;

/** `end` is by the server's clock, in milliseconds. Null stops the clock. */
export function runClock(end, whenUp) {
  clearInterval(ticking);
  if (end === null) return;
  const clock = form.querySelector(".clock");

  function tick() {
    const left = Math.max(0, Math.ceil((end - serverTime()) / 1000));
    clock.hidden = left > SHOWN_FROM;
    clock.textContent = minutesAndSeconds(left);
    clock.classList.toggle("urgent", left <= 10);
    if (left in WARNINGS) announce(WARNINGS[left]);
    if (left === 0) {
      clearInterval(ticking);
      whenUp();
    }
  }
  ticking = setInterval(tick, 250);
  tick();
}
