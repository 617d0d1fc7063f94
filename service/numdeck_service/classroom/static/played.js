// The rounds whose cards this browser has turned over, so that a replay can say that it is one.
// A scanned code opens a new tab, so they are kept for all tabs, and in the draft if that is denied.

const NAME = "numdeck-played";
const MOST_KEPT = 200;

export function playedRounds(deal, draft) {
  const stored = read().filter(([name]) => name === deal);
  return [...new Set([...draft.played, ...stored.map(([, round]) => round)])];
}

export function notePlayed(deal, round, draft) {
  draft.played = [...new Set([...draft.played, round])].slice(-MOST_KEPT);
  const others = read().filter(([name, number]) => name !== deal || number !== round);
  try {
    localStorage.setItem(NAME, JSON.stringify([...others, [deal, round]].slice(-MOST_KEPT)));
  } catch {
    // Storage is full or denied.
  }
}

function read() {
  try {
    return JSON.parse(localStorage.getItem(NAME)) ?? [];
  } catch {
    return [];
  }
}
