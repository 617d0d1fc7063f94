// Writing an answer by tapping: the cards, the signs, and the results of earlier lines.

import { form } from "../moves.js";
import { faultOf, withMinusSign } from "./steps.js";
import { endsInResult, lastResult, readWorking } from "./working.js";

const LAST_NUMBER_OR_SIGN = /\n$|(\d+|\S)? *$/u;

/** Write what a key stands for, at the caret. */
export function pressKey(box, { dataset: key }) {
  const { selectionStart: start, selectionEnd: end } = box;
  const before = box.value.slice(0, start);
  const from = "erase" in key && start === end ? before.search(LAST_NUMBER_OR_SIGN) : start;
  box.setRangeText(textOf(key, before), from, end, "end");
  if (box.selectionEnd === box.value.length) box.scrollTop = box.scrollHeight;
}

export function dimSpentCards(dock, working) {
  const { spent } = readWorking(working);
  for (const card of dock.querySelectorAll("[data-number]")) {
    const at = spent.indexOf(card.dataset.write);
    card.classList.toggle("spent", at >= 0);
    if (at >= 0) spent.splice(at, 1);
  }
}

/** Put a key in `row` for each result that the next line could use. */
export function offerResults(row, working) {
  const { results } = readWorking(working);
  const keys = results.filter(isLegal).slice(-row.dataset.most).map((result) => {
    const key = document.createElement("button");
    key.type = "button";
    key.textContent = key.dataset.result = withMinusSign(result);
    return key;
  });
  row.replaceChildren(...keys);
  row.hidden = !keys.length;
}

/** On a touch screen the cards are the keyboard, until the player asks for the usual one. */
export function setUpKeyboardToggle(toggle, boxes, currentBox) {
  function useKeyboard(wanted) {
    toggle.ariaPressed = String(wanted);
    for (const box of boxes) box.inputMode = wanted ? "text" : "none";
  }
  toggle.hidden = false;
  toggle.addEventListener("click", () => {
    useKeyboard(toggle.ariaPressed === "false");
    currentBox().blur();
    currentBox().focus();
  });
  useKeyboard(false);
}

function textOf(key, before) {
  if ("erase" in key) return "";
  if ("newLine" in key) return "\n";
  // There are no digit keys, so this one writes the result too.
  if ("equals" in key) {
    const result = lastResult(before);
    return endsInResult(before) ? "" : `=${isLegal(result) ? withMinusSign(result) : ""}`;
  }

  const text = key.result ?? key.write;
  const isOperand = "number" in key || "result" in key || text === "(";
  if (isOperand && endsInResult(before)) return `\n${text}`;
  if ("result" in key && /\D/.test(text) && !/(^|\n) *$/.test(before)) return `(${text})`;
  // A space keeps two tapped numbers from running together as one.
  return /\d$/.test(before) && /^\d/.test(text) ? ` ${text}` : text;
}

function isLegal(result) {
  return !faultOf(result, JSON.parse(form.querySelector(".dock").dataset.refused));
}
