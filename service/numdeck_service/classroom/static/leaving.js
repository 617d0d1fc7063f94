// Clears a page that shows someone's work when they leave it, since Back may bring it from a cache.

import { word } from "./messages.js";

/** The link back to the course, if the page has one. */
export function courseLink() {
  return document.querySelector("main a[target=_top]");
}

/** Put a notice, with some `advice` and the link to the course, in place of all that is shown. */
export function clearPage(advice = word("script.no_ticket")) {
  const heading = element("h1", { textContent: word("script.left.title"), tabIndex: -1 });
  const notice = element("section", { className: "panel narrow" });
  notice.append(heading, element("p", { textContent: advice }), courseLink() ?? "");
  document.querySelector("main").replaceChildren(notice);
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

addEventListener("pagehide", ({ persisted }) => persisted && clearPage());
