// The board: the teacher's buttons and keys, and what the class sees of each round.

import { isOver, isRunning, paused, resumed, showClock } from "./board_clock.js";
import { showJoining } from "./board_joining.js";
import { dealt, layOut, onPick, showRound } from "./board_round.js";
import { hideError, showError } from "./errors.js";
import { word } from "./messages.js";

const board = document.getElementById("board");
const mostRounds = Number(board.dataset.mostRounds); // 0 in poker, where the board has no cards
const button = Object.fromEntries([...board.querySelectorAll(".controls button")].map((each) => [each.id, each]));
const largeCode = document.getElementById("large-code");

// The history entry holds this, so that a reload keeps it.
const lesson = history.state?.lesson ?? { round: Number(board.dataset.round), rounds: {} };
let targetCount = 0;
let isDealing = false;

/** The round on show: its clock, once the cards are turned, and the targets solved, in order. */
function current() {
  return lesson.rounds[lesson.round] ?? { clock: null, solved: [] };
}

function change(changes = {}) {
  lesson.rounds[lesson.round] = { ...current(), ...changes };
  draw();
  const address = new URL(location.href);
  if (address.searchParams.has("round") || lesson.round > 1) address.searchParams.set("round", lesson.round);
  history.replaceState({ lesson }, "", address);
}

function draw() {
  const { clock, solved } = current();
  showClock(clock, draw);
  const { start, pause, resume } = button.run.dataset;
  button.run.textContent = !clock ? start : isRunning(clock) ? pause : resume;
  allow(button.run, !isOver(clock));
  if (!mostRounds) return;
  showRound(Boolean(clock), solved);
  allow(button.reveal, clock && solved.length < targetCount);
  allow(button.previous, lesson.round > 1);
  allow(button.next, lesson.round < mostRounds);
}

/** Unlike `disabled`, this leaves the focus where it is. */
function allow(control, isAllowed) {
  control.setAttribute("aria-disabled", !isAllowed);
}

async function goTo(round) {
  if (round < 1 || round > mostRounds) return;
  isDealing = true;
  try {
    const html = await dealt(round);
    hideError();
    if (round !== lesson.round) lesson.rounds[lesson.round] = { ...current(), clock: paused(current().clock) };
    lesson.round = round;
    targetCount = layOut(html);
    document.getElementById("round-name").textContent = word("script.board.round", { round });
    change();
  } catch (error) {
    if (!targetCount) {
      document.querySelector("#round p").textContent = word("script.cannot_show");
      button.run.textContent = button.run.dataset.start;
    }
    showError(error, { retry: () => goTo(round), restart: round > 1 && !targetCount && (() => goTo(1)) });
  } finally {
    isDealing = false;
  }
}

/** Turns the cards over and starts the clock, or else pauses or resumes it. */
function run() {
  const { clock } = current();
  if (!isOver(clock)) change({ clock: isRunning(clock) ? paused(clock) : resumed(clock) });
}

/** Shows a target's solution: by default, that of the first which has not had one. */
function reveal(index) {
  const { clock, solved } = current();
  index ??= [...Array(targetCount).keys()].find((each) => !solved.includes(each));
  if (!clock || index === undefined) return;
  change({ clock: paused(clock), solved: [...solved.filter((each) => each !== index), index] });
}

/** One key takes a whole lesson. It stops the clock first, so that a slip gives nothing away. */
function forward() {
  const { clock, solved } = current();
  if (!clock || isRunning(clock) || !mostRounds) run();
  else if (solved.length < targetCount) reveal();
  else goTo(lesson.round + 1);
}

function back() {
  const { clock, solved } = current();
  if (solved.length) change({ solved: solved.slice(0, -1) });
  else if (isRunning(clock)) run();
  else if (clock) change({ clock: null });
  else goTo(lesson.round - 1);
}

const nextRound = () => goTo(lesson.round + 1);
const toggleCode = () => (largeCode.open ? largeCode.close() : largeCode.showModal());
const toggleFullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();

/** An action on the round, which waits for there to be one. */
function inRound(action) {
  return (...values) => !isDealing && (targetCount || !mostRounds) && action(...values);
}

const CLICKS = {
  previous: inRound(() => goTo(lesson.round - 1)),
  run: inRound(run),
  reveal: inRound(reveal),
  next: inRound(nextRound),
  enlarge: toggleCode,
  "full-screen": toggleFullScreen,
};
for (const [id, action] of Object.entries(CLICKS)) {
  button[id]?.addEventListener("click", ({ detail }) => (detail < 2 || id === "reveal") && action());
}
button["full-screen"].hidden = !document.fullscreenEnabled;
onPick(inRound(reveal));

// A presenter's clicker sends the page keys or the arrows, and "b" or "." from its third button.
const KEYS = new Map([
  ...["pagedown", "arrowright", "arrowdown"].map((key) => [key, inRound(forward)]),
  ...["pageup", "arrowleft", "arrowup"].map((key) => [key, inRound(back)]),
  ...["p", "b", "."].map((key) => [key, inRound(() => current().clock && run())]),
  ["n", CLICKS.next],
  ["q", toggleCode],
  ["f", toggleFullScreen],
]);
addEventListener("keydown", (event) => {
  const action = KEYS.get(event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.repeat) return;
  if (largeCode.open) largeCode.close();
  else action();
});

showJoining();
if (mostRounds) goTo(lesson.round);
else draw();
