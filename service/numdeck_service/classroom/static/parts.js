// The parts of a stage that need a script. Each game adds its own.

import { form } from "./moves.js";

const setUps = {};

/** `parts` has, for a selector, the function that sets up the element that matches it. */
export function addParts(parts) {
  Object.assign(setUps, parts);
}

/** Settles when each part has fetched what it shows. */
export function setUpParts() {
  const parts = Object.entries(setUps).map(([selector, setUp]) => {
    const part = form.querySelector(selector);
    return part && setUp(part);
  });
  return Promise.all(parts);
}
