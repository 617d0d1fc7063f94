// Posts a form's fields from a script.

import { IN_PAGE_LANGUAGE, word } from "../messages.js";

/** Gives the reply's `text`, or else an `error` to show, in the words of the server's error page. */
export async function post(address, fields) {
  const unreachable = { error: word("script.unreachable") };
  let response, text;
  try {
    const body = new URLSearchParams(fields);
    response = await fetch(address, { method: "POST", headers: IN_PAGE_LANGUAGE, body });
    text = await response.text();
  } catch {
    return unreachable;
  }
  if (response.ok) return { text };
  const page = new DOMParser().parseFromString(text, "text/html");
  const [title, message] = [...page.querySelectorAll("main h1, main p")].map((part) => part.textContent);
  return title && message ? { error: word("script.error", { title, message }) } : unreachable;
}
