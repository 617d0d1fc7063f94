// The teams, what the teacher has entered for them, and their totals. The server does the marking.
//
// A team has its `name`, the game's own `fields`, and an entry for each of its `rounds`. An entry has
// the `answers` by question, the `points` as the teacher typed them, the points that were `marked`,
// and a count of the `changes` since then that may alter them.
// A deal is marked as a whole. It is one round if the board deals rounds, and otherwise the whole game.

import { dealsRounds, dealt, fetchMarks } from "./board_requests.js";
import { load, save } from "./board_storage.js";
import { word } from "./messages.js";

const settings = document.getElementById("scoreboard").dataset;
const roundsInDeal = Number(settings.roundsInDeal);
const teamsInteract = "teamsInteract" in settings;
export const MOST_POINTS = Number(settings.mostPoints);

const notes = new WeakMap(); // for each entry, the marker's HTML by question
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
export const entryOf = (team, round) => (team.rounds[round] ??= { answers: {}, points: "", marked: null, changes: 0 });
export const hasAnswers = (entry) => Object.keys(entry.answers).length > 0;
export const isFilled = (entry) => hasAnswers(entry) || entry.points.trim() !== "";
export const hasEntries = (team) => Object.values(team.rounds).some(isFilled);

/** Names a team, and keeps the scores. A name that is blank or taken gets a number. */
export function rename(team, text) {
  const plain = (name) => name.replace(/\s+/g, " ").toLowerCase();
  const isTaken = (name) => scores.teams.some((other) => other !== team && plain(other.name) === plain(name));
  const wanted = text.trim();
  const numbered = (number) => (wanted ? `${wanted} ${number}` : word("script.scores.team", { number }));
  let number = wanted ? 1 : scores.teams.indexOf(team) + 1;
  team.name = wanted || numbered(number);
  while (isTaken(team.name)) team.name = numbered(++number);
  keep();
}

/** The rounds, in order, in which any team has an entry or a mark. */
export function roundsPlayed() {
  const entries = scores.teams.flatMap((team) => Object.entries(team.rounds));
  const played = entries.filter(([, entry]) => isFilled(entry) || entry.marked !== null);
  return [...new Set(played.map(([round]) => Number(round)))].sort((a, b) => a - b);
}

/** Notes that a team's entries in these rounds have changed, and keeps the scores. */
export function changed(team, rounds) {
  for (const each of teamsInteract ? scores.teams : [team]) {
    for (const round of new Set(rounds.map(dealOf).flatMap(roundsOf))) {
      const entry = entryOf(each, round);
      // A mark for no answers follows from the deal's other rounds, as a sum does.
      if (rounds.includes(round) || !hasAnswers(entry)) entry.changes += 1;
    }
  }
  scores.unmarked = [...new Set([...scores.unmarked, ...rounds.map(dealOf)])];
  keep();
}

/** The teacher's own points: null if there are none, and NaN if they cannot be read. */
function typedPoints({ points }) {
  const text = points.trim();
  if (!text) return null;
  return /^\d+$/.test(text) && Number(text) <= MOST_POINTS ? Number(text) : NaN;
}

export const isUnreadable = (entry) => Number.isNaN(typedPoints(entry));

/** Whether an entry's points are not known until it is marked. */
export function awaitsMark(entry) {
  return entry.changes > 0 && typedPoints(entry) === null && (hasAnswers(entry) || entry.marked !== null);
}

export const awaitsMarks = () => scores.teams.some((team) => Object.values(team.rounds).some(awaitsMark));

/** Whether the marker gave a reason in place of points, to a team that takes part. */
export function isUnscored(entry, team) {
  const hasNote = Object.keys(notes.get(entry) ?? {}).length > 0;
  return hasNote && entry.marked === null && typedPoints(entry) === null && hasEntries(team);
}

/** A team's points in a round, or null if it has none yet. */
export function pointsOf(team, round) {
  const entry = entryOf(team, round);
  return isUnreadable(entry) || awaitsMark(entry) ? null : (typedPoints(entry) ?? entry.marked);
}

/**
 * Each team with its total and its place after a round, in seat order. Equal totals share a place.
 * While a team's total `isPending`, nobody `leads`.
 */
export function standings(lastRound = Infinity) {
  const rounds = roundsPlayed().filter((round) => round <= lastRound);
  const totals = scores.teams.map((team) => ({
    team,
    total: rounds.reduce((sum, round) => sum + pointsOf(team, round), 0),
    isPending: rounds.some((round) => awaitsMark(entryOf(team, round))),
  }));
  const isSettled = !totals.some(({ isPending }) => isPending);
  return totals.map((own) => {
    const place = 1 + totals.filter(({ total }) => total > own.total).length;
    return { ...own, place, leads: isSettled && place === 1 && own.total > 0 };
  });
}

/** The marker's HTML about an answer, unless it may be out of date. */
export const noteOn = (entry, question) => (!entry.changes && notes.get(entry)?.[question]) || "";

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
  const { progress } = dealsRounds ? await dealt(deal) : {};
  const entries = scores.teams.flatMap((team) => roundsOf(deal).map((round) => entryOf(team, round)));
  const [before, sent, changes] = [scores, sendable(deal), entries.map((entry) => entry.changes)];
  const reply = await fetchMarks(progress, sent);
  if (scores !== before) return;
  reply.teams.flat().forEach((score, at) => {
    entries[at].marked = score.points;
    entries[at].changes -= changes[at]; // any that are left came after the request
    notes.set(entries[at], score.notes);
  });
  const isCurrent = entries.every((entry) => !entry.changes) && JSON.stringify(sent) === JSON.stringify(sendable(deal));
  if (isCurrent) scores.unmarked = scores.unmarked.filter((each) => each !== deal);
  keep();
}

function sendable(deal) {
  const copy = (entry) => ({ answers: { ...entry.answers }, points: typedPoints(entry) }); // JSON has null for NaN
  return scores.teams.map((team) => ({
    fields: { ...team.fields },
    rounds: roundsOf(deal).map((round) => copy(entryOf(team, round))),
  }));
}

/** Takes away every score, and the teams too unless `keepsTeams`. */
export function clear(keepsTeams) {
  const teams = keepsTeams ? scores.teams.map((team) => ({ ...team, rounds: {} })) : [];
  scores = { teams, unmarked: [] };
  keep();
}
