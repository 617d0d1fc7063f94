// Ordering the face-down cards, and filling in the recording sheet's row.

import { askFirst } from "../confirm.js";
import { listed, word } from "../messages.js";
import { form, saveField, announce } from "../moves.js";

export function setUpOrdering(hand) {
  const cards = [...hand.children];
  const field = form.elements.order;
  const order = [...(field.value || cards.keys())].map(Number);
  const lay = () => hand.append(...order.map((place) => cards[place]));
  let picked = null;

  function pick(place) {
    if (picked === null) {
      picked = place;
      cards[place].ariaPressed = "true";
      return;
    }
    const [from, to] = [order.indexOf(picked), order.indexOf(place)];
    [order[from], order[to]] = [place, picked];
    cards[picked].ariaPressed = "false";
    picked = null;
    saveField(field, order.join(""));
    lay();
    cards[place].focus();
    announce(word("script.order", { cards: listed(order.map((each) => cards[each].ariaLabel)) }));
  }

  cards.forEach((card, place) => card.addEventListener("click", () => pick(place)));
  lay();
}

/** Enter goes on to the next column, and so cannot send in a row that is half written. */
export function setUpRow(row) {
  const columns = [...row.querySelectorAll("input, select")];
  row.addEventListener("keydown", (event) => {
    const next = columns[columns.indexOf(event.target) + 1];
    if (event.key !== "Enter" || !event.target.matches("input") || !next) return;
    event.preventDefault();
    next.focus();
  });
  askFirst(form.querySelector("[value=record]"), () => aboutBlanks(columns));
}

function aboutBlanks(columns) {
  const blank = columns.filter((column) => !column.value.trim());
  if (blank.length === columns.length) return word("script.blank_row");
  const names = blank.map((column) => column.labels[0].textContent);
  return blank.length ? word("script.blank_columns", { columns: listed(names) }) : "";
}
