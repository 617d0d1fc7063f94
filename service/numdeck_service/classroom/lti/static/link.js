// Has the teacher's choices signed, and takes them to the platform. A refusal leaves the form as it is.

const choices = document.getElementById("choices");
const answer = document.getElementById("answer");
const problem = document.getElementById("problem");
const button = choices.querySelector("button.primary");
const UNREACHABLE = "numdeck could not be reached. Try again.";

async function sign() {
  const body = new URLSearchParams(new FormData(choices));
  const response = await fetch(choices.action, { method: "POST", body });
  const text = await response.text();
  if (response.ok) return { link: text };
  const refusal = new DOMParser().parseFromString(text, "text/html").querySelector("main");
  const parts = [...refusal.querySelectorAll("h1, p")].map((part) => part.textContent);
  return { refusal: parts.join(". ") };
}

choices.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = problem.hidden = true;
  const { link, refusal } = await sign().catch(() => ({ refusal: UNREACHABLE }));
  if (link) {
    answer.elements.JWT.value = link;
    answer.submit();
  } else {
    problem.textContent = refusal;
    button.disabled = problem.hidden = false;
    button.focus();
  }
});
