// The teams, what the teacher has entered for them, and their totals. The server does the marking.
//
// A team has its `name`, the game's own `fields`, and an entry for each of its `rounds`. An entry has
// the `answers` by question, the `points` as the teacher typed them, and the points that were `marked`.
// A deal is marked as a whole. It is one round if the board deals rounds, and otherwise the whole game.

import { dealt, post } from "./board_requests.js";
import { load, save } from "./board_storage.js";

const isDealt = Number(document.getElementById("board").dataset.mostRounds) > 0;
const limits = document.getElementById("scoreboard").dataset;
const roundsInDeal = Number(limits.roundsInDeal);
export const MOST_POINTS = Number(limits.mostPoints);

const notes = new WeakMap(); // for each entry, the marker's `html` and the `answers` that it is about
let marking = Promise.resolve();

export let scores;
export let isKept = true;

export function reload() {
  scores = load() ?? { teams: [], unmarked: [] };
}

export function keep() {
  scores.saved = Date.now();
  isKept = save(scores);
}

const dealOf = (round) => Math.ceil(round / roundsInDeal);
const roundsOf = (deal) => Array.from({ length: roundsInDeal }, (_, at) => (deal - 1) * roundsInDeal + at + 1);
export const entryOf = (team, round) => (team.rounds[round] ??= { answers: {}, points: "", marked: null });
export const isFilled = (entry) => Object.keys(entry.answers).length > 0 || entry.points.trim() !== "";

/** The rounds, in order, in which any team has an entry or a mark. */
export function roundsPlayed() {
  const entries = scores.teams.flatMap((team) => Object.entries(team.rounds));
  const played = entries.filter(([, entry]) => isFilled(entry) || entry.marked !== null);
  return [...new Set(played.map(([round]) => Number(round)))].sort((a, b) => a - b);
}

/** Notes that the marks of these rounds may have changed, and keeps the scores. */
export function changed(rounds) {
  scores.unmarked = [...new Set([...scores.unmarked, ...rounds.map(dealOf)])];
  keep();
}

/** The teacher's own points: null if there are none, and NaN if they cannot be read. */
export function typedPoints({ points }) {
  const text = points.trim();
  if (!text) return null;
  return /^\d+$/.test(text) && Number(text) <= MOST_POINTS ? Number(text) : NaN;
}

/** A team's points in a round, or null if it has none yet. */
export function pointsOf(team, round) {
  const entry = entryOf(team, round);
  const points = typedPoints(entry) ?? entry.marked;
  return Number.isNaN(points) ? null : points;
}

/** Each team with its total and its place, in seat order. Equal totals share a place. */
export function standings() {
  const rounds = roundsPlayed();
  const totals = scores.teams.map((team) => rounds.reduce((sum, round) => sum + pointsOf(team, round), 0));
  const placeOf = (total) => 1 + totals.filter((other) => other > total).length;
  return scores.teams.map((team, seat) => ({ team, total: totals[seat], place: placeOf(totals[seat]) }));
}

/** The marker's HTML about an answer, unless the answer has changed since. */
export function noteOn(entry, question) {
  const note = notes.get(entry);
  return (note?.answers[question] === entry.answers[question] && note?.html[question]) || "";
}

/** Marks each deal that has changed, and that of `round` if its notes are missing. It may throw a MoveError. */
export function mark(round) {
  const markAll = async () => {
    const isPlayed = roundsPlayed().map(dealOf).includes(dealOf(round));
    const lacksNotes = isPlayed && scores.teams.some((team) => !notes.has(entryOf(team, round)));
    for (const deal of new Set([...(lacksNotes ? [dealOf(round)] : []), ...scores.unmarked])) await markDeal(deal);
  };
  marking = marking.then(markAll, markAll); // one at a time, so that no reply overtakes a later one
  return marking;
}

async function markDeal(deal) {
  const { progress } = isDealt ? await dealt(deal) : {};
  const [before, teams, sent] = [scores, [...scores.teams], sheetsOf(deal)];
  const reply = await post("marks", { progress, teams: sent });
  if (scores !== before) return;
  teams.forEach((team, seat) => {
    roundsOf(deal).forEach((round, at) => {
      const [entry, marks] = [entryOf(team, round), reply.teams[seat][at]];
      entry.marked = marks.points;
      notes.set(entry, { html: marks.notes, answers: sent[seat].rounds[at].answers });
    });
  });
  const isCurrent = JSON.stringify(sent) === JSON.stringify(sheetsOf(deal));
  if (isCurrent) scores.unmarked = scores.unmarked.filter((each) => each !== deal);
  keep();
}

function sheetsOf(deal) {
  const sendable = (entry) => ({ answers: { ...entry.answers }, points: typedPoints(entry) }); // JSON has null for NaN
  return scores.teams.map((team) => ({
    fields: { ...team.fields },
    rounds: roundsOf(deal).map((round) => sendable(entryOf(team, round))),
  }));
}

/** Takes away every score, and the teams too unless `keepsTeams`. */
export function clear(keepsTeams) {
  const teams = keepsTeams ? scores.teams.map((team) => ({ ...team, rounds: {} })) : [];
  scores = { teams, unmarked: [] };
  keep();
}
