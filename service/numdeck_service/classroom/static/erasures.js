// What the fields held before they were erased or rewritten, until the server has been told.
// It may be the best that was complete when time runs out, and may have lasted only a moment.

const MOST_UNSENT = 20;

export class Erasures {
  /** Each is a field's name and its text. */
  unsent = [];
  #latest = new Map();

  note(name, before = "", after) {
    const isPartOfLatest = this.#latest.get(name)?.startsWith(before);
    if (after.startsWith(before) || isPartOfLatest) return;
    this.#latest.set(name, before);
    this.unsent = [...this.unsent, [name, before]].slice(-MOST_UNSENT);
  }

  noteSent(sent) {
    this.unsent = this.unsent.filter((each) => !sent.includes(each));
  }

  clear() {
    this.unsent = [];
    this.#latest.clear();
  }
}
