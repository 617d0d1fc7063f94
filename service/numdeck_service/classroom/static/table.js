// The page's side of the table: sends moves one at a time, and keeps whatever has been typed.

import { Drafts } from "./draft.js";

const TIMEOUT_MS = 90_000; // a hand-in waits for the gradebook, which may retry
const LONE_SURROGATE = /\p{Surrogate}/gu;

export const form = document.getElementById("table");
const link = form.dataset.link;
// An open link is shared by a class, so its work stays in one tab. A launch names the pupil.
const drafts = new Drafts(link ? "sessionStorage" : "localStorage");
const ticket = link || location.hash.slice(1) || history.state?.ticket || "";
const draft =
  history.state?.ticket === ticket ? history.state : { ticket, key: "", progress: "", typed: {} };
let lastMove = Promise.resolve();

export class Refusal extends Error {
  constructor(title, message, mayPass) {
    super(message);
    this.title = title;
    this.mayPass = mayPass;
  }
}

/** Make a move, after any that are under way. Gives the reply, or throws a Refusal. */
export function send(move, extra = {}) {
  const reply = lastMove.then(() => post(move, extra));
  lastMove = reply.catch(() => {});
  return reply;
}

/** The first look at the table, taking up what an earlier launch left unfinished. */
export async function sitDown() {
  if (!ticket) throw new Refusal("There is no game here", "Open the activity from your course.");
  drafts.save(draft);
  if (draft.key) return send("look");

  const fresh = await request("look", "", {});
  const earlier = drafts.find(fresh.key);
  Object.assign(draft, { key: fresh.key, progress: fresh.progress, typed: earlier?.typed ?? {} });
  if (!earlier?.progress) return fresh;
  draft.progress = earlier.progress;
  try {
    return await send("look");
  } catch (refusal) {
    if (refusal.mayPass) throw refusal;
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

/** Set a field from a script, and keep its value as if it had been typed. */
export function keep(field, value = field.value) {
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
export function say(text) {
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
  for (const name in fields) fields[name] = String(fields[name]).replace(LONE_SURROGATE, "\ufffd");
  let response, reply;
  try {
    response = await fetch(form.dataset.endpoint, {
      method: "POST",
      credentials: "same-origin",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ticket, progress, move, fields }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = await response.json();
  } catch {
    reply = {};
  }
  if (reply.progress) return reply;
  if (reply.title) throw new Refusal(reply.title, reply.message, response.status >= 500);
  throw new Refusal("The server did not answer", "Nothing that you typed is lost.", true);
}

form.addEventListener("input", ({ target }) => keep(target));
