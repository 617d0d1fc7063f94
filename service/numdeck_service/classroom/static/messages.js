// What the scripts announce. The page carries the text of each message, in the page's language.

const texts = JSON.parse(document.querySelector("meta[name=messages]").content);
const { lang } = document.documentElement;
// The browser's own form of the page's language, such as en-US, knows how its user writes dates.
const locale = navigator.languages.find((tag) => tag.startsWith(lang)) ?? lang;
const lists = new Intl.ListFormat(lang, { type: "unit", style: "short" });

/** Asks the server to answer a script in the page's language. */
export const IN_PAGE_LANGUAGE = { "Accept-Language": lang };

/** The text of a message, with a value for each of its arguments. */
export function word(id, values = {}) {
  return texts[id].replace(/%(?:\((\w+)\)s|%)/g, (_, name) => (name ? values[name] : "%"));
}

/** A moment, given in ISO 8601, in the reader's time zone. */
export function date(moment) {
  return new Date(moment).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** Whole seconds as a clock shows them: "2:05". */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Items one after another: "a, b, c". */
export function listed(items) {
  return lists.format(items);
}
