// The scoreboard's rows: one for each team, with its entry for one question of one round.

import { MOST_POINTS, awaitsMark, changed, entryOf, isUnreadable, noteOn, pointsOf, rename, roundsPlayed, scores, standings } from "./board_scores.js";
import { word } from "./messages.js";

const LONE_SURROGATE = /\p{Surrogate}/gu; // a field's limit can cut a character in two
const PENDING = "…";

export const list = document.getElementById("teams");
const template = document.getElementById("team");

/** What the rows are about: the `round`, the index of the `question`, and any `label` and `inputMode` for its answer. */
export const view = { round: 1, question: 0 };

export const teamAt = (part) => scores.teams[[...list.children].indexOf(part.closest(".team"))];

/** Fills the fields. */
export function showTeams() {
  while (list.children.length > scores.teams.length) list.lastElementChild.remove();
  while (list.children.length < scores.teams.length) list.append(template.content.firstElementChild.cloneNode(true));
  scores.teams.forEach((team, seat) => {
    const [row, entry] = [list.children[seat], entryOf(team, view.round)];
    const answer = row.querySelector(".answer");
    Object.assign(answer, { hidden: !view.label, placeholder: view.label ?? "", inputMode: view.inputMode ?? "text" });
    answer.dataset.label = view.label ?? "";
    fill(answer, entry.answers[view.question]);
    fill(row.querySelector(".name"), team.name);
    fill(row.querySelector(".points"), entry.points);
    for (const field of row.querySelectorAll("[data-field]")) fill(field, team.fields[field.dataset.field]);
    row.querySelector(".note").id = `note-${seat}`;
    for (const field of row.querySelectorAll(".answer, .points, [data-field]")) field.setAttribute("aria-describedby", `note-${seat}`);
  });
  showMarks();
}

/** Shows all that follows from the fields, and leaves the fields as they are. */
export function showMarks() {
  const { round, question } = view;
  standings(round).forEach(({ team, total, isPending, leads }, seat) => {
    const [row, entry] = [list.children[seat], entryOf(team, round)];
    for (const part of row.querySelectorAll("[data-label]")) {
      part.setAttribute("aria-label", word("script.scores.of_team", { team: team.name, label: part.dataset.label }));
    }
    const note = row.querySelector(".note");
    row.querySelector(".points").setAttribute("aria-invalid", isUnreadable(entry));
    note.classList.toggle("wrong", isUnreadable(entry));
    if (isUnreadable(entry)) note.textContent = word("script.scores.bad_points", { limit: MOST_POINTS });
    else note.innerHTML = noteOn(entry, question);
    row.querySelector(".in-round b").textContent = awaitsMark(entry) ? PENDING : (pointsOf(team, round) ?? "–");
    row.querySelector(".total b").textContent = isPending ? PENDING : total;
    row.classList.toggle("leads", leads);
  });
}

/** Keeps what has been typed into one of a row's fields. */
export function readField(field) {
  const { round, question } = view;
  const team = teamAt(field);
  const [entry, text] = [entryOf(team, round), field.value.replace(LONE_SURROGATE, "\ufffd")];
  if (field.matches(".name")) return rename(team, text);
  if (field.dataset.field) {
    team.fields[field.dataset.field] = text;
    return changed(team, roundsPlayed());
  }
  if (field.matches(".points")) entry.points = text;
  else if (text.trim()) entry.answers[question] = text;
  else delete entry.answers[question];
  changed(team, [round]);
}

/** An unchanged field keeps its caret. */
function fill(field, text = "") {
  if (field.value !== text) field.value = text;
}
