// The numbers game's answer sheet: which answer is being written, and the feedback on each.

import { askFirst } from "../confirm.js";
import { hideError, showError } from "../errors.js";
import { noteChange, setUpHints } from "./hints.js";
import { dimSpentCards, offerResults, pressKey, setUpKeyboardToggle } from "./keys.js";
import { word } from "../messages.js";
import { form, isStageEnding, saveField, send } from "../moves.js";
import { keepInView, lastField, noteField } from "../place.js";

const AFTER_LEAVING_MS = 400; // so that feedback does not move a button from under a finger
const WRITING_KEYS = "[data-write], [data-result], [data-equals], [data-new-line], [data-erase]";

/** Settles when the feedback and hints from before a reload are back. */
export async function setUpAnswers(list) {
  const boxes = [...list.querySelectorAll("textarea")];
  const dock = form.querySelector(".dock");
  const isTouch = matchMedia("(pointer: coarse)").matches;
  let current;

  /** Send every answer, and show feedback on all but the one that is still being written. */
  async function check(unfinished) {
    if (!list.isConnected || isStageEnding()) return;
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

  async function checkAndShow() {
    await check();
    if (list.isConnected) keepInView(partOf(current, ".feedback"));
  }

  function choose(box) {
    if (box === current) return;
    if (current?.value) setTimeout(() => check(current), AFTER_LEAVING_MS);
    current?.closest(".answer").classList.remove("current");
    current = box;
    current.closest(".answer").classList.add("current");
    dimSpentCards(dock, current.value);
    noteField(current);
  }

  function changed(box) {
    showFeedback(box, "");
    showWorking(box);
    noteChange(box);
    dimSpentCards(dock, box.value);
  }

  function write({ target }) {
    const key = target.closest(WRITING_KEYS);
    if (!key || current.readOnly) return;
    if (list.contains(key)) current.focus(); // a result's key is about to be replaced
    pressKey(current, key);
    saveField(current);
    changed(current);
    keepInView(partOf(current, ".results"));
    keepInView(current);
  }

  list.addEventListener("input", ({ target }) => changed(target));
  // Safari gives a button no focus when it is clicked.
  for (const type of ["focusin", "click"]) {
    list.addEventListener(type, ({ target }) => choose(partOf(target, "textarea") ?? current));
  }
  list.addEventListener("keydown", (event) => {
    // A touch screen's keyboard has no Shift+Enter, so there Enter starts the new line.
    if (event.target !== current || event.key !== "Enter" || isTouch) return;
    if (event.shiftKey || event.isComposing) return;
    event.preventDefault();
    checkAndShow();
  });
  for (const keys of [dock, list]) {
    keys.addEventListener("click", write);
    // A tap on a key leaves the caret where it was.
    keys.addEventListener("mousedown", (event) => {
      if (event.target.closest(".dock, .results")) event.preventDefault();
    });
  }
  dock.querySelector("[data-check]").addEventListener("click", checkAndShow);
  if (isTouch) setUpKeyboardToggle(dock.querySelector("[data-keyboard]"), boxes, () => current);
  askFirst(form.querySelector("[value=hand-in]"), () => questionAboutBlanks(boxes));

  const results = document.getElementById("results").content;
  for (const box of boxes) partOf(box, ".feedback").before(results.cloneNode(true));
  boxes.forEach(showWorking);
  choose(lastField() ?? boxes[0]);
  await Promise.all([boxes.some((box) => box.value) && check(), setUpHints(list)]);
}

/** Another part of the answer that an element is in. */
function partOf(element, selector) {
  return element.closest(".answer")?.querySelector(selector);
}

function showWorking(box) {
  box.parentElement.dataset.text = box.value; // an unseen copy, which gives the box its height
  offerResults(partOf(box, ".results"), box.value);
}

function showFeedback(box, html) {
  const feedback = partOf(box, ".feedback");
  if (feedback.dataset.shown === html) return; // or a screen reader would read it out again
  feedback.innerHTML = feedback.dataset.shown = html;
  box.ariaInvalid = String(Boolean(feedback.querySelector(".wrong")));
}

function questionAboutBlanks(boxes) {
  const total = boxes.length;
  const blank = boxes.filter((box) => !box.value.trim()).length;
  if (blank === total) return word("script.hand_in.all_blank");
  return blank ? word("script.hand_in.some_blank", { blank, total }) : "";
}
