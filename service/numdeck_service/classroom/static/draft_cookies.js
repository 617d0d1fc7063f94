// Drafts in partitioned cookies, which a cross-site frame may have where it has no storage.
//
// A browser keeps only 10 KB of these for a site, whatever their paths. So what was typed is
// compressed, and the progress, which is sealed and far longer, stays only while there is room.

const PREFIX = "numdeck_draft_";
const COOKIE_BYTES = 4000;
const ALL_COOKIES_BYTES = 7500; // proxies refuse a header of 8 KB
const FLAGS = { isFinished: "f", isLeft: "l", sawSolutions: "s" };

export class DraftCookies {
  #lifetimeMs;
  #earlier = []; // this round's drafts so far, each with longer progress than the one before

  constructor(days) {
    this.#lifetimeMs = days * 24 * 60 * 60 * 1000;
  }

  /** A draft with `packed` in place of `typed`, since `unpack` takes a moment. */
  find(key) {
    return allDrafts().find((draft) => draft.key === key);
  }

  /** Save as much of a draft as there is room for. No other draft loses unfinished work to it. */
  async save(draft) {
    const packed = draft.isFinished ? "" : await pack(draft.typed); // else its progress has it
    const others = allDrafts().filter(({ key }) => key !== draft.key);
    for (const version of this.#versions({ ...draft, packed })) {
      const kept = bytesOf(version) <= COOKIE_BYTES && makeRoom(version, others);
      if (!kept) continue;
      for (const other of others) {
        if (!kept.has(other.key)) setCookie(`${PREFIX}${other.key}=`, 0);
        else if (kept.get(other.key) !== other) this.#write(kept.get(other.key));
      }
      return this.#write(version);
    }
  }

  /** What a cookie might hold of a draft, the most first. Older progress still holds the clock. */
  #versions(draft) {
    const isShorter = ({ earlierRounds, progress }) =>
      earlierRounds === draft.earlierRounds && progress.length < draft.progress.length;
    this.#earlier = draft.isFinished ? [draft] : [...this.#earlier.filter(isShorter), draft];
    const versions = this.#earlier.map(({ progress }) => ({ ...draft, progress }));
    return [...versions.reverse(), trimmed(draft)];
  }

  #write(draft) {
    setCookie(encode(draft), (draft.changedAt || Date.now()) + this.#lifetimeMs - Date.now());
  }
}

/** What stays of the others beside a draft, by their keys. Null if it cannot fit. */
function makeRoom(draft, others) {
  const kept = new Map(others.map((other) => [other.key, other]));
  const fits = () =>
    [...kept.values(), draft].reduce((bytes, each) => bytes + bytesOf(each), 0) <= ALL_COOKIES_BYTES;
  const yielding = others
    .filter((other) => holdsWork(draft) || !holdsWork(other))
    .sort((one, other) => holdsWork(one) - holdsWork(other) || one.changedAt - other.changedAt);
  for (const other of yielding) if (!fits()) kept.set(other.key, trimmed(other));
  for (const other of yielding) if (!fits() && !holdsWork(other)) kept.delete(other.key);
  return fits() ? kept : null;
}

function holdsWork(draft) {
  return draft.changedAt > 0 && !draft.isFinished;
}

/** A draft without what can be spared. Only the progress has the work of earlier rounds. */
function trimmed(draft) {
  const isNeeded = holdsWork(draft) && draft.earlierRounds > 0;
  return isNeeded || !draft.progress ? draft : { ...draft, progress: "" };
}

function bytesOf(draft) {
  return `${encode(draft)}; `.length;
}

function setCookie(cookie, lifetimeMs) {
  const scope = `Path=${location.pathname}; Max-Age=${Math.ceil(lifetimeMs / 1000)}`;
  try {
    document.cookie = `${cookie}; ${scope}; Secure; SameSite=None; Partitioned`;
  } catch {
    // Cookies are denied too, which leaves the history entry.
  }
}

function allDrafts() {
  try {
    const found = document.cookie.matchAll(`(?:^|; )${PREFIX}([^=]*)=([^;]*)`);
    return [...found].map(([, key, value]) => ({ key, ...decode(value) }));
  } catch {
    return [];
  }
}

function encode(draft) {
  const { key, changedAt, packed, progress, earlierRounds, place } = draft;
  const flags = Object.entries(FLAGS).map(([name, letter]) => (draft[name] ? letter : ""));
  const rest = progress && encodeURIComponent(JSON.stringify([progress, earlierRounds, place]));
  return `${PREFIX}${key}=${[changedAt.toString(36), flags.join(""), packed, rest].join("|")}`;
}

function decode(value) {
  try {
    const [time, letters, packed, rest] = value.split("|");
    const [progress = "", earlierRounds = 0, place] = JSON.parse(decodeURIComponent(rest) || "[]");
    const flags = Object.entries(FLAGS).map(([name, letter]) => [name, letters.includes(letter)]);
    const changedAt = parseInt(time, 36);
    return { changedAt, packed, progress, earlierRounds, place, ...Object.fromEntries(flags) };
  } catch {
    // Nothing can be taken up from it, so it only takes room until that is needed.
    return { changedAt: 0, packed: value, progress: "" };
  }
}

async function pack(typed) {
  const stream = new Response(JSON.stringify(typed)).body;
  const packed = new Response(stream.pipeThrough(new CompressionStream("deflate-raw")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  return btoa(String.fromCharCode(...bytes.subarray(0, COOKIE_BYTES)));
}

/** What was typed, from a cookie's `packed`. */
export async function unpack(packed) {
  try {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"));
    return await new Response(stream).json();
  } catch {
    return {};
  }
}
