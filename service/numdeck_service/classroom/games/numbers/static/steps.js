// The arithmetic of one step. Numbers are exact text, such as "75", "-6" and "8/3".
// Which kinds of result are illegal is the server's to say.

import { calculate } from "../fractions.js";

export const SCHOOL_SIGNS = { "+": "+", "-": "−", "*": "×", "/": "÷" };

const IS_OF_KIND = {
  undefined: (result) => result === "",
  fraction: (result) => result.includes("/"),
  negative: (result) => result.startsWith("-"),
  zero: (result) => result === "0",
};

/** What two numbers make, or "" for a division by zero. */
export function resultOf(left, sign, right) {
  if (sign === "/" && right === "0") return "";
  return asText(calculate(asFraction(left), SCHOOL_SIGNS[sign], asFraction(right)));
}

/** The first of the `refused` kinds that a result is of, if any. */
export function faultOf(result, refused) {
  return refused.find((kind) => IS_OF_KIND[kind](result));
}

export function asText([top, bottom]) {
  return bottom === 1n ? `${top}` : `${top}/${bottom}`;
}

export function withMinusSign(number) {
  return number.replace("-", "−");
}

function asFraction(number) {
  const [top, bottom = 1] = number.split("/");
  return [BigInt(top), BigInt(bottom)];
}
