// The board: the teacher's buttons and keys, and what the class sees of each round.

import { hasEnded, isOver, isRunning, paused, reopened, resumed, showClock, stopped } from "./board_clock.js";
import { showJoining } from "./board_joining.js";
import { dealsRounds, dealt } from "./board_requests.js";
import { closeScoreboard, openScoreboard, timeIsUp } from "./board_scoreboard.js";
import { hideError, showError } from "./errors.js";
import { word } from "./messages.js";

const UNPLAYED = { clock: null, solved: [], isTurnedBack: false };

const board = document.getElementById("board");
const mostRounds = Number(board.dataset.mostRounds);
const button = Object.fromEntries([...board.querySelectorAll(".title button, .controls button")].map((each) => [each.id, each]));
const largeCode = document.getElementById("large-code");

// The history entry holds this, so that a reload keeps it.
const lesson = history.state?.lesson ?? { round: Number(board.dataset.round), rounds: {} };
let table;
let solutionCount = 0;
let isDealing = false;

/**
 * A round: its `clock`, once it has started, and the solutions shown, in order.
 * One that `isTurnedBack` has its cards face down again, and keeps its time.
 */
const stateOf = (round) => lesson.rounds[round] ?? UNPLAYED;
const current = () => stateOf(lesson.round);
const isFaceUp = ({ clock, isTurnedBack } = current()) => Boolean(clock) && !isTurnedBack;

function change(changes = {}) {
  lesson.rounds[lesson.round] = { ...current(), ...changes };
  draw();
  const address = new URL(location.href);
  if (address.searchParams.has("round") || lesson.round > 1) address.searchParams.set("round", lesson.round);
  history.replaceState({ ...history.state, lesson }, "", address);
}

function draw() {
  const { clock, solved } = current();
  showClock(clock, () => {
    draw();
    timeIsUp();
  });
  const { start, pause, resume } = button.run.dataset;
  button.run.textContent = !isFaceUp() ? start : isRunning(clock) ? pause : resume;
  allow(button.run, !isFaceUp() || !isOver(clock));
  allow(button.reset, Boolean(clock));
  if (!dealsRounds) return;
  table.showRound(isFaceUp(), solved);
  allow(button.reveal, isFaceUp() && solved.length < solutionCount);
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
    const { html } = await dealt(round);
    hideError();
    if (round !== lesson.round) lesson.rounds[lesson.round] = { ...current(), clock: paused(current().clock) };
    lesson.round = round;
    solutionCount = table.layOut(html);
    showJoining(round);
    document.getElementById("round-name").textContent = word("script.board.round", { round });
    change();
  } catch (error) {
    if (!solutionCount) {
      document.querySelector("#round p").textContent = word("script.cannot_show");
      button.run.textContent = button.run.dataset.start;
    }
    showError(error, { retry: () => goTo(round), restart: round > 1 && !solutionCount && (() => goTo(1)) });
  } finally {
    isDealing = false;
  }
}

/** Turns the cards over and starts the clock, or else pauses or resumes it. */
function run() {
  const { clock } = current();
  if (isOver(clock)) change({ isTurnedBack: false });
  else change({ isTurnedBack: false, clock: isRunning(clock) ? paused(clock) : resumed(clock) });
}

/** Puts the round back to its start. The focus leaves, so that no stray key does it again later. */
function reset() {
  change(UNPLAYED);
  button.run.focus();
}

/** Shows a solution: by default, the first that has not been shown. */
function reveal(index) {
  const { clock, solved } = current();
  index ??= [...Array(solutionCount).keys()].find((each) => !solved.includes(each));
  if (!isFaceUp() || index === undefined) return;
  change({ clock: stopped(clock), solved: [...solved.filter((each) => each !== index), index] });
}

/** One key takes a whole lesson. Only a round that has ended shows a solution, so a slip gives none away. */
function forward() {
  const { clock, solved } = current();
  if (dealsRounds && isRunning(clock)) change({ clock: stopped(clock) });
  else if (!isFaceUp() || !hasEnded(clock) || !dealsRounds) run();
  else if (solved.length < solutionCount) reveal();
  else goTo(lesson.round + 1);
}

/** Undoes a step forward, but never takes back the time spent. */
function back() {
  const { clock, solved } = current();
  if (solved.length) change({ solved: solved.slice(0, -1) });
  else if (isRunning(clock)) run();
  else if (clock?.isStopped && !isOver(clock)) change({ clock: reopened(clock) });
  else if (dealsRounds && isFaceUp()) change({ isTurnedBack: true });
  else goTo(lesson.round - 1);
}

/** How far a round has come, which decides what the scoreboard may show of it. */
function stageOf(round) {
  if (!dealsRounds || round < lesson.round) return "ended";
  if (!isFaceUp(stateOf(round))) return "face-down";
  return hasEnded(stateOf(round).clock) ? "ended" : "in-play";
}

/** Readies the board for another class. */
function startAgain() {
  lesson.rounds = {};
  change();
  goTo(1);
}

const showScores = () => openScoreboard({ round: lesson.round, stageOf, startAgain });
const nextRound = () => goTo(lesson.round + 1);
const toggleCode = () => (largeCode.open ? largeCode.close() : largeCode.showModal());
const toggleFullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();

/** An action on the round, which waits for there to be one. */
function inRound(action) {
  return (...values) => !isDealing && (solutionCount || !dealsRounds) && action(...values);
}

const CLICKS = {
  previous: inRound(() => goTo(lesson.round - 1)),
  run: inRound(run),
  reset: inRound(reset),
  reveal: inRound(reveal),
  next: inRound(nextRound),
  scores: inRound(showScores),
  enlarge: toggleCode,
  "full-screen": toggleFullScreen,
};
for (const [id, action] of Object.entries(CLICKS)) {
  button[id]?.addEventListener("click", ({ detail }) => (detail < 2 || id === "reveal") && action());
}
button["full-screen"].hidden = !document.fullscreenEnabled;

// A presenter's clicker sends the page keys or the arrows, and "b" or "." from its third button.
const KEYS = new Map([
  ...["pagedown", "arrowright", "arrowdown"].map((key) => [key, inRound(forward)]),
  ...["pageup", "arrowleft", "arrowup"].map((key) => [key, inRound(back)]),
  ...["p", "b", "."].map((key) => [key, inRound(() => isFaceUp() && !current().solved.length && run())]),
  ["n", CLICKS.next],
  ["s", CLICKS.scores],
  ["q", toggleCode],
  ["f", toggleFullScreen],
]);
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase(); // a browser that fills in a field sends none
  const action = KEYS.get(key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]:not(#large-code)")) {
    // The keys are for typing here, but a clicker can still go back to the board.
    if (key.startsWith("page")) closeScoreboard();
    return;
  }
  event.preventDefault();
  if (event.repeat) return;
  if (largeCode.open) largeCode.close();
  else action();
});

/**
 * Starts the board. A game whose rounds it deals gives three functions: `layOut(html)` gives the
 * round's number of solutions, `showRound(isTurned, solved)` shows as much as the class may see,
 * and `onPick(pick)` has `pick` called with the index of a solution that the teacher asks for.
 */
export function runBoard(gamesTable) {
  table = gamesTable;
  if (dealsRounds) {
    table.onPick(inRound(reveal));
    goTo(lesson.round);
  } else {
    showJoining(1);
    draw();
  }
}
