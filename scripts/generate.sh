#!/usr/bin/env bash
# Regenerates everything that derives from protos/. Run it as `make generate`.
set -euo pipefail
cd "$(dirname "$0")/.."
bin=${BIN:-.venv/bin}

# An old protoc on purpose: code from a new one refuses to load on the older protobuf and grpcio
# that callers may have. It needs an old protobuf itself, hence an environment of its own.
tools=.tools/protoc
tools_bin=$tools/$(basename "$bin")
if [ ! -e $tools/ready ]; then
  $bin/python -m venv $tools
  $tools_bin/pip install --quiet grpcio-tools==1.62.3 mypy-protobuf==3.6.0 'setuptools<80'
  touch $tools/ready
fi

rm -f client/numdeck/v1/*_pb2*
protoc() { PATH=$tools_bin:$PATH $tools_bin/python -W ignore -m grpc_tools.protoc -I protos "$@"; }
protoc --python_out=client --mypy_out=quiet:client protos/numdeck/v1/*.proto
protoc --grpc_python_out=client protos/numdeck/v1/service.proto
# Generated modules drop the comments, and the OpenAPI document needs them.
protoc --include_source_info --descriptor_set_out=service/numdeck_service/contract.binpb \
  protos/numdeck/v1/*.proto

generate() {
  code=$($bin/python scripts/generate_client.py "$1")
  $bin/ruff format --stdin-filename "$2" <<<"$code" >"$2"
}
generate messages client/numdeck/v1/__init__.py
generate methods client/numdeck/_methods.py
$bin/python -c 'import json, numdeck_service.variants as v; print(json.dumps(v.json_schema(), indent=2))' \
  >docs/variant-schema.json
