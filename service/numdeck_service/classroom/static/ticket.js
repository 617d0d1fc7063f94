// A launch's ticket lasts while its page stays open. It survives a reload, and nothing else, since
// whoever comes back by the history or a restored tab may be the next person at the computer.

const PREFIX = "launch-";
const RELOAD_WITHIN_MS = 60_000;
/** How often an open page is to note the time in its history entry, as `seenAt`. */
export const SEEN_EVERY_MS = 10_000;

/** The fragment that brings a ticket to the table. A browser remembers it, so it works only once. */
export function fragmentFor(ticket) {
  const name = PREFIX + crypto.getRandomValues(new Uint32Array(1));
  try {
    sessionStorage.setItem(name, ticket);
    return name;
  } catch {
    return ticket; // a cross-site frame, whose addresses a browser does not list
  }
}

/** The ticket that this page has just been brought, or had before a reload. Otherwise "". */
export function takeTicket() {
  const how = performance.getEntriesByType("navigation")[0]?.type;
  const brought = takeFrom(location.hash.slice(1));
  if (brought && how !== "back_forward") return brought;
  const { ticket = "", seenAt } = history.state ?? {};
  // In Firefox, going back while the network is down and trying again is a reload, but a late one.
  const isReloaded = how === "reload" && Date.now() - seenAt < RELOAD_WITHIN_MS;
  return isReloaded || document.wasDiscarded ? ticket : "";
}

function takeFrom(fragment) {
  if (!fragment.startsWith(PREFIX)) return fragment;
  try {
    const ticket = sessionStorage.getItem(fragment);
    sessionStorage.removeItem(fragment);
    return ticket;
  } catch {
    return null;
  }
}
