// Has the teacher's choices signed, and takes them to the platform. An error leaves the form as it is.

import { IN_PAGE_LANGUAGE, word } from "../messages.js";

const choices = document.getElementById("choices");
const answer = document.getElementById("answer");
const problem = document.getElementById("problem");
const button = choices.querySelector("button.primary");

async function sign() {
  const body = new URLSearchParams(new FormData(choices));
  const response = await fetch(choices.action, { method: "POST", headers: IN_PAGE_LANGUAGE, body });
  const text = await response.text();
  if (response.ok) return { link: text };
  const page = new DOMParser().parseFromString(text, "text/html");
  const [title, message] = [...page.querySelectorAll("main h1, main p")].map((part) => part.textContent);
  return { error: title && message ? word("script.error", { title, message }) : word("script.unreachable") };
}

choices.addEventListener("submit", async (event) => {
  if (event.submitter?.lang) return; // the language switch
  event.preventDefault();
  button.disabled = problem.hidden = true;
  const { link, error } = await sign().catch(() => ({ error: word("script.unreachable") }));
  if (link) {
    answer.elements.JWT.value = link;
    answer.submit();
  } else {
    problem.textContent = error;
    button.disabled = problem.hidden = false;
    button.focus();
  }
});
