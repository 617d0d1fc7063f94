// A round of the numbers game over Connect, with stubs from the protos. A browser can run the same
// calls. rest.ts says how to build both; then:
//
//   node build/connect.js [HTTP_URL]

import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ScoringService } from "./stubs/typescript/numdeck/v1/service_pb.js";

const [baseUrl = "http://127.0.0.1:8080"] = process.argv.slice(2);
const key = process.env.NUMDECK_API_KEY;
const options = { headers: new Headers(key ? { authorization: `Bearer ${key}` } : {}) };
const transport = createConnectTransport({ baseUrl, useBinaryFormat: true });
const client = createClient(ScoringService, transport);

const variant = "countdown";
const { deal } = await client.deal({ variant, seed: "7b/week-3", forPlayers: true }, options);
if (deal.case === "numbersDeal") {
  const { numbers, targets } = deal.value;
  const { solutions } = await client.solveTarget({ variant, numbers, targets }, options);
  for (const { target, expression, points } of solutions) {
    console.log(`${target} from ${numbers.join(" ")}: ${expression}, ${points} points`);
  }
}

// A wrong request is an error that names the field.
await client.solveTarget({ numbers: [1], targets: [0] }, options).catch((reason) => {
  const error = ConnectError.from(reason);
  console.log(`${Code[error.code]}: ${error.rawMessage}`);
});
