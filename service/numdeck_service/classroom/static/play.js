// Sets up each stage that the server sends, and makes the moves between them.

import { runClock } from "./clock.js";
import { askFirst, dropQuestion } from "./confirm.js";
import { ignoreLateTaps } from "./double_click.js";
import { hideError, showError } from "./errors.js";
import { date, word } from "./messages.js";
import {
  advance, announce, draft, firstLook, followUp, forgetProgress, form, isTimeUp, outcome, redraw,
  ticket,
} from "./moves.js";
import { pointOutOldWork } from "./old_work.js";
import { addParts, setUpParts } from "./parts.js";
import { returnToPlace, startAtTop } from "./place.js";
import { keepSaving } from "./saving.js";

const FOLLOW_UP_MS = 10_000;
const RETRYING_MS = 3000; // less than the server waits after zero
const RETRY_MS = 1000;
let retryUntil = 0;
let isFollowingUp = false;

/** Settles when each part has fetched what it shows. */
function setUpStage({ now, seconds_left: secondsLeft, wants_saves: wantsSaves }) {
  form.classList.remove("time-up");
  hideError();
  dropQuestion();
  for (const time of form.querySelectorAll("time")) time.textContent = date(time.dateTime);
  const parts = setUpParts();
  keepSaving(wantsSaves);
  runClock(secondsLeft === null ? null : (now + secondsLeft) * 1000, timeUp);
  return parts;
}

async function play(move) {
  if (form.ariaBusy) return;
  if (draft.isBehind) return location.reload();
  form.ariaBusy = "true";
  if (isTimeUp()) move = "hand-in";
  const reply = await advance(move)
    .catch((error) => {
      showError(error, { retry: () => play(move), takeFocus: error.isTransient });
      if (error.isTransient && Date.now() < retryUntil) setTimeout(retryHandIn, RETRY_MS);
    })
    .finally(() => (form.ariaBusy = null));
  if (reply && ticket) {
    if (move === "hand-in") ignoreLateTaps({ isUnasked: isTimeUp() });
    setUpStage(reply);
    startAtTop();
  }
  form.dispatchEvent(new Event("moved"));
  // Time ran out during another move, and no reply has come to say so.
  if (!reply && move !== "hand-in" && isTimeUp()) play("hand-in");
}

/** The server waits only a few seconds for a hand-in, so this cannot be left to the player. */
function retryHandIn() {
  if (isTimeUp()) play("hand-in");
}

function timeUp() {
  retryUntil = Date.now() + RETRYING_MS;
  form.classList.add("time-up");
  dropQuestion();
  for (const field of form.querySelectorAll("textarea, input")) field.readOnly = true;
  play("hand-in"); // if a move is under way, its reply brings the clock back here
}

async function open() {
  try {
    const reply = await firstLook();
    if (!ticket) return;
    const isOld = pointOutOldWork(open);
    if (isOld) draft.place = null; // the notice is at the top
    returnToPlace(setUpStage(reply));
  } catch (error) {
    form.querySelector("h1").textContent = word("script.cannot_show");
    const restart = draft.progress && (() => (forgetProgress(), open()));
    showError(error, { retry: open, restart, dismiss: false });
  }
}

/** A page from the back-forward cache, or a tab that was left open, may show older work or news. */
async function catchUp() {
  if (!ticket) return;
  if (draft.isBehind) return location.reload();
  if (!outcome() || form.ariaBusy || document.hidden || isFollowingUp) return;
  isFollowingUp = true;
  const reply = await followUp().catch(() => null); // nobody asked, so a failure is no news
  isFollowingUp = false;
  if (!reply || !ticket) return;
  dropQuestion(); // which gives the focus back to the form
  redraw(reply);
  setUpStage(reply);
  announce(form.querySelector("#result .notice").textContent);
}

addParts({ "[data-question]": (button) => askFirst(button, () => button.dataset.question) });
form.addEventListener("submit", (event) => {
  event.preventDefault();
  play(event.submitter.value);
});
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", () => outcome() && catchUp());
setInterval(() => form.querySelector("[data-waiting]") && catchUp(), FOLLOW_UP_MS);
// A new ticket in the address of a page that is already open.
addEventListener("hashchange", () => location.reload());
if (ticket) open();
