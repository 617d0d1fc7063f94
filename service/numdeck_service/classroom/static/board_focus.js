// Where the focus goes in the scoreboard. It never selects an entry, which a stray key would replace.

import { dealsRounds } from "./board_requests.js";
import { list, view } from "./board_teams.js";
import { lastRound, questions, showQuestion } from "./board_view.js";

export const newName = document.querySelector("#add-team input");

export function focusAtEnd(field) {
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

/** Goes to the first team that has no entry, and gives whether there is one. */
export function focusFirstBlank() {
  const isBlank = (row) => !row.querySelector(".answer:not([hidden])")?.value && !row.querySelector(".points").value;
  const row = [...list.children].find(isBlank);
  row?.querySelector(view.label ? ".answer" : ".points").focus();
  return Boolean(row);
}

/** Goes to what the teacher has to do next. */
export function focusNextTask() {
  if (!list.children.length) newName.focus();
  else if (!focusFirstBlank()) focusWayOn();
}

/** A round that is done leads back to the board, or to the next round if the board deals none. */
function focusWayOn() {
  document.getElementById(!dealsRounds && view.round < lastRound() ? "later" : "close-scores").focus();
}

/** Enter goes through the teams and then the questions. With Shift, the questions come first. */
export function leaveField(field, questionsFirst) {
  const column = [...list.getElementsByClassName(field.className)];
  const below = column[column.indexOf(field) + 1];
  const isAnswer = field.matches(".answer");
  field.blur(); // which has it marked
  if (isAnswer && view.question + 1 < questions().length && (questionsFirst || !below)) {
    showQuestion(view.question + 1);
    focusAtEnd(questionsFirst ? field : column[0]);
  } else if (below) {
    if (isAnswer && questionsFirst) showQuestion(0);
    focusAtEnd(below);
  } else if (field.closest(".who")) {
    focusNextTask();
  } else {
    focusWayOn();
  }
}
