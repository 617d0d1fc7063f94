// Has the scoreboard's entries marked, and says how that went.

import { isKept, mark } from "./board_scores.js";
import { list, showMarks, view } from "./board_teams.js";
import { word } from "./messages.js";
import { MoveError } from "./requests.js";

const trouble = document.getElementById("unmarked");

let marksAwaited = 0;

/** Gives whether the server could be asked. */
export async function markEntries() {
  document.getElementById("tab-only").hidden = isKept;
  list.setAttribute("aria-busy", ++marksAwaited > 0);
  try {
    await mark(view.round);
    trouble.hidden = true;
    return true;
  } catch (error) {
    showTrouble(error, markEntries);
    return false;
  } finally {
    list.setAttribute("aria-busy", --marksAwaited > 0);
    showMarks();
  }
}

/** Marks the entries, and tells a screen reader of this row's. */
export async function markRow(row) {
  if (!(await markEntries())) return;
  const parts = [".note", ".in-round", ".total"].map((part) => row.querySelector(part).innerText);
  document.getElementById("last-mark").textContent = [row.querySelector(".name").value, ...parts].join(" ");
}

export function showTrouble(error, retry) {
  if (!(error instanceof MoveError)) throw error;
  const { title, message } = error;
  trouble.hidden = false;
  trouble.querySelector("p").textContent = word("script.scores.unmarked", { title, message });
  trouble.querySelector("button").onclick = retry;
}
