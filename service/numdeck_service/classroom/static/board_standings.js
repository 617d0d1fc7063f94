// The end of a lesson: who won, and every team's points in each round.

import { pointsOf, roundsPlayed, standings } from "./board_scores.js";
import { word } from "./messages.js";

const names = new Intl.ListFormat(document.documentElement.lang);
const head = document.querySelector("#standings thead tr");
const fixedHeads = [...head.children];

export function showStandings() {
  const rounds = roundsPlayed();
  const ranked = standings().sort((a, b) => a.place - b.place);
  const winners = ranked.filter(({ leads }) => leads);
  document.getElementById("winner").textContent = verdict(winners.map(({ team }) => team.name));
  head.replaceChildren(...fixedHeads, ...rounds.map((round) => cell(word("script.board.round", { round }), "col")));
  const rows = ranked.map(({ team, place, total, leads }) => {
    const row = document.createElement("tr");
    row.classList.toggle("leads", leads);
    row.append(cell(place), cell(team.name, "row"), cell(total));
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
