// Reads working in lines, as far as the keys need it. Only the server marks an answer.

import { calculate } from "../fractions.js";
import { SCHOOL_SIGNS, asText } from "./steps.js";

const SIGNS = { "×": "*", x: "*", X: "*", "·": "*", "÷": "/", ":": "/", "−": "-", "–": "-" };
const VALUE = String.raw`-?\d+(?:/\d+)?`;
const WHOLE_NUMBER = /^-?\d+$/;
// A negative or a fraction is one number at the start of a line, or in brackets.
const OPERAND = new RegExp(String.raw`^${VALUE}|\(${VALUE}\)|\d+`, "g");
const LONGEST_RESULT = 15;

/** The cards that some working has spent, and the results that it states and has not used again. */
export function readWorking(working) {
  const spent = [];
  const results = [];

  function spend(calculation) {
    for (const operand of calculation.match(OPERAND) ?? []) {
      if (remove(results, operand.replace(/[()]/g, ""))) continue;
      for (const number of operand.match(/\d+/g)) if (!remove(results, number)) spent.push(number);
    }
  }

  for (const line of plain(working).split(/[\n;]/)) {
    const sides = line.split("=").map((side) => side.trim());
    if (WHOLE_NUMBER.test(sides[0])) sides.push(sides.shift()); // as in 300 = 75 × 4
    spend(sides[0]);
    for (const [at, side] of sides.slice(1).entries()) {
      const value = valueOf(sides[at]);
      const rest = value && side.startsWith(value) ? side.slice(value.length) : "";
      if (WHOLE_NUMBER.test(side) || (value && side === value)) results.push(side);
      // Running on, as in 75 × 4 = 300 − 6. A side that only simplifies spends nothing.
      else if (/^\D/.test(rest)) spend(rest.replace(/^-/, ""));
    }
  }
  return { spent, results: results.filter((result) => result.length <= LONGEST_RESULT) };
}

/** What the calculation at the end of some working makes, such as "-5" or "1/3"; or else "". */
export function lastResult(working) {
  const calculation = plain(working).split(/[\n;=]/).at(-1);
  return /\d.*[-+*/(]/.test(calculation) ? valueOf(calculation) : "";
}

/** Whether the last line ends in its result, and not in a division that runs on: = 300/4. */
export function endsInResult(working) {
  const sides = plain(working).split(/[\n;]/).at(-1).split("=");
  const last = sides.pop().trim();
  if (!sides.length || !last) return false;
  return WHOLE_NUMBER.test(last) || last === valueOf(sides.at(-1));
}

function plain(text) {
  return text.replace(/./g, (character) => SIGNS[character] ?? character);
}

function remove(list, item) {
  return list.includes(item) && list.splice(list.indexOf(item), 1);
}

function valueOf(calculation) {
  // Write out the product in 6(75 + 4), and the 0 before a negative result.
  const spelt = calculation
    .replace(/([\d)])\s*(?=\()|(\))\s*(?=\d)/g, "$1$2*")
    .replace(/(^|\()\s*-/g, (_, before) => `${before}0-`);
  const tokens = spelt.match(/\d+|\S/g) ?? [];
  const sum = () => chain("+-", product);
  const product = () => chain("*/", factor);

  function chain(signs, operand) {
    let value = operand();
    while (signs.includes(tokens[0])) value = calculate(value, SCHOOL_SIGNS[tokens.shift()], operand());
    return value;
  }

  function factor() {
    const token = tokens.shift();
    if (token !== "(") return [BigInt(token), 1n];
    const value = sum();
    if (tokens.shift() !== ")") throw new SyntaxError();
    return value;
  }

  try {
    const value = sum();
    return tokens.length ? "" : asText(value);
  } catch {
    return ""; // unfinished or faulty: Check will say which
  }
}
