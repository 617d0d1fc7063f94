// Sends moves to the server one at a time, and keeps the form and the draft in step.

import { Draft } from "./draft.js";
import { Erasures } from "./erasures.js";
import { notePlayed, playedRounds } from "./played.js";
import { request } from "./requests.js";
import { takeTicket } from "./ticket.js";

const MOVES_TO_A_CLEAN_SHEET = ["next", "again"];

export const form = document.getElementById("table");
const { endpoint, link, deal } = form.dataset;
export let ticket = link || takeTicket();
// An open link is shared by a class, so its work stays in one tab. A launch names the pupil.
export const draft = new Draft(ticket, link ? "sessionStorage" : "localStorage");
const spoken = document.getElementById("spoken");
const underWay = new Set();
const erasures = new Erasures();
let lastMove = Promise.resolve();

export const isTimeUp = () => form.matches(".time-up");
/** Whether the stage takes no more changes: time is up, or a move to another is under way. */
export const isStageEnding = () => Boolean(form.ariaBusy) || isTimeUp();

/** Make a move within a stage, after any that are under way. Gives the reply, or throws. */
export async function send(move, extra = {}, isWanted = undefined) {
  const controller = new AbortController();
  underWay.add(controller);
  try {
    const reply = await post(move, extra, controller, isWanted);
    draft.save();
    return reply;
  } finally {
    underWay.delete(controller);
  }
}

/** Make a move to another stage, and put that in the form. No stalled check may hold it up. */
export async function advance(move) {
  abortUnderWay();
  const reply = await post(move);
  if (MOVES_TO_A_CLEAN_SHEET.includes(move)) draft.typed = {};
  if (move === "next") draft.earlierRounds += 1;
  if (move === "again") draft.earlierRounds = 0;
  Object.assign(draft.typed, reply.fields);
  draft.place = null;
  fillForm(reply);
  draft.saveChange();
  return reply;
}

/** Put the stage that the player has reached in the form, whichever page they reached it on. */
export async function firstLook() {
  const reply = await (draft.key ? lookAgain() : lookAfterLaunch());
  fillForm(reply);
  draft.save();
  return reply;
}

/** What the page says has become of the grade, if anything. */
export function outcome() {
  return form.querySelector("[data-outcome]")?.dataset.outcome;
}

/** Have the gradebook read again. Gives the reply if its outcome is news, and otherwise null. */
export async function followUp() {
  // A read that fails says nothing new of a grade that is known to have arrived.
  const isNews = (reply) =>
    reply.outcome !== outcome() &&
    (reply.outcome !== "unconfirmed" || Boolean(form.querySelector("[data-waiting]")));
  const reply = await send("look", {}, isNews);
  return isNews(reply) ? reply : null;
}

/** Put a newer view of the same stage in the form, with the focus where it was. */
export function redraw(reply) {
  const focused = document.activeElement;
  fillForm(reply);
  draft.save();
  if (focused.isConnected) return;
  const isSame = (each) => each.value === focused.value && each.textContent === focused.textContent;
  const same = [...form.querySelectorAll(focused.localName)].find(isSame);
  (same ?? form.querySelector("h1")).focus({ preventScroll: true });
}

/** Give up the progress, so that no reply can bring it back. What was typed stays. */
export function forgetProgress() {
  abortUnderWay();
  draft.progress = "";
  draft.earlierRounds = 0;
  draft.saveChange();
}

/** Make no more moves, and leave nothing in the history. The work waits for the next launch. */
export function forgetTicket() {
  ticket = draft.ticket = "";
  draft.save();
}

/** Set a field from a script, and save its value as if it had been typed. */
export function saveField(field, value = field.value) {
  if (field.value !== value) field.value = value;
  erasures.note(field.name, draft.typed[field.name], value);
  draft.typed[field.name] = field.type === "checkbox" && !field.checked ? "" : value;
  draft.saveChange();
  form.dispatchEvent(new Event("written"));
}

/** Tell a screen reader of a change that moves no focus. */
export function announce(text) {
  spoken.textContent = text;
}

function abortUnderWay() {
  for (const controller of underWay) controller.abort();
}

async function lookAgain() {
  await draft.takeUpNewest();
  return post("look");
}

/** Only the server can say under which key an earlier launch left its work. */
async function lookAfterLaunch() {
  draft.save();
  const fresh = await request(endpoint, { ticket, move: "look", played: playedRounds(deal, draft) });
  draft.key = fresh.key;
  await draft.takeUpNewest();
  try {
    if (draft.progress) return await post("look");
  } catch (error) {
    if (error.isTransient) throw error; // otherwise it has expired; what was typed is still good
  }
  draft.earlierRounds = 0;
  takeProgress(fresh);
  return draft.sawSolutions === fresh.saw_solutions ? fresh : post("look");
}

/** A reply that is not wanted leaves the progress as it was. */
function post(move, extra = {}, controller = undefined, isWanted = () => true) {
  const replied = lastMove.then(async () => {
    if (!ticket) throw AbortSignal.abort().reason; // the page has been left
    draft.noteSolutions();
    const { progress, typed, sawSolutions } = draft;
    const fields = { ...typed, ...Object.fromEntries(new FormData(form)), ...extra };
    const erased = erasures.unsent;
    const sent = {
      ticket, progress, move, fields, erased,
      saw_solutions: sawSolutions,
      played: playedRounds(deal, draft),
      time_up: isTimeUp(),
    };
    const reply = await request(endpoint, sent, controller);
    if (isWanted(reply) && draft.progress === progress) takeProgress(reply);
    erasures.noteSent(erased);
    return reply;
  });
  lastMove = replied.catch(() => {});
  return replied;
}

function takeProgress(reply) {
  draft.progress = reply.progress;
  draft.noteSolutions(reply.saw_solutions);
  if (deal && reply.turned_round) notePlayed(deal, reply.turned_round, draft);
}

function fillForm({ html }) {
  form.innerHTML = html; // from our own templates, which escape all that players write
  erasures.clear();
  draft.isFinished = Boolean(form.querySelector("[data-finished]"));
  if (draft.isFinished && !link) draft.typed = {}; // the progress has it, where no stranger can read
  for (const [name, value] of Object.entries(draft.typed)) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = Boolean(value);
    else if (field) field.value = value;
  }
}

form.addEventListener("input", ({ target }) => saveField(target));
if (!ticket || draft.isLeft) forgetTicket(); // at once, or a reload would bring it back
