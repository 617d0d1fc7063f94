// The drawn calculator. Its whole state is the keys pressed since C, which a reload plays again.
// Sums are exact fractions of BigInts; roots come from the server, which also scores them.

import { calculate, isSign } from "../fractions.js";
import { word } from "../messages.js";
import { form, saveField, send } from "../moves.js";
import { hideError, showError } from "../errors.js";

const DIGITS = 8;
const MOST_PRESSES = 6; // in one request
const ZERO = [0n, 1n];
const TYPED = {
  "*": "×", x: "×", "/": "÷", ":": "÷", "-": "−", ",": ".",
  r: "√", enter: "=", c: "C", escape: "C", backspace: "⌫",
};
const TAKES_ITS_OWN_KEYS = "input, select, dialog";
const TAKES_ENTER = "a, summary, button:not([data-key])";

export function setUpCalculator(calculator) {
  const field = form.elements.keys;
  const displays = [calculator.querySelector("output"), document.getElementById("display-again")];
  const decimalMark = calculator.querySelector("[data-key='.']").textContent;
  const roots = new Map();

  async function root(keyed, presses) {
    const asked = `${keyed} ${presses}`;
    if (!roots.has(asked)) roots.set(asked, (await send("root", { keyed, presses })).display);
    return roots.get(asked);
  }

  function display(text) {
    for (const each of displays) each.textContent = text;
  }

  let showing = Promise.resolve();
  function show() {
    showing = showing.then(async () => {
      if (!calculator.isConnected) return; // the row has been sent in
      try {
        const shown = await run(field.value, "cuts" in calculator.dataset, root);
        display(shown.replace(".", decimalMark));
        hideError();
      } catch (error) {
        display(error instanceof RangeError ? word("script.calculator_error") : "…");
        if (error instanceof RangeError || !calculator.isConnected) return;
        showError(error, { retry: show });
      }
    });
  }

  function press(key) {
    const keys = field.value;
    saveField(field, key === "C" ? "" : key === "⌫" ? keys.slice(0, -1) : keys + key);
    show();
  }

  /** Typing goes to the calculator unless a field has the focus. Space presses a focused key. */
  function type(event) {
    if (!calculator.isConnected) return removeEventListener("keydown", type);
    if (event.target.closest(TAKES_ITS_OWN_KEYS)) return;
    if (event.key === "Enter" && event.target.closest(TAKES_ENTER)) return;
    const key = TYPED[event.key.toLowerCase()] ?? event.key;
    if (event.ctrlKey || event.metaKey || event.altKey || !/^[\d.+−×÷=√C⌫]$/.test(key)) return;
    event.preventDefault();
    press(key);
  }

  calculator.addEventListener("click", ({ target }) => target.dataset.key && press(target.dataset.key));
  addEventListener("keydown", type);
  show();
}

/** What the display shows after these keys. One that `cuts` holds eight digits and works left to right. */
async function run(keys, cuts, root) {
  const rank = (sign) => (!cuts && "×÷".includes(sign) ? 2 : 1);
  const waiting = [];
  let value = ZERO;
  let shown = "0";
  let afterSign = false;

  for (const [token] of keys.matchAll(new RegExp(`[\\d.]+|√{1,${MOST_PRESSES}}|.`, "g"))) {
    if (/[\d.]/.test(token)) {
      shown = entry(token);
      value = parse(shown);
    } else if (token[0] === "√") {
      if (value[0] < 0n) throw new RangeError();
      shown = write(value) === "0" ? "0" : await root(exactly(value), token.length);
      value = parse(shown);
    } else {
      if (afterSign) waiting.pop(); // a second sign takes the place of the first
      while (waiting.length && (token === "=" || rank(waiting.at(-1).sign) >= rank(token))) {
        const { left, sign } = waiting.pop();
        value = calculate(left, sign, value);
        if (cuts) value = parse(write(value));
      }
      shown = write(value);
      if (token !== "=") waiting.push({ left: value, sign: token });
    }
    afterSign = isSign(token);
  }
  return shown;
}

/** Keyed digits as the display takes them: one point, no leading zeros, eight digits. */
function entry(token) {
  const [whole, ...places] = token.split(".");
  const digits = String(BigInt(whole)).slice(0, DIGITS);
  return places.length ? `${digits}.${places.join("").slice(0, DIGITS - digits.length)}` : digits;
}

function parse(text) {
  const [whole, places = ""] = text.split(".");
  return [BigInt(whole + places), 10n ** BigInt(places.length)];
}

/** Cut to eight digits. Like a division by zero, an overflow is a RangeError. */
function write([top, bottom]) {
  const size = top < 0n ? -top : top;
  const whole = String(size / bottom);
  if (whole.length > DIGITS) throw new RangeError();
  const places = String(((size % bottom) * 10n ** BigInt(DIGITS)) / bottom).padStart(DIGITS, "0");
  const text = `${whole}.${places.slice(0, DIGITS - whole.length)}`.replace(/\.?0*$/, "");
  return top < 0n && text !== "0" ? `-${text}` : text;
}

/** The value for the server: a fraction where the display cannot hold all of it. */
function exactly(value) {
  const [top, bottom] = parse(write(value));
  const isShownWhole = top * value[1] === bottom * value[0];
  const fits = value.every((part) => String(part).length <= DIGITS);
  return isShownWhole || !fits ? write(value) : value.join("/");
}
