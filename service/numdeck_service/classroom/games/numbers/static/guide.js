// Hints for tapping. Each lights up one button at a time, so that a child need not read it.

import { hideError, showError } from "../errors.js";
import { send } from "../moves.js";

export class Guide {
  #mat;
  /** The buttons of the move that was last hinted at, in order. */
  #buttons = [];
  /** The count of moves that the last hint said to go back to. */
  #undoTo = Infinity;

  constructor(mat) {
    this.#mat = mat;
  }

  /** Gives the hint for the target of this index, or nothing if it fails or is on its way. */
  async fetch(index) {
    const button = this.#mat.hint;
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      const hint = await send("next-move", { index });
      hideError();
      return hint;
    } catch (error) {
      showError(error, { retry: () => button.click() });
    } finally {
      button.ariaBusy = null;
    }
  }

  follow({ undo, move, card }, position) {
    const { cards } = this.#mat;
    this.#undoTo = undo ? position.moves.length - undo : Infinity;
    this.#buttons = [cards[position.places.indexOf(card)]];
    if (!move) return;
    const [left, sign, right] = move;
    const [from, to] = position.placesOf(left, right);
    this.#buttons = [cards[from], this.#mat.signButton(sign), cards[to]];
  }

  /** A hint to undo lasts until that has been done. */
  forgetMove() {
    this.#buttons = [];
  }

  forget() {
    this.forgetMove();
    this.#undoTo = Infinity;
  }

  /** The button to press after the `place` and the `sign` that have been chosen, if any. */
  next(position, { place, sign }) {
    const mat = this.#mat;
    if (position.moves.length > this.#undoTo) return mat.undo;
    const taken = [mat.cards[place], mat.signButton(sign)].filter(Boolean);
    return taken.every((button, at) => button === this.#buttons[at]) && this.#buttons[taken.length];
  }
}
