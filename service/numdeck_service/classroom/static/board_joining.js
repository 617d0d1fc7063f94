// The address at which pupils join a round, and its code. Only the browser knows how the site is reached.

import { fetchCode } from "./board_requests.js";
import { word } from "./messages.js";

const BETWEEN_PARTS = /(?<=[/?&=+-])|(?=%)/;

const { root, link, mostRounds } = document.getElementById("board").dataset;
const { origin, pathname } = new URL(root, location.href); // without any user name or password
const places = document.querySelectorAll(".joining");
const codes = new Map();
let onShow;

const queryOf = (round) => link.replace("&seed=", `&round=${round}&seed=`);

/** Another round's code goes at once, even if this one's is slow to come. */
export async function showJoining(round) {
  onShow = round;
  for (const place of places) place.replaceChildren();
  const html = await codeOf(round);
  if (round !== onShow) return;
  for (const place of places) {
    if (html) place.innerHTML = html;
    else place.replaceChildren(...withoutCode(round));
    place.querySelectorAll(".address, .address b").forEach(allowBreaks);
  }
  if (html && round < Number(mostRounds)) codeOf(round + 1); // ready for when the round changes
}

/** Lets an address run on to another line between its parts, so that no number is cut in two. */
function allowBreaks(address) {
  for (const text of [...address.childNodes].filter((node) => node instanceof Text)) {
    text.replaceWith(...text.data.split(BETWEEN_PARTS).flatMap((part) => [part, document.createElement("wbr")]));
  }
}

function codeOf(round) {
  if (!codes.has(round)) {
    const asked = fetchCode(origin + pathname, queryOf(round));
    codes.set(round, asked.then(({ html }) => html).catch(() => void codes.delete(round)));
  }
  return codes.get(round);
}

/** A button to try again, and the long address, which still serves. */
function withoutCode(round) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  return [
    make("button", { textContent: word("script.board.code_again"), onclick: () => showJoining(round) }),
    make("p", { className: "address", textContent: `${origin}${pathname}play?${queryOf(round)}` }),
  ];
}
