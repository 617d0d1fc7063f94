// Unfinished work, kept in the browser because the server keeps nothing.
//
// The history entry carries it through a reload, and works wherever scripts do. When an LMS's own
// page is reloaded, the frame is launched anew with an empty history, so a copy goes into storage
// too, or, where a cross-site frame is denied storage, into a partitioned cookie.

const COOKIE = "numdeck_draft_";
const COOKIE_BYTES = 3900;
const ALL_COOKIES_BYTES = 6000; // proxies refuse a header of 8 KB
const COOKIE_SECONDS = 24 * 60 * 60;
const HISTORY_RETRY_MS = 1000;

export class Drafts {
  #storage;
  #retry;
  #earlier = []; // this page's progress so far, each longer than the one before

  /** `storage` is "sessionStorage" or "localStorage": even naming one on `window` may throw. */
  constructor(storage) {
    this.#storage = storage;
  }

  save(draft) {
    this.#saveInHistory(draft);
    if (!draft.key) return;
    const { key, progress, typed } = draft; // never the ticket, which would let a stranger hand in
    try {
      window[this.#storage].setItem(`numdeck:${key}`, JSON.stringify({ key, progress, typed }));
    } catch {
      // What is typed matters most. Older progress is shorter, and still holds the clock.
      this.#earlier = [...this.#earlier.filter((old) => old.length < progress.length), progress];
      ["", ...this.#earlier].reverse().some((old) => saveInCookie({ key, progress: old, typed }));
    }
  }

  /** The copy that an earlier launch left under this key, if any. */
  find(key) {
    const stored = attempt(() => JSON.parse(window[this.#storage].getItem(`numdeck:${key}`)));
    return [stored, attempt(() => readCookie(key))].find((draft) => draft?.key === key);
  }

  #saveInHistory(draft) {
    clearTimeout(this.#retry);
    try {
      history.replaceState(draft, "", location.pathname + location.search);
    } catch {
      // Safari refuses more than 100 changes in a short while.
      this.#retry = setTimeout(() => this.#saveInHistory(draft), HISTORY_RETRY_MS);
    }
  }
}

function saveInCookie(draft) {
  const value = btoa(String.fromCharCode(...utf8(draft).subarray(0, COOKIE_BYTES)));
  if (value.length > COOKIE_BYTES) return false;
  attempt(() => {
    setCookie(`${COOKIE}${draft.key}`, value, COOKIE_SECONDS);
    // Browsers list the oldest first, and those make room.
    const others = draftCookies().filter(([name]) => name !== `${COOKIE}${draft.key}`);
    while (others.length && value.length + others.flat().join("").length > ALL_COOKIES_BYTES) {
      setCookie(others.shift()[0], "", 0);
    }
  });
  return true;
}

function setCookie(name, value, seconds) {
  const scope = `Path=${location.pathname}; Max-Age=${seconds}`;
  document.cookie = `${name}=${value}; ${scope}; Secure; SameSite=None; Partitioned`;
}

function draftCookies() {
  const found = document.cookie.matchAll(`(?:^|; )(${COOKIE}[^=]*)=([^;]*)`);
  return [...found].map(([, name, value]) => [name, value]);
}

function readCookie(key) {
  const [, value] = draftCookies().find(([name]) => name === `${COOKIE}${key}`);
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(value), (c) => c.charCodeAt(0))));
}

function utf8(value) {
  return new TextEncoder().encode(JSON.stringify(value));
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
