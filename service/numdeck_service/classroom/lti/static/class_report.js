// Fetches how the class did, for the panel above a teacher's preview.

import { form, ticket } from "../moves.js";
import { post } from "./post.js";

const panel = document.getElementById("class-report");
const report = panel.querySelector("[aria-live]");
const refresh = panel.querySelector("button");

async function load() {
  if (refresh.ariaDisabled) return;
  refresh.ariaDisabled = "true";
  const { text, error } = await post(panel.dataset.endpoint, { ticket });
  if (error) report.replaceChildren(Object.assign(document.createElement("p"), { textContent: error }));
  else report.innerHTML = text; // from our own template, which escapes all that pupils wrote
  refresh.ariaDisabled = null;
}

refresh.addEventListener("click", load);
form.addEventListener("submit", () => (panel.open = false)); // the teacher has begun to play
load();
