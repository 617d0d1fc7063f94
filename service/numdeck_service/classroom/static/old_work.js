// A link finds the work that its tab last did on it, which may be another pupil's. This says so.

import { ask } from "./confirm.js";
import { date, word } from "./messages.js";
import { draft, forgetProgress, form } from "./moves.js";

const RECENT_MS = 5 * 60_000; // whoever reloads a result this new has just earned it
const notice = document.getElementById("old-work"); // a launch names its pupil, and has none

/** Show the notice if it is due, and say whether it is. `reopen` shows the stage of the draft. */
export function pointOutOldWork(reopen) {
  const isReopened = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const isLeftBehind = draft.isFinished && Date.now() - draft.changedAt > RECENT_MS;
  if (!notice || !form.querySelector("[data-begun]") || !(isReopened || isLeftBehind)) return false;
  const when = date(draft.changedAt);
  notice.querySelector("p").textContent = draft.isFinished
    ? word("script.old_result", { when })
    : word("script.old_work", { when });
  const [restart, keep] = notice.querySelectorAll("button");
  restart.onclick = () => ask(restart.dataset.question, () => startAfresh(reopen));
  keep.onclick = close;
  notice.hidden = false;
  notice.focus();
  return true;
}

function startAfresh(reopen) {
  close();
  draft.typed = {};
  forgetProgress();
  reopen();
}

function close() {
  notice.hidden = true;
  form.querySelector("h1").focus();
}

if (notice) form.addEventListener("submit", () => (notice.hidden = true));
