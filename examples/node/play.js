// One round of the numbers game against a running server, over gRPC and then over REST.
//
//   npm install && node play.js [GRPC_ADDRESS] [HTTP_URL]
//
// To use it elsewhere, copy protos/ too. There is no code to generate. A real app should also
// retry a call that is UNAVAILABLE or OVERLOADED, as docs/api.md describes.

import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const PROTOS = fileURLToPath(new URL("../../protos", import.meta.url));
const [address = "127.0.0.1:50051", url = "http://127.0.0.1:8080"] = process.argv.slice(2);
const key = process.env.NUMDECK_API_KEY;
const headers = key ? { authorization: `Bearer ${key}` } : {};

// With these options, messages have the same names and enums as in REST's JSON.
const contract = protoLoader.loadSync("numdeck/v1/service.proto", {
  includeDirs: [PROTOS],
  enums: String,
  defaults: true,
});
const { ScoringService } = grpc.loadPackageDefinition(contract).numdeck.v1;
const service = new ScoringService(address, grpc.credentials.createInsecure());

function overGrpc(method, request) {
  const metadata = grpc.Metadata.fromHttp2Headers(headers);
  const options = { deadline: Date.now() + 15_000 };
  return promisify(service[method]).call(service, request, metadata, options);
}

const PATHS = {
  deal: "/v1/deal",
  solveTarget: "/v1/solve-target",
  validateExpression: "/v1/validate-expression",
};

async function overRest(method, request) {
  const response = await fetch(url + PATHS[method], {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(15_000),
  });
  const body = await response.json();
  if (!response.ok) throw new Error(`${body.error.status}: ${body.error.message}`);
  return body;
}

async function play(call) {
  const variant = "countdown";
  const { numbersDeal } = await call("deal", { variant, seed: "7b/week-3" });
  const { numbers, targets } = numbersDeal;
  const [target] = targets;
  console.log(`  Make ${target} from ${numbers.join(", ")}`);

  const { solutions } = await call("solveTarget", { variant, numbers, targets });
  for (const expression of [solutions[0].expression, `${target} + 0`]) {
    // A pupil's wrong answer is a normal response.
    const { verdict } = await call("validateExpression", { variant, numbers, target, expression });
    const outcome = verdict.valid ? `${verdict.points} points` : verdict.problems[0].message;
    console.log(`  ${expression}: ${outcome}`);
  }

  // A caller's wrong request is an error that names the field.
  await call("solveTarget", { variant, numbers, targets: [0] }).catch((error) =>
    console.log(`  ${error.message}`),
  );
}

try {
  console.log("gRPC");
  await play(overGrpc);
  console.log("REST");
  await play(overRest);
} finally {
  service.close();
}
