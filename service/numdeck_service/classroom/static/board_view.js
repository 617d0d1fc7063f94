// The round and the question that the scoreboard shows, and the way to the others.

import { markEntries, showTrouble } from "./board_marking.js";
import { dealsRounds, dealt } from "./board_requests.js";
import { entryOf, isFilled, roundsPlayed, scores } from "./board_scores.js";
import { showTeams, view } from "./board_teams.js";
import { word } from "./messages.js";

const byId = (id) => document.getElementById(id);
const dialog = byId("scoreboard");
const hiding = byId("hiding").querySelector("input");

let board;
let wantedRound;

export const questions = () => [...byId("questions").querySelectorAll("[data-question]")];
export const lastRound = () => (dealsRounds ? Math.max(board.round, ...roundsPlayed()) : Number(dialog.dataset.roundsInDeal));

/** Shows the board's round. If the board deals none, it shows the round at which the teacher left off. */
export function followBoard(onBoard) {
  board = onBoard;
  const hasEntries = (round) => scores.teams.some((team) => isFilled(entryOf(team, round)));
  return showRound(dealsRounds ? board.round : (wantedRound ?? roundsPlayed().findLast(hasEntries) ?? 1));
}

/** Forgets where the teacher left off. */
export function rewind() {
  wantedRound = undefined;
  view.question = 0;
}

/** Gives whether the round is now on show. */
export async function showRound(round) {
  wantedRound = round;
  const template = await questionsOf(round).catch((error) => showTrouble(error, () => showRound(round)));
  if (!template || round !== wantedRound) return false;
  const stage = board.stageOf(round);
  dialog.classList.remove("has-ended");
  byId("scores-round").textContent = word("script.board.round", { round });
  byId("earlier").setAttribute("aria-disabled", round === 1);
  byId("later").setAttribute("aria-disabled", round >= lastRound());
  byId("questions").replaceChildren(stage === "face-down" ? "" : template.content.cloneNode(true));
  const question = round === view.round && view.question < questions().length ? view.question : 0;
  Object.assign(view, { round, inputMode: template.dataset.inputMode });
  showStage();
  showQuestion(question);
  markEntries();
  return true;
}

async function questionsOf(round) {
  if (!dealsRounds) return document.querySelectorAll("template.questions")[round - 1];
  const { html } = await dealt(round);
  return document.createRange().createContextualFragment(html).querySelector("template.questions");
}

/** Shows as much of the round as the class may see by now. */
export function showStage() {
  const stage = board.stageOf(view.round);
  byId("small-clock").hidden = stage !== "in-play";
  byId("face-down-note").hidden = stage !== "face-down";
  dialog.classList.toggle("is-face-down", stage === "face-down");
  // While others are still working, one team's answer would be a solution for all to see.
  hiding.checked = stage === "in-play";
  byId("hiding").hidden = !dealsRounds || stage === "face-down";
}

export function showQuestion(question = view.question) {
  Object.assign(view, { question, label: questions()[question]?.dataset.question });
  byId("question-name").textContent = view.label ?? "";
  questions().forEach((each, index) => {
    if (each.matches("button")) each.setAttribute("aria-pressed", index === question);
    each.classList.toggle("answered", scores.teams.some((team) => index in entryOf(team, view.round).answers));
  });
  const isFull = scores.teams.length >= Number(dialog.dataset.mostTeams);
  byId("add-team").hidden = isFull;
  byId("teams-full").hidden = !isFull;
  showTeams();
}
