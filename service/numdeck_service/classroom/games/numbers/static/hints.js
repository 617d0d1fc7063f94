// Hints, which go on from what is in their target's box. Only their levels are saved, as a digit
// for each target; a reload asks for them again.

import { showError } from "../errors.js";
import { word } from "../messages.js";
import { form, saveField, send } from "../moves.js";
import { keepInView } from "../place.js";

const hintsByBox = new WeakMap();

/** Settles when the hints that had been given are back. */
export async function setUpHints(list) {
  const field = form.elements.hints;
  const all = [...list.querySelectorAll("[data-hint]")].map(
    (button, index) => new Hints(button, index, Number(field.value[index] ?? 0), save),
  );

  function save() {
    const levels = all.map((hints) => (hints.isStale ? 0 : hints.level)).join("");
    if (levels !== field.value) saveField(field, levels);
  }

  async function showAll() {
    for (const hints of all) if (!(await hints.show(showAll))) return;
  }

  for (const hints of all) {
    hintsByBox.set(hints.box, hints);
    hints.button.addEventListener("click", () => hints.askForMore(showAll));
  }
  await showAll();
}

/** To be called whenever what is in a box has changed. */
export function noteChange(box) {
  hintsByBox.get(box)?.noteChange();
}

/** One target's hints. They are all about one working, and are stale while the box holds another. */
class Hints {
  #index;
  #save;
  #list;
  #note = document.createElement("small");
  #working;
  #isLast = false;
  #isAsking = false;

  constructor(button, index, level, save) {
    this.button = button;
    this.box = button.parentElement.querySelector("textarea");
    /** How many have been asked for. */
    this.level = level;
    this.#index = index;
    this.#save = save;
    this.#list = button.parentElement.querySelector(".hints");
    this.#working = this.#written;
    this.#note.className = "stale";
    this.#note.textContent = word("script.hints.stale");
  }

  get isStale() {
    return this.#working !== this.#written;
  }

  async askForMore(retry) {
    if (this.button.ariaDisabled) return;
    if (this.isStale) {
      this.#list.replaceChildren();
      this.#working = this.#written;
      this.#isLast = false;
      this.level = 0;
    }
    this.level = Math.max(this.level, this.#shown + 1);
    this.#save();
    if (await this.show(retry)) keepInView(this.#list);
  }

  /** Show those that have been asked for. Gives whether none failed to come. */
  async show(retry) {
    while (this.#isOwedOne) {
      if (form.ariaBusy) return false;
      this.#isAsking = true;
      this.#redraw();
      try {
        const asked = { index: this.#index, level: this.#shown + 1 };
        const reply = await send("hint", { ...asked, [this.box.name]: this.#working });
        this.#list.appendChild(document.createElement("p")).textContent = reply.hint;
        this.#isLast = reply.is_last;
      } catch (error) {
        showError(error, { retry });
        return false;
      } finally {
        this.#isAsking = false;
        this.#redraw();
      }
    }
    return true;
  }

  noteChange() {
    this.#redraw();
    if (this.level) this.#save();
  }

  /** While solutions are hidden, hints take no notice of the working. */
  get #written() {
    return this.button.dataset.hint ? this.box.value.trimEnd() : "";
  }

  get #shown() {
    return this.#list.querySelectorAll("p").length;
  }

  get #isOwedOne() {
    const isWanted = this.#shown < this.level && this.#list.isConnected && !this.isStale;
    return isWanted && !this.#isLast && !this.#isAsking;
  }

  // Stale hints stay in sight, under a note, since the pupil may be copying out their steps.
  #redraw() {
    this.button.ariaDisabled = this.#isAsking || (this.#isLast && !this.isStale) ? "true" : null;
    if (!this.isStale || !this.#shown) this.#note.remove();
    else if (!this.#note.isConnected) this.#list.prepend(this.#note);
  }
}
