// Has the teacher's choices signed, and takes them to the platform. An error leaves the form as it is.

import { post } from "./post.js";

const choices = document.getElementById("choices");
const answer = document.getElementById("answer");
const problem = document.getElementById("problem");
const button = choices.querySelector("button.primary");

/** Start from an activity's old settings, or from what was chosen before the language was switched. */
function refill(chosen) {
  for (const [name, value] of Object.entries(chosen)) {
    const field = choices.elements[name];
    if (!field || field.type === "hidden") continue;
    // A time limit that was typed into the custom parameters need not be one of those on offer.
    if (name === "time_limit" && ![...field.options].some((option) => option.value === value)) {
      field.add(new Option(`${value} s`, value));
    }
    if (field.type === "checkbox") field.checked = true;
    else field.value = name === "closes_at" && value ? inLocalTime(new Date(value)) : value;
    if (value) field.closest?.("details")?.setAttribute("open", "");
  }
  choices.dispatchEvent(new Event("change"));
}

function inLocalTime(date) {
  return new Date(date - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? "";
}

choices.addEventListener("submit", async (event) => {
  if (event.submitter?.lang) return; // the language switch
  event.preventDefault();
  button.disabled = problem.hidden = true;
  const { text, error } = await post(choices.action, new FormData(choices));
  if (text) {
    answer.elements.JWT.value = text;
    answer.submit();
  } else {
    problem.textContent = error;
    button.disabled = problem.hidden = false;
    button.focus();
  }
});
refill(JSON.parse(choices.dataset.chosen));
