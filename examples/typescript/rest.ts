// Both games over REST, with types from the server's OpenAPI document.
//
//   npm install
//   npx openapi-typescript http://127.0.0.1:8080/openapi.json --output stubs/openapi.ts
//   ../../scripts/stubs.sh typescript
//   npx tsc && node build/rest.js [HTTP_URL]

import createClient from "openapi-fetch";
import type { components, paths } from "./stubs/openapi.js";

type Failure = components["schemas"]["ErrorResponse"];

const [baseUrl = "http://127.0.0.1:8080"] = process.argv.slice(2);
const key = process.env.NUMDECK_API_KEY;
const headers = key ? { authorization: `Bearer ${key}` } : {};
const api = createClient<paths>({ baseUrl, headers });

async function answer<Data>(call: Promise<{ data?: Data; error?: Failure }>): Promise<Data> {
  const { data, error } = await call;
  if (!data) throw new Error(error?.error.message);
  return data;
}

for (const variant of ["countdown", "calculator-poker"]) {
  const body = { variant, seed: "7b/week-3", forPlayers: true };
  const deal = await answer(api.POST("/v1/deal", { body }));
  if (deal.numbersDeal) {
    const { numbers, targets } = deal.numbersDeal;
    const { solutions } = await answer(
      api.POST("/v1/solve-target", { body: { variant, numbers, targets } }),
    );
    const [{ target, expression }] = solutions;
    const { verdict } = await answer(
      api.POST("/v1/validate-expression", { body: { variant, numbers, target, expression } }),
    );
    console.log(`${target} from ${numbers.join(" ")}: ${expression}, ${verdict.points} points`);
  } else if (deal.pokerDeal) {
    const { players } = deal.pokerDeal;
    const game = await answer(api.POST("/v1/score-game", { body: { variant, players } }));
    console.log(`Poker totals: ${game.players.map((sheet) => sheet.total).join(" ")}`);
  }
}

// A wrong request is an error that names the field.
const { error } = await api.POST("/v1/solve-target", { body: { numbers: [1], targets: [0] } });
for (const detail of error?.error.details ?? []) {
  if (detail["@type"] === "type.googleapis.com/google.rpc.BadRequest") {
    console.log(`Refused: ${detail.fieldViolations[0].field}`);
  }
}
