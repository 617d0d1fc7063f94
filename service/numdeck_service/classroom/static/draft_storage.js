// Drafts in the browser's storage, which may be full, or denied to a cross-site frame.

const PREFIX = "numdeck:";

export class DraftStorage {
  #name;

  /** Takes the storage's name, since even reading it from `window` may throw. */
  constructor(name) {
    this.#name = name;
  }

  find(key) {
    try {
      return JSON.parse(window[this.#name].getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  /** Whether the draft was saved. Only finished drafts make room for it, the oldest first. */
  save(draft) {
    if (this.#write(draft)) return true;
    const others = this.#finished().filter(({ key }) => key !== draft.key);
    return others.some(({ key }) => {
      window[this.#name].removeItem(PREFIX + key);
      return this.#write(draft);
    });
  }

  #write(draft) {
    try {
      window[this.#name].setItem(PREFIX + draft.key, JSON.stringify(draft));
      return true;
    } catch {
      return false;
    }
  }

  #finished() {
    try {
      return Object.keys(window[this.#name])
        .filter((name) => name.startsWith(PREFIX))
        .map((name) => this.find(name.slice(PREFIX.length)))
        .filter((draft) => draft?.isFinished)
        .sort((one, other) => one.changedAt - other.changedAt);
    } catch {
      return [];
    }
  }
}
