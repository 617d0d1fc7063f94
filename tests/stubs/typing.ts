// Compiled and never run: what the types from OpenAPI must allow, and what they must refuse.

import type { components } from "./stubs/openapi.js";

type Api = components["schemas"];

// What a response always holds needs no check.

export const points = (scored: Api["ScoreHandResponse"]): number => scored.hand.points;
export const mark = (check: Api["ClaimCheck"]): string => check.display.mark;
export const display = (order: Api["Arrangement"]): string => order.hand.display;
export const cards = (deal: Api["PokerDeal"]): number[] => deal.players[0].hands[0].cards;
export const handSizes = ({ config }: Api["Variant"]): number[] => [
  ...(config.poker ? [config.poker.cardsPerHand] : []),
  ...(config.numbers ? [config.numbers.handSize] : []),
];
export const levels = (options: Api["NumbersConfigComplete"]): string[] =>
  options.difficulties.map((difficulty) => difficulty.level);
export const delay = ({ error }: Api["ErrorResponse"]): string[] =>
  error.details.flatMap((detail) => ("retryDelay" in detail ? [detail.retryDelay] : []));

// What it may lack does, but is never null.

export const limit = (options: Api["NumbersConfigOutput"]): string | undefined => options.timeLimit;

// @ts-expect-error: only if there was a claim
export const correct = (scored: Api["ScoreHandResponse"]) => scored.claimCheck.correct;
// @ts-expect-error: it may be a poker deal
export const numbers = (deal: Api["DealResponse"]) => deal.numbersDeal.numbers;
// @ts-expect-error: a deal repeats only the options that were sent
export const sent = (options: Api["NumbersConfigOutput"]): number => options.handSize;

// A request needs what the server needs, and no more.

export const accepted: Api["Call"][] = [
  { deal: {} },
  { deal: { config: { numbers: { useAll: true } }, difficulty: { maxStars: 2 } } },
  { scoreHand: { cards: [1, 4, 2] } },
  { scoreHand: { number: "142", config: {} } },
  { scoreGame: { players: [{}, { hands: [{}] }] } },
  { validateExpression: { numbers: [7], target: 7 } },
  { deal: { seed: null, config: { numbers: { useAll: null } } }, scoreHand: null },
];
export const refused: Api["Call"][] = [
  // @ts-expect-error: no call
  {},
  // @ts-expect-error: no targets
  { solveTarget: { numbers: [7] } },
  // @ts-expect-error: null is the same as none
  { solveTarget: { numbers: [7], targets: null } },
  // @ts-expect-error: neither cards nor number
  { scoreHand: { round: 2 } },
  // @ts-expect-error: a pile with no cards
  { deal: { piles: [{ name: "large" }] } },
  // @ts-expect-error: a variant's difficulty with no level
  { deal: { config: { numbers: { difficulties: [{ maxStars: 2 }] } } } },
];

// What came in a response fits the message's own name, and so can be sent back.

export const listed = (variant: Api["Variant"]): Api["Config"] => variant.config;
export const seats = (deal: Api["PokerDeal"]): Api["PokerPlayer"][] => deal.players;
export const next = (deal: Api["DealResponse"]): Api["DealRequest"] => ({
  variant: deal.variant,
  config: deal.config,
  piles: deal.numbersDeal?.piles,
});
