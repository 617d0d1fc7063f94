// The ways to leave a launched page. Each clears it and forgets the ticket, and the work is kept.

import { runClock } from "./clock.js";
import { ask } from "./confirm.js";
import { clearPage, courseLink } from "./leaving.js";
import { word } from "./messages.js";
import { draft, forgetTicket, form, ticket } from "./moves.js";
import { SEEN_EVERY_MS } from "./ticket.js";

const button = document.getElementById("finish");
const staying = setInterval(() => draft.saveInHistory(), SEEN_EVERY_MS);

function leave() {
  clearInterval(staying);
  forgetTicket();
  runClock(null);
  button.parentElement.remove();
  clearPage(draft.isKept ? word("script.left") : word("script.no_ticket"));
}

function finish() {
  leave();
  document.querySelector("h1").focus();
  courseLink()?.click();
}

function askAndFinish() {
  // Leaving could cut a hand-in short, and only its reply says whether there is cause to ask.
  if (form.ariaBusy) form.addEventListener("moved", askAndFinish, { once: true });
  else if (form.querySelector("[data-to-hand-in]")) ask(word("script.finish.not_handed_in"), finish);
  else finish();
}

button.addEventListener("click", askAndFinish);
form.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  if (target === courseLink() && !(ctrlKey || metaKey || shiftKey)) leave();
});
addEventListener("pageshow", ({ persisted }) => (persisted || !ticket) && leave());
