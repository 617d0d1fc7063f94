// Play by tapping: a card, a sign and a card. A move waits for no reply.

import { askFirst } from "../confirm.js";
import { word } from "../messages.js";
import { announce, form, isStageEnding, saveField } from "../moves.js";
import { save } from "../saving.js";
import { Guide } from "./guide.js";
import { Mat } from "./mat.js";
import { merge, shake, throwConfetti } from "./motion.js";
import { watchNearMisses } from "./near_misses.js";
import { Position } from "./position.js";
import { faultOf } from "./steps.js";

const CELEBRATION_MS = 1600;
const SIGN_OF_KEY = { "+": "+", "-": "-", "*": "*", x: "*", "/": "/", ":": "/" };
const REFUSALS = {
  undefined: () => word("script.tap.by_zero"),
  fraction: (move) => word("script.tap.fraction", { move }),
  negative: (move) => word("script.tap.negative", { move }),
  zero: (move) => word("script.tap.zero", { move }),
};
let tapping;

export function setUpTapping(stage) {
  tapping = new Tapping(stage);
}

class Tapping {
  #mat;
  #guide;
  #rules;
  #positions;
  #position;
  /** The `place` of the first card, and then the `sign`. */
  #chosen = {};
  #indexField = form.elements["target-index"];
  #askForNearMisses;

