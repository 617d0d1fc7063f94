// Solver load for k6, over gRPC and REST. docs/load.md lists the settings.
//
//   k6 run -e TRANSPORT=both -e RATE=200 -e DURATION=30s deploy/k6/numdeck.js

import { check, fail } from "k6";
import exec from "k6/execution";
import http from "k6/http";
import grpc from "k6/net/grpc";

const GRPC_ADDRESS = __ENV.GRPC_ADDRESS || "127.0.0.1:50051";
const HTTP_URL = (__ENV.HTTP_URL || "http://127.0.0.1:8080").replace(/\/$/, "");
const TRANSPORT = __ENV.TRANSPORT || "both";
const TRANSPORTS = TRANSPORT === "both" ? ["grpc", "rest"] : [TRANSPORT];
const DURATION = __ENV.DURATION || "10s";
const DEALS = Number(__ENV.DEALS || 200);
const MAX_P99 = Number(__ENV.MAX_P99 || 250);
const VUS = Number(__ENV.VUS || Math.max(8, Math.ceil(((__ENV.RATE || 0) * MAX_P99) / 1000)));
const TIMEOUT = "15s";

const AUTHORIZATION = __ENV.API_KEY ? { authorization: `Bearer ${__ENV.API_KEY}` } : {};
const CERTIFICATE = __ENV.CLIENT_CERT && {
  cert: open(__ENV.CLIENT_CERT),
  key: open(__ENV.CLIENT_KEY),
};
const AUTHORITY = __ENV.TLS_CA && { cacerts: [open(__ENV.TLS_CA)] };
const ROUTES = { Deal: "/v1/deal", SolveTarget: "/v1/solve-target" };
const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

const client = new grpc.Client();
client.load(["../../protos"], "numdeck/v1/service.proto");
let isConnected = false;

const CALLERS = { grpc: overGrpc, rest: overRest };
if (!TRANSPORTS.every((transport) => transport in CALLERS)) {
  throw new Error("TRANSPORT must be grpc, rest or both");
}

const pace = __ENV.RATE
  ? { executor: "constant-arrival-rate", rate: Number(__ENV.RATE), preAllocatedVUs: VUS }
  : { executor: "constant-vus", vus: VUS };

export const options = {
  scenarios: Object.fromEntries(TRANSPORTS.map((name) => [name, { ...pace, duration: DURATION }])),
  thresholds: Object.fromEntries(
    TRANSPORTS.flatMap((name) => [
      [`checks{scenario:${name}}`, ["rate==1"]],
      [`dropped_iterations{scenario:${name}}`, ["count==0"]],
      [`${name === "grpc" ? "grpc" : "http"}_req_duration{scenario:${name}}`, [`p(99)<${MAX_P99}`]],
    ]),
  ),
  summaryTrendStats: ["med", "p(95)", "p(99)", "max"],
  tlsAuth: CERTIFICATE ? [CERTIFICATE] : [],
};

// The server deals the hands, from seeds, so every run sends the same ones.
export function setup() {
  return Array.from({ length: DEALS }, (_, index) => {
    const dealt = CALLERS[TRANSPORTS[0]]("Deal", { seed: `${__ENV.SEED || "k6"}/${index}` });
    if (!dealt) fail("the server gave no deal: check the address, the key and TLS");
    return { numbers: dealt.numbersDeal.numbers, targets: dealt.numbersDeal.targets };
  });
}

// Four calls in five ask for one target, and the fifth for all eighteen.
export default function (deals) {
  const turn = exec.scenario.iterationInTest;
  const { numbers, targets } = deals[turn % deals.length];
  const asked = turn % 5 ? [targets[turn % targets.length]] : targets;
  const answer = CALLERS[exec.scenario.name]("SolveTarget", { numbers, targets: asked });
  if (check(answer, { answered: Boolean })) {
    check(answer.solutions, {
      "a solution for each target": (all) => `${all.map((one) => one.target)}` === `${asked}`,
      "the steps make the value": (all) => all.every((one) => isSound(one, numbers)),
    });
  }
}

// Each caller gives the response, or null, since k6 would not count an exception as a failure.
function overGrpc(rpc, request) {
  try {
    if (!isConnected) {
      const tls = { ...AUTHORITY, ...CERTIFICATE };
      const hasFiles = Object.keys(tls).length > 0;
      const security = hasFiles ? { tls } : { plaintext: __ENV.TLS !== "true" };
      client.connect(GRPC_ADDRESS, { timeout: "5s", ...security });
      isConnected = true;
    }
    const details = { metadata: AUTHORIZATION, timeout: TIMEOUT };
    const response = client.invoke(`numdeck.v1.ScoringService/${rpc}`, request, details);
    return response.status === grpc.StatusOK ? response.message : null;
  } catch (error) {
    console.warn(`${error}`);
    return null;
  }
}

function overRest(rpc, request) {
  const headers = { "content-type": "application/json", ...AUTHORIZATION };
  const body = JSON.stringify(request);
  const response = http.post(HTTP_URL + ROUTES[rpc], body, { headers, timeout: TIMEOUT });
  return response.status === 200 ? response.json() : null;
}

// Each step must spend two numbers that are on the table, and put their true result there.
function isSound({ steps, value, target, exact }, numbers) {
  const table = Array.from(numbers);
  for (const { left, operator, right, result } of steps) {
    for (const number of [left, right]) {
      const place = table.indexOf(Number(number));
      if (place < 0) return false;
      table.splice(place, 1);
    }
    if (OPERATORS[operator](Number(left), Number(right)) !== Number(result)) return false;
    table.push(Number(result));
  }
  return table.includes(value) && exact === (value === target);
}
