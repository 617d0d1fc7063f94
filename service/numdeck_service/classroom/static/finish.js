// The ways to leave a launched page. Each clears it and forgets the ticket, and the work is kept.

import { runClock } from "./clock.js";
import { ask, dropQuestion } from "./confirm.js";
import { clearPage, courseLink } from "./leaving.js";
import { word } from "./messages.js";
import { draft, forgetTicket, form, ticket } from "./moves.js";
import { keepSaving } from "./saving.js";
import { SEEN_EVERY_MS } from "./ticket.js";

const button = document.getElementById("finish");
const otherPages = new BroadcastChannel("numdeck:finish");

async function leave() {
  forgetTicket();
  runClock(null);
  keepSaving(false);
  dropQuestion();
  button.parentElement.remove();
  clearPage((await draft.isKept()) ? word("script.left") : word("script.no_ticket"));
}

async function finish() {
  draft.isLeft = true;
  otherPages.postMessage(draft.key);
  await leave();
  document.querySelector("h1").focus();
  courseLink()?.click();
}

async function askAndFinish() {
  // Leaving could cut a hand-in short, and only its reply says whether there is cause to ask.
  if (form.ariaBusy) form.addEventListener("moved", askAndFinish, { once: true });
  else if (form.querySelector("[data-to-hand-in]")) ask(await question(), finish);
  else finish();
}

async function question() {
  const sentences = [word("script.finish.not_handed_in")];
  if (!(await draft.isKept())) sentences.unshift(word("script.finish.not_kept"));
  else if (form.querySelector(".clock:not([hidden])")) sentences.push(word("script.finish.clock"));
  return sentences.join(" ");
}

function noteSeen() {
  if (ticket) draft.saveInHistory();
}

button.addEventListener("click", askAndFinish);
form.addEventListener("click", (event) => {
  if (event.target !== courseLink() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  askAndFinish();
});
otherPages.addEventListener("message", ({ data: key }) => {
  if (!ticket || !key || key !== draft.key) return;
  draft.isLeft = true;
  leave();
});
addEventListener("pageshow", ({ persisted }) => (persisted || !ticket) && leave());

setInterval(noteSeen, SEEN_EVERY_MS);
// No timer runs while a computer sleeps.
for (const type of ["focus", "pointerdown"]) addEventListener(type, noteSeen);
document.addEventListener("visibilitychange", () => document.hidden || noteSeen());
