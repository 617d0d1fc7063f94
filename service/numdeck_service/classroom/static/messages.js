// What the scripts announce. The page carries the text of each message, in the page's language.

const texts = JSON.parse(document.querySelector("meta[name=messages]").content);
const lists = new Intl.ListFormat(document.documentElement.lang, { type: "unit", style: "short" });

/** The text of a message, with a value for each of its arguments. */
export function word(id, values = {}) {
  return texts[id].replace(/%(?:\((\w+)\)s|%)/g, (_, name) => (name ? values[name] : "%"));
}

/** Items one after another: "a, b, c". */
export function listed(items) {
  return lists.format(items);
}
