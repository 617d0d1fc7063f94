// Posts to the server, and gives up in time for the user to try again.

import { IN_PAGE_LANGUAGE, word } from "./messages.js";
import { noteServerTime } from "./server_time.js";

const SLOW_MS = 2500;
const TIMEOUT_MS = 30_000; // a hand-in may wait for room, and then for the gradebook
const LONGEST_FIELD = 2002; // UTF-16 units for the 1,001 characters that the server keeps
const LONE_SURROGATE = /\p{Surrogate}/gu;

const waiting = document.getElementById("waiting");

/** A move that failed. If it `isTransient`, the same move may work in a moment. */
export class MoveError extends Error {
  constructor(title, message, isTransient) {
    super(message);
    this.title = title;
    this.isTransient = isTransient;
  }
}

/** Posts a move as `post` does, and says so if the reply is slow. */
export async function request(endpoint, move, controller) {
  const timer = setTimeout(() => (waiting.textContent = word("script.waiting")), SLOW_MS);
  try {
    return await post(endpoint, sendable(move), "progress", controller);
  } finally {
    clearTimeout(timer);
    waiting.textContent = "";
  }
}

/**
 * Gives the reply if it has the `expected` field, or throws a MoveError.
 * If `controller` aborts it, it throws an AbortError.
 */
export async function post(endpoint, body, expected, controller = new AbortController()) {
  const noAnswer = new MoveError(word("script.no_answer.title"), word("script.no_answer"), true);
  const timer = setTimeout(() => controller.abort(noAnswer), TIMEOUT_MS);
  const sentAt = Date.now();
  let response, reply;
  try {
    response = await fetch(endpoint, {
      method: "POST",
      credentials: "same-origin",
      headers: { "Content-Type": "application/json", ...IN_PAGE_LANGUAGE },
      body: JSON.stringify(body),
      signal: controller.signal,
    });
    reply = await response.json();
  } catch {
    throw controller.signal.reason ?? noAnswer;
  } finally {
    clearTimeout(timer);
  }
  if (reply?.now) noteServerTime(reply.now * 1000, sentAt);
  if (reply?.[expected]) return reply;
  throw reply?.title ? new MoveError(reply.title, reply.message, response.status >= 500) : noAnswer;
}

function sendable({ fields = {}, erased, ...move }) {
  const cut = (value) => String(value).slice(0, LONGEST_FIELD).replace(LONE_SURROGATE, "\ufffd");
  const cutEach = (entries) => entries?.map(([name, value]) => [name, cut(value)]);
  return { ...move, fields: Object.fromEntries(cutEach(Object.entries(fields))), erased: cutEach(erased) };
}
