// Sends moves to the server one at a time, and saves whatever has been typed.

import { Drafts } from "./draft.js";
import { IN_PAGE_LANGUAGE, word } from "./messages.js";

const TIMEOUT_MS = 90_000; // a hand-in waits for the gradebook, which may retry
const LONGEST_FIELD = 2002; // UTF-16 units for the 1,001 characters that the server keeps
const LONE_SURROGATE = /\p{Surrogate}/gu;

export const form = document.getElementById("table");
const link = form.dataset.link;
// An open link is shared by a class, so its work stays in one tab. A launch names the pupil.
const drafts = new Drafts(link ? "sessionStorage" : "localStorage");
const ticket = link || location.hash.slice(1) || history.state?.ticket || "";
const draft =
  history.state?.ticket === ticket ? history.state : { ticket, key: "", progress: "", typed: {} };
let lastMove = Promise.resolve();

/** A move that failed. If it `isTransient`, the same move may work in a moment. */
export class MoveError extends Error {
  constructor(title, message, isTransient) {
    super(message);
    this.title = title;
    this.isTransient = isTransient;
  }
}

/** Make a move, after any that are under way. Gives the reply, or throws a MoveError. */
export function send(move, extra = {}) {
  const reply = lastMove.then(() => post(move, extra));
  lastMove = reply.catch(() => {});
  return reply;
}

/** The first look at the table, taking up what an earlier launch left unfinished. */
export async function firstLook() {
  if (!ticket) throw new MoveError(word("script.no_ticket.title"), word("script.no_ticket"));
  drafts.save(draft);
  if (draft.key) return send("look");

  const fresh = await request("look", "", {});
  const earlier = drafts.find(fresh.key);
  Object.assign(draft, { key: fresh.key, progress: fresh.progress, typed: earlier?.typed ?? {} });
  if (!earlier?.progress) return fresh;
  draft.progress = earlier.progress;
  try {
    return await send("look");
  } catch (error) {
    if (error.isTransient) throw error;
    draft.progress = fresh.progress; // the old one has expired; what was typed is still good
    return fresh;
  }
}

export function hasProgress() {
  return Boolean(draft.progress);
}

export function forgetProgress() {
  draft.progress = "";
}

export function forgetTyped() {
  draft.typed = {};
  drafts.save(draft);
}

/** Set a field from a script, and save its value as if it had been typed. */
export function saveField(field, value = field.value) {
  if (field.value !== value) field.value = value;
  draft.typed[field.name] = field.type === "checkbox" && !field.checked ? "" : value;
  drafts.save(draft);
}

export function refill() {
  for (const [name, value] of Object.entries(draft.typed)) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = Boolean(value);
    else if (field) field.value = value;
  }
}

/** Tell a screen reader of a change that moves no focus. */
export function announce(text) {
  document.getElementById("spoken").textContent = text;
}

async function post(move, extra) {
  const fields = { ...draft.typed, ...Object.fromEntries(new FormData(form)), ...extra };
  const reply = await request(move, draft.progress, fields);
  draft.progress = reply.progress;
  drafts.save(draft);
  return reply;
}

async function request(move, progress, fields) {
  for (const name in fields) {
    fields[name] = String(fields[name]).slice(0, LONGEST_FIELD).replace(LONE_SURROGATE, "\ufffd");
  }
  let response, reply;
  try {
    response = await fetch(form.dataset.endpoint, {
      method: "POST",
      credentials: "same-origin",
      headers: { "Content-Type": "application/json", ...IN_PAGE_LANGUAGE },
      body: JSON.stringify({ ticket, progress, move, fields }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = await response.json();
  } catch {
    reply = {};
  }
  if (reply.progress) return reply;
  if (reply.title) throw new MoveError(reply.title, reply.message, response.status >= 500);
  throw new MoveError(word("script.no_answer.title"), word("script.no_answer"), true);
}

form.addEventListener("input", ({ target }) => saveField(target));
