// Asks before a move that cannot be taken back. It asks in the page: a frame may block confirm().

const dialog = document.getElementById("question");
const [goBack, goOn] = dialog.querySelectorAll("button");

/** `question()` gives the text to ask when this submit button is pressed, or "" to go on at once. */
export function askFirst(button, question) {
  button.addEventListener("click", (event) => {
    const text = question();
    if (!text || button.form.matches("[aria-busy], .time-up")) return;
    event.preventDefault();
    dialog.querySelector("p").textContent = text;
    goOn.onclick = () => {
      dropQuestion();
      button.form.requestSubmit(button);
    };
    dialog.showModal();
  });
}

/** Close any question without its move, as when time runs out. */
export function dropQuestion() {
  dialog.close();
}

goBack.addEventListener("click", dropQuestion);
