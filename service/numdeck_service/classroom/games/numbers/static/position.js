// The cards for one target, and the moves that have been made with them.

import { resultOf } from "./steps.js";

export class Position {
  /** Each has the places that it took `from` and put its result `to`, and its step. */
  moves = [];
  /** Whether the player has pointed out the target, which may have been among the dealt cards. */
  isMade;
  /** Whether typed working goes on past the moves. */
  isCut;
  /** What stopping here scores, in the server's words, if that is anything. */
  nearMiss = "";
  /** The dealt numbers that score by themselves. */
  nearCards;
  /** The one of those that the player has tapped, which is the answer until there is a move. */
  claimed = "";
  #dealt;

  constructor(dealt, { target, steps, isMade, isCut, nearCards }) {
    this.#dealt = dealt;
    this.target = target;
    for (const [left, sign, right] of steps) {
      const [from, to] = this.placesOf(left, right);
      if (from < 0 || to < 0) break;
      this.play(from, sign, to);
    }
    Object.assign(this, { isMade, isCut, nearCards });
  }

  /** The number at each place, or null where a card has gone. */
  get places() {
    const places = [...this.#dealt];
    for (const { from, to, result } of this.moves) [places[from], places[to]] = [null, result];
    return places;
  }

  get hasOneCard() {
    return this.moves.length === this.#dealt.length - 1;
  }

  /** Two different places that hold these numbers. One that is not on the table is at -1. */
  placesOf(left, right) {
    const { places } = this;
    const from = places.indexOf(left);
    return [from, places.findIndex((number, at) => number === right && at !== from)];
  }

  /** The move that two places and a sign would make. */
  moveOf(from, sign, to) {
    const { [from]: left, [to]: right } = this.places;
    return { from, to, left, sign, right, result: resultOf(left, sign, right) };
  }

  play(from, sign, to) {
    this.moves.push(this.moveOf(from, sign, to));
  }

  /** Keep only the first moves. */
  goBackTo(count) {
    this.moves.length = Math.max(0, count);
  }
}
