// Each browser client behind one function: proto3 JSON in, and JSON or an error out.

import { fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import grpcWeb from "grpc-web";

import { BadRequestSchema, ErrorInfoSchema, StatusSchema } from "./gen/numdeck/v1/errors_pb.js";
import { ScoringService } from "./gen/numdeck/v1/service_pb.js";

const DETAILS = {
  "google.rpc.ErrorInfo": ErrorInfoSchema,
  "google.rpc.BadRequest": BadRequestSchema,
};

function failure(code, message, details, requestId) {
  const read = ([type, bytes]) => toJson(DETAILS[type], fromBinary(DETAILS[type], bytes));
  return { code: Code[code], message, details: details.map(read), requestId };
}

function connectEs(createTransport, useBinaryFormat) {
  // Without the client's own signal, a time-out can be ended only by the server.
  const patiently = (url, init) => fetch(url, { ...init, signal: null });

  return async (baseUrl, method, request, { headers, timeoutMs }) => {
    const transport = createTransport({ baseUrl, useBinaryFormat, fetch: patiently });
    const call = createClient(ScoringService, transport)[method.localName];
    let requestId;
    const onHeader = (header) => (requestId = header.get("x-request-id"));
    try {
      const response = await call(request, { headers, timeoutMs, onHeader });
      return { response: toJson(method.output, response), requestId };
    } catch (thrown) {
      const { code, rawMessage, details, metadata } = ConnectError.from(thrown);
      const typed = details.map(({ type, value }) => [type, value]);
      return failure(code, rawMessage, typed, metadata.get("x-request-id"));
    }
  };
}

function google(format) {
  return (baseUrl, method, request, { headers, timeoutMs }) =>
    new Promise((resolve) => {
      const path = `/${ScoringService.typeName}/${method.name}`;
      const write = (message) => toBinary(method.input, message);
      const read = (bytes) => fromBinary(method.output, bytes);
      const descriptor = new grpcWeb.MethodDescriptor(path, "unary", Object, Object, write, read);
      // What its `deadline` sends, without the timer that would race the server.
      const metadata = { ...headers, ...(timeoutMs && { "grpc-timeout": `${timeoutMs}m` }) };
      const client = new grpcWeb.GrpcWebClientBase({ format });
      let onRequestId;
      // An outcome may be reported before the response's headers.
      const requestId = new Promise((read) => (onRequestId = read));
      client
        .rpcCall(baseUrl + path, request, metadata, descriptor, async (error, response) => {
          const id = await requestId;
          if (!error) return resolve({ response: toJson(method.output, response), requestId: id });
          const sent = base64Decode(error.metadata?.["grpc-status-details-bin"] ?? "");
          const { details } = fromBinary(StatusSchema, sent);
          const typed = details.map(({ typeUrl, value }) => [typeUrl.split("/")[1], value]);
          resolve(failure(error.code, error.message, typed, id));
        })
        .on("metadata", (header) => onRequestId(header["x-request-id"]));
    });
}

const CLIENTS = {
  "connect-es Connect binary": connectEs(createConnectTransport, true),
  "connect-es Connect JSON": connectEs(createConnectTransport, false),
  "connect-es gRPC-Web binary": connectEs(createGrpcWebTransport, true),
  "connect-es gRPC-Web JSON": connectEs(createGrpcWebTransport, false),
  "Google gRPC-Web binary": google("binary"),
  "Google gRPC-Web text": google("text"),
};

window.callRpc = ([client, baseUrl, name, request, options]) => {
  const method = ScoringService.methods.find((each) => each.name === name);
  return CLIENTS[client](baseUrl, method, fromJson(method.input, request), options);
};
