// The end of a lesson: who won, and every team's points in each round.

import { pointsOf, roundsPlayed, scores, standings } from "./board_scores.js";
import { word } from "./messages.js";

const names = new Intl.ListFormat(document.documentElement.lang);
const head = document.querySelector("#standings thead tr");
const fixedHeads = [...head.children];

export const nameOf = (team) => team.name.trim() || word("script.scores.team", { number: scores.teams.indexOf(team) + 1 });

export function showStandings() {
  const rounds = roundsPlayed();
  const ranked = standings().sort((a, b) => a.place - b.place);
  const winners = ranked.filter(({ place, total }) => place === 1 && total > 0);
  document.getElementById("winner").textContent = verdict(winners.map(({ team }) => nameOf(team)));
  head.replaceChildren(...fixedHeads, ...rounds.map((round) => cell(word("script.board.round", { round }), "col")));
  const rows = ranked.map((standing) => {
    const { team, place, total } = standing;
    const row = document.createElement("tr");
    row.classList.toggle("leads", winners.includes(standing));
    row.append(cell(place), cell(nameOf(team), "row"), cell(total));
    row.append(...rounds.map((round) => cell(pointsOf(team, round) ?? "–")));
    return row;
  });
  document.querySelector("#standings tbody").replaceChildren(...rows);
  document.getElementById("standings").style.setProperty("--teams", rows.length);
}

function verdict(winners) {
  if (winners.length > 1) return word("script.scores.tie", { names: names.format(winners) });
  return winners.length ? word("script.scores.wins", { name: winners[0] }) : word("script.scores.no_winner");
}

/** A table's cell, which is a heading if it has a `scope`. */
function cell(textContent, scope) {
  return Object.assign(document.createElement(scope ? "th" : "td"), { textContent }, scope && { scope });
}
