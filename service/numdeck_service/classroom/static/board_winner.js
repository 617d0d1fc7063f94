// "Show the winner". Nobody wins until every entry has been counted.

import { focusAtEnd } from "./board_focus.js";
import { markEntries } from "./board_marking.js";
import { dealsRounds } from "./board_requests.js";
import { awaitsMarks, entryOf, hasAnswers, isUnreadable, isUnscored, roundsPlayed, scores } from "./board_scores.js";
import { showStandings } from "./board_standings.js";
import { list } from "./board_teams.js";
import { showRound } from "./board_view.js";
import { word } from "./messages.js";

const waiting = document.getElementById("winner-waiting");

let wish; // the press of the button that is still to be answered

export async function showWinner() {
  if (await showFault(isUnreadable)) return;
  // Only a whole game has faults for the marker to find, and a reload forgets those.
  const entries = scores.teams.flatMap((team) => Object.values(team.rounds));
  const mayHaveFaults = !dealsRounds && entries.some(hasAnswers);
  if ((awaitsMarks() || mayHaveFaults) && !(await waitForMarks())) return;
  if (await showFault(isUnscored)) return;
  showStandings();
  document.getElementById("scoreboard").classList.add("has-ended");
  document.getElementById("standings").focus();
}

/** The teacher has gone on to something else, which a late winner must not interrupt. */
export function dropWinner() {
  wish = undefined;
  waiting.textContent = "";
}

/** Gives whether the marks came, and are still wanted. */
async function waitForMarks() {
  const own = (wish = Symbol());
  waiting.textContent = word("script.waiting");
  const isMarked = await markEntries();
  if (wish !== own) return false;
  dropWinner();
  return isMarked;
}

/** Opens the first entry that has this fault, and gives whether there is one. */
async function showFault(isFaulty) {
  for (const round of roundsPlayed()) {
    const seat = scores.teams.findIndex((team) => isFaulty(entryOf(team, round), team));
    if (seat < 0) continue;
    if (await showRound(round)) focusAtEnd(fieldToMend(list.children[seat]));
    return true;
  }
  return false;
}

function fieldToMend(row) {
  const suspects = ["[aria-invalid=true]", "[data-field]:placeholder-shown", ".answer:not([hidden])", ".points"];
  return suspects.map((selector) => row.querySelector(selector)).find(Boolean);
}
