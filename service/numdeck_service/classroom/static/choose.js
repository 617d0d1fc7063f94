// The form that chooses an activity: shows only the fields that the chosen variant has.

import { word } from "./messages.js";

const variant = document.getElementById("variant");
const form = variant.form;
const fields = form.elements;

function showFields() {
  const chosen = variant.selectedOptions[0].dataset;
  const hasOwnNumbers = fields.numbers.value.trim() !== "";
  const has = chosen.has.split(/\s+/).filter((part) => !(part === "split" && hasOwnNumbers));
  has.push(has.includes("split") && fields.caller?.value === "player" ? "calls" : "same-deal");
  has.push(chosen.clock ? "clock" : "no-clock");
  const fill = fields.fill?.value ?? "blank"; // only the print form has one
  if (fill !== "blank") has.push("dealt", fill);
  fields.game.value = chosen.game;
  document.getElementById("about-variant").textContent = chosen.about;

  for (const part of form.querySelectorAll("[data-needs]")) {
    part.hidden = !has.includes(part.dataset.needs);
    // A disabled control is not sent.
    const controls = part.matches("option") ? [part] : part.querySelectorAll("input, select");
    for (const control of controls) control.disabled = part.hidden;
  }
  if (fields.level.selectedOptions[0].disabled) fields.level.value = "";

  if (fields.time_limit) {
    const clock = fields.mode.value === "competition" && chosen.clock;
    fields.time_limit.options[0].text = clock
      ? word("script.time_limit.usual", { duration: clock })
      : word("script.time_limit.none");
  }
  if (fields.closes_at) {
    fields.closes_at.required = fields.solutions.value === "after-closing";
    fields.utc_offset.value = fields.closes_at.value && offsetOn(new Date(fields.closes_at.value));
  }
}

/** The teacher's offset from UTC on that day, which summer time may change: "+01:00". */
function offsetOn(date) {
  const ahead = -date.getTimezoneOffset();
  const parts = [Math.floor(Math.abs(ahead) / 60), Math.abs(ahead) % 60];
  return (ahead < 0 ? "-" : "+") + parts.map((part) => String(part).padStart(2, "0")).join(":");
}

/** Puts earlier choices back, given as pairs of a name and a value. */
export function refill(choices) {
  for (const [name, value] of choices) {
    const field = fields.namedItem(name);
    const isOffered = !field?.options || [...field.options].some((option) => option.value === value);
    if (field && isOffered) field.value = value;
  }
  showFields();
}

fields.numbers.addEventListener("input", showFields);
form.addEventListener("change", ({ target }) => {
  if (target.name === "game") {
    const options = [...variant.options].filter((option) => option.dataset.game === target.value);
    (options.find((option) => option.defaultSelected) ?? options[0]).selected = true;
  }
  showFields();
  // After Back, a browser refills no field that has autocomplete off, and Firefox none at all.
  if (form.method === "get") history.replaceState({ choices: [...new FormData(form)] }, "");
});
// Going back to the page refills the form without a change event.
addEventListener("pageshow", showFields);
// The choices that the server has refused are in the address.
const refused = "refused" in form.dataset ? new URLSearchParams(location.search) : [];
refill(history.state?.choices ?? refused);
form.classList.remove("awaits-script");