  constructor(stage) {
    const mat = (this.#mat = new Mat(stage));
    const { workings, refused, useAll, nearMisses } = stage.dataset;
    const dealt = mat.cards.map((card) => card.textContent);
    this.#guide = new Guide(mat);
    this.#rules = { refused: JSON.parse(refused), useAll: useAll !== undefined };
    this.#positions = JSON.parse(workings).map((working) => new Position(dealt, working));
    const show = () => mat.showNearMiss(this.#position);
    if (nearMisses !== undefined) this.#askForNearMisses = watchNearMisses(this.#positions, show);

    const onTap = (button, action) => button?.addEventListener("click", () => this.#act(action));
    mat.cards.forEach((card, at) => onTap(card, () => this.#tapCard(at)));
    for (const sign of mat.signs) onTap(sign, () => this.#tapSign(sign.dataset.sign));
    onTap(mat.undo, () => this.#undo());
    onTap(mat.restart, () => this.#goBackTo(0));
    onTap(mat.hint, () => this.#askForHint());
    mat.targets.forEach((button, at) => button.addEventListener("click", () => this.#turnTo(at)));
    askFirst(mat.handIn, () => this.#questionAboutUnmade());

    this.#turnTo(this.#indexField.value in this.#positions ? Number(this.#indexField.value) : 0);
    if (this.#position.isMade) this.#goOnSoon();
    if (this.#positions.some((each) => this.#fieldOf(each).value)) this.#askForNearMisses?.();
  }

  pressKey(event) {
    const sign = SIGN_OF_KEY[event.key];
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!this.#mat.stage.isConnected || !isPlain || event.target.closest("input, dialog")) return;
    if (this.#mat.signButton(sign)) this.#act(() => this.#tapSign(sign));
    else if (event.key === "Backspace") this.#act(() => this.#undo());
    else if (event.key === "Escape") this.#act(() => this.#choose({}));
    else return;
    event.preventDefault(); // in Firefox, / opens a search
  }

  #act(action) {
    if (!this.#position.isMade && !isStageEnding()) action();
  }

  #turnTo(index) {
    const position = (this.#position = this.#positions[index]);
    if (Number(this.#indexField.value) !== index) saveField(this.#indexField, String(index));
    this.#guide.forget();
    this.#mat.showTargets(this.#positions, position);
    this.#choose({});
    if (position.isMade) this.#mat.say(word("script.tap.made", { target: position.target }), "won");
    else if (position.isCut) this.#mat.say(word("script.tap.cut"), "hint");
  }

  #choose(chosen) {
    const { place, sign } = (this.#chosen = chosen);
    const [mat, position] = [this.#mat, this.#position];
    mat.show(position, chosen);
    const isStuck = position.hasOneCard && !position.isMade && !this.#askForNearMisses;
    mat.pointOut(this.#guide.next(position, chosen) || (isStuck && mat.restart));
    if (place === undefined) mat.write(word("script.tap.how"), "how");
    else mat.write(mat.calculation({ left: position.places[place], sign }), "sum");
    if (sign) announce(mat.signButton(sign).ariaLabel); // a typed sign never has the focus
  }

  #tapCard(at) {
    const { place, sign } = this.#chosen;
    // A second tap keeps a card chosen: a child taps a result first, although it is chosen already.
    if (sign && at !== place) return this.#play(place, sign, at);
    this.#choose({ place: at });
    const position = this.#position;
    if (this.#isGoal(at)) return this.#win(at);
    if (position.moves.length || !position.nearCards.includes(position.places[at])) return;
    position.claimed = position.places[at];
    this.#keep();
  }

  #tapSign(sign) {
    const { place } = this.#chosen;
    if (this.#position.hasOneCard) return this.#mat.say(word("script.tap.one_card"), "hint");
    if (place !== undefined) return this.#choose({ place, sign });
    this.#mat.say(word("script.tap.card_first"), "hint");
    shake(...this.#mat.cards);
  }

  #play(from, sign, to) {
    const [mat, position] = [this.#mat, this.#position];
    const move = position.moveOf(from, sign, to);
    const fault = faultOf(move.result, this.#rules.refused);
    if (fault) {
      this.#choose({});
      mat.say(REFUSALS[fault](mat.calculation(move)), "wrong");
      return shake(mat.cards[from], mat.cards[to]);
    }
    merge(mat.cards[from], mat.cards[to]);
    position.play(from, sign, to);
    this.#guide.forget();
    if (this.#isGoal(to)) return this.#win(to);
    this.#keep();
    this.#choose({ place: to });
    const isEarly = move.result === position.target;
    if (isEarly) mat.say(word("script.tap.use_all", { target: position.target }), "hint");
    else mat.say(mat.lines(position).at(-1), "sum");
  }

  #isGoal(at) {
    const { places, target, hasOneCard } = this.#position;
    return places[at] === target && (hasOneCard || !this.#rules.useAll);
  }

  #win(at) {
    const position = this.#position;
    position.isMade = true;
    this.#keep();
    save();
    this.#turnTo(this.#positions.indexOf(position));
    throwConfetti(this.#mat.cards[at]);
    this.#goOnSoon();
  }

  /** After the celebration, turn to the next target that is unmade, or else hand in. */
  #goOnSoon() {
    const made = this.#position;
    setTimeout(() => {
      if (!this.#mat.stage.isConnected) return;
      const unmade = [...this.#positions.keys()].filter((at) => !this.#positions[at].isMade);
      if (!unmade.length) return form.requestSubmit(this.#mat.handIn);
      if (this.#position !== made) return;
      this.#turnTo(unmade.find((at) => at > this.#positions.indexOf(made)) ?? unmade[0]);
      if (document.activeElement.matches("body, :disabled")) this.#mat.focusFirstCard();
      this.#mat.say(word("script.tap.next", { target: this.#position.target }), "hint");
    }, CELEBRATION_MS);
  }

  #undo() {
    const { place, sign } = this.#chosen;
    if (sign) this.#choose({ place });
    else this.#goBackTo(this.#position.moves.length - 1);
  }

  #goBackTo(count) {
    const [mat, position] = [this.#mat, this.#position];
    const hadMoves = position.moves.length > 0;
    position.goBackTo(count);
    this.#guide.forgetMove();
    if (hadMoves) this.#keep();
    this.#choose({});
    if (hadMoves) mat.announceCards(position);
  }

  /** Write the moves into the answer. */
  #keep() {
    const position = this.#position;
    const lines = this.#mat.lines(position);
    const { isMade, moves, target } = position;
    if (isMade && moves.at(-1)?.result !== target) lines.push(target); // it was one of the cards
    if (!lines.length) lines.push(position.claimed);
    Object.assign(position, { isCut: false, nearMiss: "" });
    saveField(this.#fieldOf(position), lines.join("\n"));
    if (!isMade) this.#askForNearMisses?.();
  }

  #fieldOf(position) {
    return form.elements[`answer-${this.#positions.indexOf(position)}`];
  }

  async #askForHint() {
    const [mat, position] = [this.#mat, this.#position];
    const field = this.#fieldOf(position);
    const [working, chosen] = [field.value, this.#chosen];
    const reply = await this.#guide.fetch(this.#positions.indexOf(position));
    if (!reply || position !== this.#position || working !== field.value) return;
    this.#guide.follow(reply, position);
    this.#choose(chosen === this.#chosen ? {} : this.#chosen); // taps since the asking stay
    mat.say(reply.hint, "hint");
  }

  #questionAboutUnmade() {
    const total = this.#positions.length;
    const unmade = this.#positions.filter(({ isMade, nearMiss }) => !isMade && !nearMiss).length;
    if (unmade && total > 1) return word("script.tap.some_unmade", { unmade, total });
    return unmade ? word("script.tap.unmade") : "";
  }
}

addEventListener("keydown", (event) => tapping?.pressKey(event));
