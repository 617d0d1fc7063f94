// Draws each stage that the server sends, and sets up its controls.

import { setUpAnswers } from "./answers.js";
import { setUpCalculator } from "./calculator.js";
import { runClock } from "./clock.js";
import { dropQuestion } from "./confirm.js";
import "./double_click.js";
import { hideError, showError } from "./errors.js";
import { date, word } from "./messages.js";
import { setUpOrdering, setUpRow } from "./poker.js";
import { forgetProgress, forgetTyped, form, hasProgress, refill, send, firstLook } from "./moves.js";

const PARTS = {
  ".answers": setUpAnswers,
  ".ordering": setUpOrdering,
  ".calculator": setUpCalculator,
  ".row-fields": setUpRow,
};
const MOVES_TO_A_CLEAN_SHEET = ["next", "again"];
let isTimeUp = false;

function draw(reply) {
  isTimeUp = false;
  hideError();
  dropQuestion();
  form.innerHTML = reply.html; // from our own templates, which escape all that players write
  refill();
  for (const time of form.querySelectorAll("time")) time.textContent = date(time.dateTime);
  for (const [selector, setUp] of Object.entries(PARTS)) {
    const part = form.querySelector(selector);
    if (part) setUp(part, { isTimed: reply.seconds_left !== null });
  }
  runClock(reply.seconds_left, timeUp);
}

async function play(move) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  if (isTimeUp) move = "hand-in";
  let reply;
  try {
    reply = await send(move);
  } catch (error) {
    return showError(error, { retry: () => play(move), takeFocus: error.isTransient });
  } finally {
    form.ariaBusy = null;
  }
  if (MOVES_TO_A_CLEAN_SHEET.includes(move)) forgetTyped();
  draw(reply);
  scrollTo(0, 0);
  (form.querySelector("[data-focus]") ?? form.querySelector("h1")).focus();
}

function timeUp() {
  isTimeUp = true;
  dropQuestion();
  for (const field of form.querySelectorAll("textarea, input")) field.readOnly = true;
  play("hand-in"); // if a move is under way, its reply brings the clock back here
}

async function open() {
  try {
    draw(await firstLook());
  } catch (error) {
    form.querySelector("h1").textContent = word("script.cannot_show");
    const restart = hasProgress() && (() => (forgetProgress(), open()));
    showError(error, { retry: open, restart, dismiss: false });
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  play(event.submitter.value);
});
// A new ticket in the address of a page that is already open.
addEventListener("hashchange", () => location.reload());
open();
