// What stopping here would score, where a near miss scores. The server says, in the background.

import { form, isStageEnding, send } from "../moves.js";

/** Gives a function to call after each move. However fast they come, one request is under way. */
export function watchNearMisses(positions, show) {
  const stage = form.querySelector(".tapping");
  let isUnderWay = false;
  let isOwed = false;

  return async function ask() {
    isOwed = true;
    if (isUnderWay) return;
    isUnderWay = true;
    while (isOwed && stage.isConnected && !isStageEnding()) {
      isOwed = false;
      const reply = await send("near-misses").catch(() => null); // nobody asked, so this is no news
      if (!reply || isOwed) continue;
      positions.forEach((position, at) => (position.nearMiss = reply.near_misses[at]));
      show();
    }
    isUnderWay = false;
  };
}
