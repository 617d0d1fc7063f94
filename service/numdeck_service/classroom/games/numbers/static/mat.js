// Draws the tapping stage: the cards, the signs, the line above them and the working.

import { listed, word } from "../messages.js";
import { announce } from "../moves.js";
import { withMinusSign } from "./steps.js";

const BLANK = "▢";

export class Mat {
  constructor(stage) {
    const all = (selector) => [...stage.querySelectorAll(selector)];
    this.stage = stage;
    this.cards = all("[data-number]");
    this.signs = all("[data-sign]");
    this.targets = all(".target-picker button");
    this.undo = stage.querySelector("[data-undo]");
    this.restart = stage.querySelector("[data-restart]");
    this.hint = stage.querySelector("[data-hint]");
    this.handIn = stage.querySelector("[value=hand-in]");
  }

  signButton(sign) {
    return this.signs.find((button) => button.dataset.sign === sign);
  }

  /** A move, or the start of one, in the page's notation: "8 ÷ (1/3)". */
  calculation({ left, sign, right }) {
    const operand = (number) => (/\D/.test(number) ? `(${withMinusSign(number)})` : number);
    const shownSign = sign ? this.signButton(sign).textContent : "";
    return `${operand(left)} ${shownSign} ${right ? operand(right) : sign ? BLANK : ""}`.trim();
  }

  /** The lines of working, as they are shown and handed in. */
  lines({ moves }) {
    return moves.map((move) => `${this.calculation(move)} = ${withMinusSign(move.result)}`);
  }

  /** Show a position, with the `place` and the `sign` that have been chosen. */
  show(position, { place, sign }) {
    const { places, moves, isMade, target } = position;
    this.cards.forEach((card, at) => {
      const number = withMinusSign(places[at] ?? "");
      card.firstElementChild.textContent = number;
      card.style.setProperty("--digits", number.length || 1);
      card.disabled = !number;
      card.ariaHidden = number ? null : "true";
      card.ariaPressed = String(at === place && !isMade);
      card.classList.toggle("result", moves.some(({ to }) => to === at));
      card.classList.toggle("made", isMade && at === places.indexOf(target));
    });
    for (const button of this.signs) button.ariaPressed = String(button.dataset.sign === sign);
    // A disabled button would drop the keyboard's focus.
    this.undo.ariaDisabled = String(isMade || !(moves.length || sign));
    this.restart.ariaDisabled = String(isMade || !moves.length);
    this.stage.classList.toggle("is-made", isMade);
    this.stage.querySelector(".lines").replaceChildren(...this.lines(position).map(asItem));
    this.showNearMiss(position);
  }

  showNearMiss({ nearMiss, isMade }) {
    const line = this.stage.querySelector(".near-miss");
    const text = isMade ? "" : nearMiss;
    if (line.textContent !== text) line.textContent = text; // or it would be read out again
  }

  showTargets(positions, current) {
    this.targets.forEach((button, at) => {
      button.ariaPressed = String(positions[at] === current);
      button.classList.toggle("made", positions[at].isMade);
    });
    document.getElementById("current-target").textContent = current.target;
    if (!this.targets.length) return;
    const made = positions.filter(({ isMade }) => isMade);
    this.stage.querySelector(".tally b").textContent = made.length;
    this.targets[positions.indexOf(current)].scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** Put a line above the cards. `tone` is "sum", "wrong", "hint", "won" or "how". */
  write(text, tone) {
    const line = this.stage.querySelector(".says");
    line.textContent = text;
    line.dataset.tone = tone;
  }

  /** The same, for a screen reader too. */
  say(text, tone) {
    this.write(text, tone);
    announce(text);
  }

  focusFirstCard() {
    this.cards.find((card) => !card.disabled).focus();
  }

  announceCards({ places }) {
    const cards = listed(places.filter(Boolean).map(withMinusSign));
    announce(word("script.tap.cards", { cards }));
  }

  /** Light up the one button that should be pressed next, if any. */
  pointOut(hinted) {
    for (const button of [...this.cards, ...this.signs, this.undo, this.restart]) {
      button.classList.toggle("hinted", button === hinted);
    }
  }
}

function asItem(text) {
  return Object.assign(document.createElement("li"), { textContent: text });
}
