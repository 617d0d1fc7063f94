// Hints. Only their levels are saved, as a digit for each target; a reload asks for them again.

import { showError } from "./errors.js";
import { form, saveField, send } from "./moves.js";
import { keepInView } from "./place.js";

/** Settles when the hints that had been given are back. */
export async function setUpHints(list) {
  const field = form.elements.hints;
  const buttons = [...list.querySelectorAll("[data-hint]")];
  const levels = buttons.map((_, index) => Number(field.value[index] ?? 0));

  /** Show a target's hints up to this level. Gives whether they all came. */
  async function show(index, level) {
    const button = buttons[index];
    const hints = hintsOf(button);
    while (hints.children.length < level && !button.ariaDisabled && list.isConnected) {
      if (form.ariaBusy) return false;
      button.ariaDisabled = "true";
      try {
        const reply = await send("hint", { index, level: hints.children.length + 1 });
        hints.appendChild(document.createElement("p")).textContent = reply.hint;
        button.ariaDisabled = reply.is_last ? "true" : null;
      } catch (error) {
        button.ariaDisabled = null;
        showError(error, { retry: showAll });
        return false;
      }
    }
    return true;
  }

  async function showAll() {
    for (const index of buttons.keys()) if (!(await show(index, levels[index]))) return;
  }

  buttons.forEach((button, index) => {
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      const hints = hintsOf(button);
      levels[index] = Math.max(levels[index], hints.children.length + 1);
      saveField(field, levels.join(""));
      if (await show(index, levels[index])) keepInView(hints);
    });
  });
  await showAll();
}

function hintsOf(button) {
  return button.parentElement.querySelector(".hints");
}
