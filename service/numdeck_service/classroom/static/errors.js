// The notice that a move failed, with buttons to retry, restart or close it.

import { word } from "./messages.js";
import { MoveError } from "./requests.js";

const notice = document.getElementById("trouble");
const [retry, restart, dismiss] = notice.querySelectorAll("button");
let cameFrom;

/** `actions.retry` is offered if the error is transient, and `actions.restart` if it is not. */
export function showError(error, actions = {}) {
  if (error.name === "AbortError") return; // a later move took its place
  if (!(error instanceof MoveError)) throw error;
  notice.hidden = false;
  const { title, message } = error;
  notice.querySelector("p").textContent = word("script.error", { title, message });
  offer(retry, error.isTransient && actions.retry);
  offer(restart, !error.isTransient && actions.restart);
  offer(dismiss, actions.dismiss ?? (() => {}));
  // A failure in the background must not take the caret from someone who is typing.
  if (actions.takeFocus) {
    if (!notice.contains(document.activeElement)) cameFrom = document.activeElement;
    notice.querySelector("button:not([hidden])")?.focus();
  }
}

export function hideError() {
  const hadFocus = notice.contains(document.activeElement);
  notice.hidden = true;
  if (hadFocus) cameFrom?.focus();
}

function offer(button, action) {
  button.hidden = !action;
  button.onclick = () => {
    hideError();
    action();
  };
}
