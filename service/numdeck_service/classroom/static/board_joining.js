// The address at which pupils join, and its code. Only the browser knows how the site is reached.

import { IN_PAGE_LANGUAGE, word } from "./messages.js";

const { root, link } = document.getElementById("board").dataset;
const { origin, pathname } = new URL(root, location.href); // without any user name or password

export async function showJoining() {
  const places = document.querySelectorAll(".joining");
  const html = await fetchCode().catch(() => undefined);
  for (const place of places) {
    if (html) place.innerHTML = html;
    else place.replaceChildren(...withoutCode());
  }
}

async function fetchCode() {
  const response = await fetch(`${root}board/code?${link}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...IN_PAGE_LANGUAGE },
    body: JSON.stringify({ site: origin + pathname }),
  });
  return (await response.json()).html;
}

/** A button to try again, and the address, which still serves. */
function withoutCode() {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  return [
    make("button", { textContent: word("script.board.code_again"), onclick: showJoining }),
    make("p", { className: "address", textContent: `${origin}${pathname}play?${link}` }),
  ];
}
