// The numbers game on the board: a round's cards, targets and solutions.

import { runBoard } from "../board.js";
import { word } from "../messages.js";

const TARGETS_IN_A_PAGE = 40;

const table = document.getElementById("round");
let pageStart = 0;

const all = (selector) => [...table.querySelectorAll(selector)];

/** Puts a round on the table, face down, and gives its number of targets. */
function layOut(html) {
  table.innerHTML = html;
  const targets = all(".target");
  const count = Math.min(targets.length, TARGETS_IN_A_PAGE);
  const figures = Math.max(3, ...targets.map((target) => target.textContent.length));
  const columns = Math.min(count, count > 24 && figures < 5 ? 8 : 6); // three target cards give six
  const sizes = { cards: all("#face-up .card").length, columns, rows: Math.ceil(count / columns), figures };
  for (const [name, size] of Object.entries(sizes)) table.style.setProperty(`--${name}`, size);
  for (const line of all(".solution p")) {
    const margins = 2 * line.querySelectorAll("span").length; // each step has one on either side
    line.style.setProperty("--figures", line.textContent.length + margins);
  }
  showPageOf(0);
  return targets.length;
}

/** `solved` holds the indexes of the targets that have had their solution. The last is on show. */
function showRound(isTurned, solved) {
  const shown = solved.at(-1);
  table.querySelector("#face-down").hidden = isTurned;
  table.querySelector("#face-up").hidden = !isTurned;
  all(".solution").forEach((solution, index) => (solution.hidden = index !== shown));
  all(".target").forEach((target, index) => {
    target.disabled = !isTurned;
    target.classList.toggle("solved", solved.includes(index));
    target.setAttribute("aria-pressed", index === shown);
  });
  if (solved.length) showPageOf(shown);
}

/** Calls `pick` with the index of each target that is clicked. */
function onPick(pick) {
  table.addEventListener("click", ({ target }) => {
    if (target.matches(".target")) pick(all(".target").indexOf(target));
    if (target.id === "more") showPageOf(pageStart + TARGETS_IN_A_PAGE);
  });
}

/** Shows the page of targets that holds this index, or else the first. */
function showPageOf(index) {
  const targets = all(".target");
  const total = targets.length;
  pageStart = index < total ? index - (index % TARGETS_IN_A_PAGE) : 0;
  const [first, last] = [pageStart + 1, Math.min(pageStart + TARGETS_IN_A_PAGE, total)];
  targets.forEach((target, at) => (target.hidden = at < pageStart || at >= last));
  const more = table.querySelector("#more");
  more.hidden = total <= TARGETS_IN_A_PAGE;
  more.textContent = word("script.board.more", { first, last, total });
}

runBoard({ layOut, showRound, onPick });
