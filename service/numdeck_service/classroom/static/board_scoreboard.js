// The scoreboard: opening it, and the teacher's buttons and keys in it.

import { dealt } from "./board_requests.js";
import { changed, clear, entryOf, isFilled, isKept, keep, mark, reload, roundsPlayed, scores, typedPoints } from "./board_scores.js";
import { nameOf, showStandings } from "./board_standings.js";
import { isClaimed, onChange } from "./board_storage.js";
import { list, readField, showMarks, showTeams, teamAt } from "./board_teams.js";
import { date, word } from "./messages.js";
import { MoveError } from "./requests.js";

const byId = (id) => document.getElementById(id);
const dialog = byId("scoreboard");
const isDealt = Number(byId("board").dataset.mostRounds) > 0;
const newName = byId("add-team").querySelector("input");
const hiding = byId("hiding").querySelector("input");

let board;
let view = { round: 1, question: 0 };
let wantedRound;
let marksAwaited = 0;

const questions = () => [...byId("questions").querySelectorAll("[data-question]")];
const lastRound = () => (isDealt ? Math.max(board.round, ...roundsPlayed()) : Number(dialog.dataset.roundsInDeal));

/** `onBoard` has the board's `round`, `stageOf(round)`, and `startAgain()` for another class. */
export async function openScoreboard(onBoard) {
  board = onBoard;
  if (!scores || isKept) reload();
  if (scores.teams.length && !isClaimed()) {
    const choice = await ask("ask-old", word("script.scores.old", { when: date(scores.saved) }));
    if (!choice) return;
    if (choice === "keep") keep();
    else clear(choice === "scores");
  }
  await showRound(isDealt ? board.round : view.round);
  dialog.showModal();
  focusFirstBlank();
}

/** A question that is waiting for its answer keeps the scoreboard open. */
export function closeScoreboard() {
  if (!document.querySelector(".asking[open]")) dialog.close();
}

/** Gives the value of the button that was pressed, or "" for none. */
function ask(id, text) {
  const question = byId(id);
  question.querySelector("p").textContent = text;
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => (question.onclose = () => resolve(question.returnValue)));
}

async function showRound(round) {
  wantedRound = round;
  const template = await questionsOf(round).catch((error) => showTrouble(error, () => showRound(round)));
  if (!template || round !== wantedRound) return;
  const stage = board.stageOf(round);
  dialog.classList.remove("has-ended");
  byId("scores-round").textContent = word("script.board.round", { round });
  byId("earlier").setAttribute("aria-disabled", round === 1);
  byId("later").setAttribute("aria-disabled", round >= lastRound());
  byId("small-clock").hidden = stage !== "in-play";
  byId("face-down-note").hidden = stage !== "face-down";
  byId("questions").replaceChildren(stage === "face-down" ? "" : template.content.cloneNode(true));
  dialog.classList.toggle("is-face-down", stage === "face-down");
  // While others are still working, one team's answer would be a solution for all to see.
  hiding.checked = stage === "in-play";
  byId("hiding").hidden = !isDealt || stage === "face-down";
  const question = round === view.round && view.question < questions().length ? view.question : 0;
  view = { round, inputMode: template.dataset.inputMode };
  showQuestion(question);
  markEntries();
}

async function questionsOf(round) {
  if (!isDealt) return document.querySelectorAll("template.questions")[round - 1];
  const { html } = await dealt(round);
  return document.createRange().createContextualFragment(html).querySelector("template.questions");
}

function showQuestion(question) {
  view = { ...view, question, label: questions()[question]?.dataset.question };
  byId("question-name").textContent = view.label ?? "";
  questions().forEach((each, index) => {
    if (each.matches("button")) each.setAttribute("aria-pressed", index === question);
    each.classList.toggle("answered", scores.teams.some((team) => index in entryOf(team, view.round).answers));
  });
  const isFull = scores.teams.length >= Number(dialog.dataset.mostTeams);
  byId("add-team").hidden = isFull;
  byId("teams-full").hidden = !isFull;
  showTeams(view);
}

function focusFirstBlank() {
  const fields = [...list.querySelectorAll(view.label ? ".answer" : ".points")];
  (fields.find((field) => !field.value) ?? fields[0] ?? newName).focus();
}

/** Gives whether the server could be asked. */
async function markEntries() {
  byId("tab-only").hidden = isKept;
  list.setAttribute("aria-busy", ++marksAwaited > 0);
  try {
    await mark(view.round);
    byId("unmarked").hidden = true;
    return true;
  } catch (error) {
    showTrouble(error, markEntries);
    return false;
  } finally {
    list.setAttribute("aria-busy", --marksAwaited > 0);
    showMarks(view);
  }
}

