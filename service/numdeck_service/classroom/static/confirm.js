// Asks before a move that cannot be taken back. It asks in the page: a frame may block confirm().

const dialog = document.getElementById("question");
const [goBack, goOn] = dialog.querySelectorAll("button");

/** Do the action if the player says to go on. */
export function ask(text, action) {
  dialog.querySelector("p").textContent = text;
  goOn.onclick = () => {
    dropQuestion();
    action();
  };
  dialog.showModal();
}

/** `question()` gives the text to ask when this submit button is pressed, or "" to go on at once. */
export function askFirst(button, question) {
  button.addEventListener("click", (event) => {
    const text = question();
    if (!text || button.form.matches("[aria-busy], .time-up")) return;
    event.preventDefault();
    ask(text, () => button.form.requestSubmit(button));
  });
}

/** Close any question without its move, as when time runs out. */
export function dropQuestion() {
  dialog.close();
}

goBack.addEventListener("click", dropQuestion);
