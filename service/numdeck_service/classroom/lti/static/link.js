// Has the teacher's choices signed, and takes them to the platform. An error leaves the form as it is.

import { refill } from "../choose.js";
import { post } from "./post.js";

const choices = document.getElementById("choices");
const answer = document.getElementById("answer");
const problem = document.getElementById("problem");
const button = choices.querySelector("button.primary");

/** Start from an activity's old settings, or from what was chosen before the language was switched. */
function startFrom(chosen) {
  // A time limit that was typed into the custom parameters need not be one of those on offer.
  const [limits, limit] = [choices.elements.time_limit, chosen.time_limit];
  if (limit && ![...limits.options].some(({ value }) => value === limit)) {
    limits.add(new Option(`${limit} s`, limit));
  }
  if (chosen.closes_at) chosen.closes_at = inLocalTime(new Date(chosen.closes_at));
  refill(Object.entries(chosen));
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
startFrom(JSON.parse(choices.dataset.chosen));
