// The numbers game's answer sheet: typing, tapping, feedback and hints.

import { form, saveField, send } from "./moves.js";
import { hideError, showError } from "./errors.js";

const AFTER_LEAVING_MS = 400; // so that feedback does not move a button from under a finger
const SAVE_EVERY_MS = 2000;
const LAST_NUMBER_OR_SIGN = /(\d+|\S)?\s*$/u;

export function setUpAnswers(list, { isTimed }) {
  const boxes = [...list.querySelectorAll("textarea")];
  const dock = form.querySelector(".dock");
  let current;
  let saving;

  /** Send every answer, and show feedback on all but the one that is still being written. */
  async function check(unfinished) {
    if (!list.isConnected || form.ariaBusy) return;
    const sent = boxes.map((box) => box.value);
    try {
      const { feedback } = await send("check");
      hideError();
      boxes.forEach((box, at) => {
        if (box !== unfinished && box.value === sent[at]) showFeedback(box, feedback[at]);
      });
    } catch (error) {
      if (list.isConnected) showError(error, { retry: check });
    }
  }

  function choose(box) {
    current?.parentElement.classList.remove("current");
    current = box;
    current.parentElement.classList.add("current");
    dimUsedCards(dock, current.value);
  }

  function changed(box) {
    showFeedback(box, "");
    dimUsedCards(dock, box.value);
    // Against the clock, the server seals the answers as they come, in case the hand-in is late.
    if (isTimed && !saving) {
      saving = setTimeout(() => ((saving = null), check(current)), SAVE_EVERY_MS);
    }
  }

  function edit(text, start = current.selectionStart) {
    if (current.readOnly) return;
    current.setRangeText(text, start, current.selectionEnd, "end");
    saveField(current);
    changed(current);
  }

  list.addEventListener("input", ({ target }) => changed(target));
  list.addEventListener("focusin", ({ target }) => {
    const box = target.closest(".answer").querySelector("textarea");
    if (box === current) return;
    if (current.value) setTimeout(() => check(current), AFTER_LEAVING_MS);
    choose(box);
  });
  list.addEventListener("keydown", (event) => {
    if (event.target !== current || event.key !== "Enter") return;
    if (event.shiftKey || event.isComposing) return;
    event.preventDefault();
    check();
  });
  list.querySelectorAll("[data-hint]").forEach(setUpHints);

  // A tap on a key leaves the caret where it was.
  dock.addEventListener("mousedown", (event) => event.preventDefault());
  dock.addEventListener("click", ({ target }) => {
    const key = target.closest("button")?.dataset ?? {};
    const before = current.value.slice(0, current.selectionStart);
    const hasSelection = current.selectionStart < current.selectionEnd;
    if ("check" in key) check();
    // A space keeps two tapped cards from running together as one number.
    if ("write" in key) edit(("number" in key && /\d$/.test(before) ? " " : "") + key.write);
    if ("erase" in key) edit("", hasSelection ? before.length : before.search(LAST_NUMBER_OR_SIGN));
  });

  setUpTouch(dock.querySelector("[data-keyboard]"), boxes, () => current);
  choose(boxes[0]);
  if (boxes.some((box) => box.value)) queueMicrotask(check);
}

function showFeedback(box, html) {
  const feedback = box.parentElement.querySelector(".feedback");
  if (feedback.dataset.shown === html) return; // or a screen reader would read it out again
  feedback.innerHTML = feedback.dataset.shown = html;
  box.ariaInvalid = String(Boolean(feedback.querySelector(".wrong")));
}

function dimUsedCards(dock, answer) {
  const written = answer.match(/\d+/g) ?? [];
  for (const card of dock.querySelectorAll("[data-number]")) {
    const at = written.indexOf(card.dataset.write);
    card.classList.toggle("spent", at >= 0);
    if (at >= 0) written.splice(at, 1);
  }
}

function setUpHints(button, index) {
  const hints = button.parentElement.querySelector(".hints");
  async function ask() {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    try {
      const reply = await send("hint", { index, level: hints.children.length + 1 });
      hints.appendChild(document.createElement("p")).textContent = reply.hint;
      if (reply.is_last) return;
    } catch (error) {
      showError(error, { retry: ask });
    }
    button.ariaDisabled = null;
  }
  button.addEventListener("click", ask);
}

/** On a touch screen the cards are the keyboard, until the player asks for the usual one. */
function setUpTouch(toggle, boxes, current) {
  if (!matchMedia("(pointer: coarse)").matches) return;
  function useKeyboard(wanted) {
    toggle.ariaPressed = String(wanted);
    for (const box of boxes) box.inputMode = wanted ? "text" : "none";
  }
  toggle.hidden = false;
  toggle.addEventListener("click", () => {
    useKeyboard(toggle.ariaPressed === "false");
    current().blur();
    current().focus();
  });
  useKeyboard(false);
}
