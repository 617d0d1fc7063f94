// A player's work, kept in the browser because the server keeps nothing.
//
// The history entry carries it through a reload, and works wherever scripts do. When an LMS's own
// page is reloaded, the frame is launched anew with an empty history, so a copy goes into storage
// too, or, where storage is denied or full, into a cookie. Of all the copies, the newest counts.

import { DraftCookies } from "./draft_cookies.js";
import { DraftStorage } from "./draft_storage.js";

const HISTORY_RETRY_MS = 1000;

export class Draft {
  ticket;
  key = "";
  progress = "";
  typed = {};
  /** The field, the caret and the scroll, within the present stage. */
  place = null;
  /** Whether it has been handed in, and no grade is waiting. Such a draft may be dropped. */
  isFinished = false;
  /** When the player last did something; 0 if they have only looked. */
  changedAt = 0;

  #storage;
  #cookies = new DraftCookies();
  #fragment = location.hash;
  #retry;

  /** `storage` is "sessionStorage" or "localStorage". */
  constructor(ticket, storage) {
    const { seenAt, ...earlier } = history.state ?? {};
    Object.assign(this, earlier.ticket === ticket ? earlier : { ticket });
    this.#storage = new DraftStorage(storage);
  }

  /** Whether the work has gone on in another tab, or in another entry of this tab's history. */
  get isBehind() {
    return this.#newest().changedAt > this.changedAt;
  }

  /** Whether a new launch would find the work, if there is any. */
  get isKept() {
    return !this.changedAt || Boolean(this.#storage.find(this.key) ?? this.#cookies.find(this.key));
  }

  takeUpNewest() {
    Object.assign(this, this.#newest());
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
    if (!this.changedAt || this.isBehind) return;
    const { ticket, ...copy } = this; // the ticket would let a stranger hand in
    if (!this.#storage.save(copy)) this.#cookies.save(copy);
  }

  #newest() {
    // The first wins a tie: storage takes every save, and a cookie may hold only a part.
    const copies = [this.#storage.find(this.key), this, this.#cookies.find(this.key)];
    const [newest = this] = copies
      .filter((copy) => copy && (copy !== this || this.progress))
      .sort((one, other) => (other.changedAt ?? 0) - (one.changedAt ?? 0));
    return newest;
  }
}
