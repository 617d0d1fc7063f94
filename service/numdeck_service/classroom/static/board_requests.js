// What the board asks of the server: its rounds, their codes, and marks.

import { IN_PAGE_LANGUAGE, word } from "./messages.js";
import { MoveError, request } from "./requests.js";

const TIMEOUT_MS = 30_000;

const { root, link } = document.getElementById("board").dataset;
const rounds = [];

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

/** Gives an endpoint's reply, or throws a MoveError. Unlike a deal, it waits without a word. */
export async function post(endpoint, body, query = link) {
  let response, reply;
  try {
    response = await fetch(`${root}board/${endpoint}?${query}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...IN_PAGE_LANGUAGE },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = await response.json();
  } catch {
    // With no reply, the error below says so.
  }
  if (reply && response.ok) return reply;
  if (reply?.title) throw new MoveError(reply.title, reply.message, response.status >= 500);
  throw new MoveError(word("script.no_answer.title"), word("script.no_answer"), true);
}