function showTrouble(error, retry) {
  if (!(error instanceof MoveError)) throw error;
  const { title, message } = error;
  byId("unmarked").hidden = false;
  byId("unmarked").querySelector("p").textContent = word("script.scores.unmarked", { title, message });
  byId("unmarked").querySelector("button").onclick = retry;
}

/** Nobody wins until every entry has been counted. */
async function showWinner() {
  const isUnreadable = (round) => scores.teams.some((team) => Number.isNaN(typedPoints(entryOf(team, round))));
  const faulty = roundsPlayed().find(isUnreadable);
  if (faulty) {
    await showRound(faulty);
    return list.querySelector("[aria-invalid=true]")?.focus();
  }
  // Where every entry has the teacher's own points, no mark is waited for.
  const needsMark = (entry) => typedPoints(entry) === null && (isFilled(entry) || entry.marked !== null);
  const isByHand = !scores.teams.some((team) => Object.values(team.rounds).some(needsMark));
  if (!(isDealt && isByHand) && !(await markEntries())) return;
  showStandings();
  dialog.classList.add("has-ended");
  byId("standings").focus();
}

async function startAgain() {
  const choice = await ask("ask-again", word("script.scores.again"));
  if (!choice) return;
  clear(choice === "scores");
  view = { round: 1, question: 0 };
  showTeams(view);
  dialog.close();
  board.startAgain();
}

async function removeTeam(team) {
  const hasEntries = Object.values(team.rounds).some(isFilled);
  if (hasEntries && !(await ask("ask-remove", word("script.scores.remove", { team: nameOf(team) })))) return;
  scores.teams = scores.teams.filter((each) => each !== team);
  changed(roundsPlayed()); // it may have been the closest, or a neighbour
  showQuestion(view.question);
  newName.focus();
  markEntries();
}

byId("add-team").addEventListener("submit", (event) => {
  event.preventDefault();
  const team = { name: newName.value, fields: {}, rounds: {} };
  scores.teams.push(team);
  team.name = nameOf(team);
  newName.value = "";
  keep();
  showQuestion(view.question);
  if (byId("add-team").hidden) focusFirstBlank();
  else newName.scrollIntoView({ block: "nearest" });
  markEntries();
});

list.addEventListener("input", ({ target }) => {
  readField(target, view);
  showMarks(view);
});
list.addEventListener("change", ({ target }) => markRow(target.closest(".team")));
list.addEventListener("click", ({ target }) => target.matches(".remove") && removeTeam(teamAt(target)));

/** Marks the entries, and tells a screen reader of this row's. */
async function markRow(row) {
  if (!(await markEntries())) return;
  const parts = [".note", ".in-round", ".total"].map((part) => row.querySelector(part).innerText);
  byId("last-mark").textContent = [row.querySelector(".name").value, ...parts].join(" ");
}

// Enter goes down a column, and from its foot to the next question. Shift+Enter stays with the team.
list.addEventListener("keydown", (event) => {
  const { key, shiftKey, isComposing, target } = event;
  if (key !== "Enter" || isComposing || !target.matches("input")) return;
  event.preventDefault();
  const column = [...list.getElementsByClassName(target.className)];
  const next = shiftKey ? target : (column[column.indexOf(target) + 1] ?? column[0]);
  const leavesQuestion = target.matches(".answer") && (shiftKey || next === column[0]);
  target.blur(); // which has it marked
  if (leavesQuestion) showQuestion((view.question + 1) % questions().length);
  next.focus();
  next.select();
});

byId("questions").addEventListener("click", ({ target }) => {
  if (!target.matches("button[data-question]")) return;
  showQuestion(questions().indexOf(target));
  focusFirstBlank();
});

const CLICKS = {
  earlier: () => view.round > 1 && showRound(view.round - 1),
  later: () => view.round < lastRound() && showRound(view.round + 1),
  "close-scores": closeScoreboard,
  "start-again": startAgain,
  "show-winner": showWinner,
  "show-entries": () => showRound(view.round).then(focusFirstBlank),
};
for (const [id, action] of Object.entries(CLICKS)) {
  byId(id).addEventListener("click", ({ detail }) => (detail < 2 || ["earlier", "later"].includes(id)) && action());
}

onChange(() => {
  if (!dialog.open) return;
  reload();
  showQuestion(view.question);
  showStandings();
});
