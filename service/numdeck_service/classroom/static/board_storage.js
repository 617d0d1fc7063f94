// Keeps a board's scores in the browser. Where storage is denied or full, the history entry does.

const PREFIX = "numdeck-scores-1:";
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

const choices = new URLSearchParams(document.getElementById("board").dataset.link);
choices.delete("lang");
const key = `${PREFIX}${location.pathname}?${choices}`;

/** The scores that were last kept for this board, if any. */
export function load() {
  let stored;
  try {
    for (const name of Object.keys(localStorage)) {
      if (name.startsWith(PREFIX) && !read(localStorage.getItem(name))) localStorage.removeItem(name);
    }
    stored = read(localStorage.getItem(key));
  } catch {
    // Storage is denied.
  }
  const own = history.state?.scores;
  return own && !(stored?.saved > own.saved) ? own : stored;
}

/** Whether this tab has worked on the scores. If not, they may be another class's. */
export const isClaimed = () => Boolean(history.state && "scores" in history.state);

/** Keeps the scores, and gives whether they will outlast the tab. */
export function save(scores) {
  try {
    if (scores.teams.length) localStorage.setItem(key, JSON.stringify(scores));
    else localStorage.removeItem(key);
  } catch {
    history.replaceState({ ...history.state, scores }, "");
    return false;
  }
  if (history.state?.scores !== null) history.replaceState({ ...history.state, scores: null }, "");
  return true;
}

/** Calls `listener` when another tab changes this board's scores. */
export function onChange(listener) {
  addEventListener("storage", (event) => event.key === key && listener());
}

/** Stored scores, unless they are too old or unreadable. */
function read(text) {
  try {
    const scores = JSON.parse(text);
    return Date.now() - scores.saved < KEPT_MS && Array.isArray(scores.teams) ? scores : undefined;
  } catch {
    return undefined;
  }
}
