// A player's work, kept in the browser because the server keeps nothing.
//
// The history entry carries it through a reload, and works wherever scripts do. When an LMS's own
// page is reloaded, the frame is launched anew with an empty history, so a copy goes into storage
// too, or, where storage is denied or full, into a cookie. Of all the copies, the newest counts.

import { DraftCookies, unpack } from "./draft_cookies.js";
import { DraftStorage } from "./draft_storage.js";

const HISTORY_RETRY_MS = 1000;
const COOKIE_DAYS = { sessionStorage: 1, localStorage: 14 };

export class Draft {
  ticket;
  key = "";
  progress = "";
  typed = {};
  /** How many rounds came before the one that `typed` is of. */
  earlierRounds = 0;
  /** The rounds whose cards have been turned over, in this attempt or an earlier one. */
  played = [];
  /** The field, the caret and the scroll, within the present stage. */
  place = null;
  /** Whether it has been handed in, and no grade is waiting. Such a draft may be dropped. */
  isFinished = false;
  /** Whether the player has pressed Finish since their last launch, on any page. */
  isLeft = false;
  /** Whether a graded page has shown the solutions. This outlasts the progress, which expires. */
  sawSolutions = false;
  /** When the player last did something; 0 if they have only looked. */
  changedAt = 0;

  #storage;
  #cookies;
  #saving = Promise.resolve();
  #fragment = location.hash;
  #retry;

  /** `storage` is "sessionStorage" or "localStorage". */
  constructor(ticket, storage) {
    const { seenAt, ...earlier } = history.state ?? {};
    Object.assign(this, earlier.ticket === ticket ? earlier : { ticket });
    this.#storage = new DraftStorage(storage);
    this.#cookies = new DraftCookies(COOKIE_DAYS[storage]);
    this.isLeft = Boolean(newestOf(this.#stored())?.isLeft); // a discarded tab has heard nothing
  }

  /** Whether the work has gone on in another tab, or in another entry of this tab's history. */
  get isBehind() {
    return this.#newest().changedAt > this.changedAt;
  }

  /** Whether a new launch is known to find all the work, if there is any. */
  async isKept() {
    await this.#saving;
    return Boolean(this.key) && (newestOf(this.#stored())?.changedAt ?? 0) >= this.changedAt;
  }

  async takeUpNewest() {
    const { packed, isLeft, sawSolutions, ...newest } = this.#newest();
    Object.assign(this, { typed: newest.typed ?? (await unpack(packed)) }, newest);
    this.noteSolutions();
  }

  /** Note that the solutions have been shown, if they are now or any copy says that they were. */
  noteSolutions(areShown = false) {
    this.sawSolutions ||= areShown || this.#stored().some((copy) => copy?.sawSolutions);
  }

  /** Save something that the player did. If the work has gone on elsewhere, show that instead. */
  saveChange() {
    if (this.isBehind) return location.reload();
    this.changedAt = Math.max(Date.now(), this.changedAt + 1);
    this.save();
  }

  /** Save what makes this copy no newer than another, such as the place. */
  save() {
    this.saveInHistory();
    this.saveCopy();
  }

  saveInHistory() {
    clearTimeout(this.#retry);
    if (location.hash && location.hash !== this.#fragment) return; // another ticket is about to open
    const state = this.ticket ? { ...this, seenAt: Date.now() } : null;
    try {
      history.replaceState(state, "", location.pathname + location.search);
    } catch {
      // Safari refuses more than 100 changes in a short while.
      this.#retry = setTimeout(() => this.saveInHistory(), HISTORY_RETRY_MS);
    }
  }

  /** Save outside the history, which a page that is being left must not touch. */
  saveCopy() {
    this.noteSolutions();
    const hasNews = this.changedAt || this.sawSolutions || this.isLeft || newestOf(this.#stored());
    if (!this.key || !hasNews || this.isBehind) return;
    const { ticket, ...copy } = this; // the ticket would let a stranger hand in
    if (!this.#storage.save(copy)) this.#saving = this.#saving.then(() => this.#cookies.save(copy));
  }

  #stored() {
    return [this.#storage.find(this.key), this.#cookies.find(this.key)];
  }

  #newest() {
    // Storage wins a tie, since it takes every save. A cookie loses one: it may hold only a part.
    const [inStorage, inCookie] = this.#stored();
    return newestOf([inStorage, this.progress && this, inCookie]) ?? this;
  }
}

function newestOf(copies) {
  const byAge = (one, other) => (other.changedAt ?? 0) - (one.changedAt ?? 0);
  return copies.filter(Boolean).sort(byAge)[0];
}
