// The scoreboard: opening it, and what its buttons and fields do.

import { ask, isAsking } from "./board_asking.js";
import { focusFirstBlank, focusNextTask, leaveField, newName } from "./board_focus.js";
import { markEntries, markRow } from "./board_marking.js";
import { changed, clear, hasEntries, isKept, keep, reload, rename, roundsPlayed, scores } from "./board_scores.js";
import { showStandings } from "./board_standings.js";
import { isClaimed, onChange } from "./board_storage.js";
import { list, readField, showMarks, showTeams, teamAt, view } from "./board_teams.js";
import { followBoard, lastRound, questions, rewind, showQuestion, showRound, showStage } from "./board_view.js";
import { dropWinner, showWinner } from "./board_winner.js";
import { date, word } from "./messages.js";

const byId = (id) => document.getElementById(id);
const dialog = byId("scoreboard");

let board;

/** `onBoard` has the board's `round`, `stageOf(round)`, and `startAgain()` for another class. */
export async function openScoreboard(onBoard) {
  board = onBoard;
  if (!scores || isKept) reload();
  if (scores.teams.length && !isClaimed()) {
    const choice = await ask("ask-old", word("script.scores.old", { when: date(scores.saved) }));
    if (!choice) return;
    if (choice === "keep") keep();
    else clear(choice === "scores"); // the board stays as it is, since this class may have begun
  }
  await followBoard(board);
  dialog.showModal();
  focusNextTask();
}

/** A question that is waiting for its answer keeps the scoreboard open. */
export function closeScoreboard() {
  if (!isAsking()) dialog.close();
}

/** Tells the scoreboard that the board's clock has run out. */
export function timeIsUp() {
  if (dialog.open && view.round === board.round) showStage();
}

async function startAgain() {
  const choice = await ask("ask-again", word("script.scores.again"));
  if (!choice) return;
  clear(choice === "scores");
  rewind();
  showTeams();
  dialog.close();
  board.startAgain();
}

function addTeam() {
  const team = { name: "", fields: {}, rounds: {} };
  scores.teams.push(team);
  rename(team, newName.value);
  newName.value = "";
  showQuestion();
  if (byId("add-team").hidden) focusNextTask();
  else newName.scrollIntoView({ block: "nearest" });
  markEntries();
}

async function removeTeam(team) {
  if (hasEntries(team) && !(await ask("ask-remove", word("script.scores.remove", { team: team.name })))) return;
  scores.teams = scores.teams.filter((each) => each !== team);
  changed(team, roundsPlayed()); // it may have been the closest, or a neighbour
  showQuestion();
  newName.focus();
  markEntries();
}

const isEnter = ({ key, isComposing }) => key === "Enter" && !isComposing;

byId("add-team").addEventListener("submit", (event) => {
  event.preventDefault();
  addTeam();
});
newName.addEventListener("keydown", (event) => {
  if (!isEnter(event) || newName.value.trim()) return;
  event.preventDefault(); // only the button adds a team that has no name
  focusFirstBlank();
});

list.addEventListener("input", ({ target }) => {
  readField(target);
  showMarks();
});
// An entry that is changed and then put back fires no "change", but it waits for its mark too.
list.addEventListener("focusout", ({ target }) => {
  if (target.matches(".name")) target.value = teamAt(target)?.name ?? "";
  else if (target.matches("input") && scores.unmarked.length) markRow(target.closest(".team"));
});
list.addEventListener("keydown", (event) => {
  if (!isEnter(event) || !event.target.matches("input")) return;
  event.preventDefault();
  leaveField(event.target, event.shiftKey);
});
list.addEventListener("click", ({ target }) => target.matches(".remove") && removeTeam(teamAt(target)));

byId("questions").addEventListener("click", ({ target }) => {
  if (!target.matches("button[data-question]")) return;
  showQuestion(questions().indexOf(target));
  focusFirstBlank();
});

const CLICKS = {
  earlier: () => view.round > 1 && showRound(view.round - 1),
  later: async () => view.round < lastRound() && (await showRound(view.round + 1)) && focusFirstBlank(),
  "close-scores": closeScoreboard,
  "start-again": startAgain,
  "show-winner": showWinner,
  "show-entries": () => showRound(view.round).then(focusNextTask),
};
for (const [id, action] of Object.entries(CLICKS)) {
  byId(id).addEventListener("click", ({ detail }) => (detail < 2 || ["earlier", "later"].includes(id)) && action());
}

dialog.addEventListener("close", dropWinner);
dialog.addEventListener("input", dropWinner);
dialog.addEventListener("click", ({ target }) => target.matches("input, button:not(#show-winner)") && dropWinner());

onChange(() => {
  if (!dialog.open) return;
  dropWinner();
  reload();
  showQuestion();
  showStandings();
});
