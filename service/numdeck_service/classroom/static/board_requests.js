// What the board asks of the server: its rounds, their codes, and marks.

import { post, request } from "./requests.js";

const { root, link, mostRounds } = document.getElementById("board").dataset;
const rounds = [];

/** Whether the board deals rounds. If not, it holds one whole game. */
export const dealsRounds = Number(mostRounds) > 0;

/** A round's `html` and `progress`. Each follows from the last, so any before it are dealt first. */
export function dealt(round) {
  if (round < 1) return Promise.resolve({});
  rounds[round] ??= dealt(round - 1)
    .then(({ progress }) => request(`${root}board/round?${link}`, { progress }))
    .catch((error) => {
      delete rounds[round];
      throw error;
    });
  return rounds[round];
}

/** The `html` of the code for a link's `query`, on the `site` as this browser reached it. */
export const fetchCode = (site, query) => post(`${root}board/code?${query}`, { site }, "html");

/** The scores of the `teams` in one deal. */
export const fetchMarks = (progress, teams) => post(`${root}board/marks?${link}`, { progress, teams }, "teams");
