// Drafts in partitioned cookies, which a cross-site frame may have where it has no storage.

const PREFIX = "numdeck_draft_";
const COOKIE_BYTES = 3900;
const ALL_COOKIES_BYTES = 6000; // proxies refuse a header of 8 KB
const COOKIE_SECONDS = 24 * 60 * 60;

export class DraftCookies {
  #earlier = []; // this page's progress so far, each longer than the one before

  find(key) {
    return draftCookies().find(({ draft }) => draft.key === key)?.draft;
  }

  /** Finished drafts make room first, and unfinished ones only for another that is unfinished. */
  save(draft) {
    const value = this.#versions(draft)
      .map(encode)
      .find((each) => each.length <= COOKIE_BYTES);
    const others = draftCookies().filter((cookie) => cookie.draft.key !== draft.key);
    const unfinished = others.filter((cookie) => !cookie.draft.isFinished);
    const fitsBeside = (cookies) =>
      cookies.reduce((bytes, cookie) => bytes + cookie.bytes, value.length) <= ALL_COOKIES_BYTES;

    if (draft.isFinished && !(value && fitsBeside(unfinished))) return setCookie(draft.key, "", 0);
    if (!value) return;
    setCookie(draft.key, value, COOKIE_SECONDS);
    others.sort((one, other) => firstToGo(one.draft, other.draft));
    while (!fitsBeside(others)) setCookie(others.shift().draft.key, "", 0);
  }

  /** What a cookie might hold of a draft, the most first. */
  #versions(draft) {
    if (draft.isFinished) return [{ ...draft, typed: {} }]; // its progress has the answers
    // What is typed matters most. Older progress is shorter, and still holds the clock.
    const shorter = this.#earlier.filter((old) => old.length < draft.progress.length);
    this.#earlier = [...shorter, draft.progress];
    return ["", ...this.#earlier].reverse().map((progress) => ({ ...draft, progress }));
  }
}

function firstToGo(one, other) {
  return other.isFinished - one.isFinished || one.changedAt - other.changedAt;
}

function setCookie(key, value, seconds) {
  const scope = `Path=${location.pathname}; Max-Age=${seconds}`;
  try {
    document.cookie = `${PREFIX}${key}=${value}; ${scope}; Secure; SameSite=None; Partitioned`;
  } catch {
    // Cookies are denied too, which leaves the history entry.
  }
}

function draftCookies() {
  try {
    const found = document.cookie.matchAll(`(?:^|; )${PREFIX}([^=]*)=([^;]*)`);
    return [...found].map(([cookie, key, value]) => ({
      bytes: cookie.length,
      draft: { isFinished: false, changedAt: 0, ...decode(value), key },
    }));
  } catch {
    return [];
  }
}

function encode(draft) {
  const bytes = new TextEncoder().encode(JSON.stringify(draft));
  return btoa(String.fromCharCode(...bytes.subarray(0, COOKIE_BYTES)));
}

function decode(value) {
  try {
    const bytes = Uint8Array.from(atob(value), (character) => character.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return { isFinished: true }; // nothing can be taken up from it
  }
}
