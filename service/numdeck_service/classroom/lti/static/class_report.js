// Fetches how the class did, for the panel above a teacher's preview, and opens pupils' sheets.

import { form, ticket } from "../moves.js";
import { post } from "./post.js";

const panel = document.getElementById("class-report");
const report = panel.querySelector("[aria-live]");
const refresh = panel.querySelector("button");
const endpoint = new URL(panel.dataset.endpoint, location);
let everyone = "";

/** Put a reply from `post` into an element. */
function fill(element, { text, error }) {
  if (error) element.replaceChildren(Object.assign(document.createElement("p"), { textContent: error }));
  else element.innerHTML = text; // from our own templates, which escape all names and answers
}

async function load() {
  if (refresh.ariaDisabled) return;
  refresh.ariaDisabled = "true";
  const reply = await post(endpoint, { ticket, everyone });
  const unfolded = [...report.querySelectorAll("details[id][open]")].map(({ id }) => id);
  fill(report, reply);
  for (const list of report.querySelectorAll("details[id]")) list.open = unfolded.includes(list.id);
  refresh.ariaDisabled = null;
}

async function switchGroups(button) {
  everyone = button.value;
  await load();
  (report.querySelector("[name=everyone]") ?? refresh).focus();
}

/** In a dialog, a sheet needs no cookie and leaves nothing in the browser's history. */
async function openSheet(button) {
  const dialog = report.querySelector("#sheet");
  const sheet = document.createElement("div"); // so that a late reply lands under no other name
  sheet.append(dialog.querySelector("template").content.cloneNode(true));
  dialog.querySelector(":scope > div").replaceWith(sheet);
  dialog.querySelector("#whose").textContent = button.closest("tr").cells[0].textContent;
  dialog.showModal();
  fill(sheet, await post(new URL("sheet", endpoint), { ticket, pupil: button.value }));
}

report.addEventListener("click", ({ target }) => {
  if (target.name === "everyone") switchGroups(target);
  if (target.name === "pupil") openSheet(target);
});
refresh.addEventListener("click", load);
form.addEventListener("submit", () => (panel.open = false)); // the teacher has begun to play
if (ticket) load();
