// The notice that a move failed, with the ways on from there.

import { Refusal } from "./table.js";

const notice = document.getElementById("trouble");
const [retry, restart, dismiss] = notice.querySelectorAll("button");
let cameFrom;

/** `ways.retry` is offered if the fault may pass, and `ways.restart` if it will not. */
export function report(refusal, ways = {}) {
  if (!(refusal instanceof Refusal)) throw refusal;
  notice.hidden = false;
  notice.querySelector("p").textContent = `${refusal.title}. ${refusal.message}`;
  offer(retry, refusal.mayPass && ways.retry);
  offer(restart, !refusal.mayPass && ways.restart);
  offer(dismiss, ways.dismiss ?? (() => {}));
  // A failure in the background must not take the caret from someone who is typing.
  if (ways.takeFocus) {
    if (!notice.contains(document.activeElement)) cameFrom = document.activeElement;
    notice.querySelector("button:not([hidden])")?.focus();
  }
}

export function clearTrouble() {
  const hadFocus = notice.contains(document.activeElement);
  notice.hidden = true;
  if (hadFocus) cameFrom?.focus();
}

function offer(button, action) {
  button.hidden = !action;
  button.onclick = () => {
    clearTrouble();
    action();
  };
}
