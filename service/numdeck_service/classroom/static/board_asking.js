// The questions that the scoreboard asks before anything is lost.

export const isAsking = () => Boolean(document.querySelector(".asking[open]"));

/** Gives the value of the button that was pressed, or "" for none. */
export function ask(id, text) {
  const question = document.getElementById(id);
  question.querySelector("p").textContent = text;
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => (question.onclose = () => resolve(question.returnValue)));
}
