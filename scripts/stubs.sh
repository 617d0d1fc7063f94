#!/usr/bin/env bash
# Generates client code from protos/, with protoc and local plugins. See docs/clients.md.
set -euo pipefail

usage="Usage: $0 [--out FOLDER] [--go-package IMPORT_PATH] [go] [java] [php] [typescript]

With no language, all four are generated, each into a folder of its own under FOLDER.
  --out         where the code goes; stubs if absent
  --go-package  the import path of the Go code; numdeck/v1 if absent"

protos=$(realpath "$(dirname "$(realpath "$0")")/../protos") # an app may link to this script
files=$(cd "$protos" && echo numdeck/v1/*.proto)
out=stubs
go_package=numdeck/v1
languages=
PATH=$PWD/node_modules/.bin:$PATH # an app's own plugin matches its runtime

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

# need HOW_TO_INSTALL NAME...: prints the path of the program, which has one of these names.
need() {
  local name
  for name in "${@:2}"; do
    command -v "$name" && return
  done
  fail "$2 is not on PATH. Install $1."
}

# Each adds to `flags` what protoc needs for its language.

go_flags() {
  local messages calls file options=paths=import,module=$go_package
  messages=$(need "google.golang.org/protobuf/cmd/protoc-gen-go" protoc-gen-go)
  calls=$(need "google.golang.org/grpc/cmd/protoc-gen-go-grpc" protoc-gen-go-grpc)
  # The import path is the app's to choose, so the protos have no go_package.
  for file in $files; do
    options+=",M$file=$go_package;numdeckv1"
  done
  flags+=(
    "--plugin=protoc-gen-go=$messages" "--go_out=$out/go" "--go_opt=$options"
    "--plugin=protoc-gen-go-grpc=$calls" "--go-grpc_out=$out/go" "--go-grpc_opt=$options"
  )
}

java_flags() {
  local calls
  calls=$(need "grpc-java's plugin for protoc" protoc-gen-grpc-java grpc_java_plugin)
  flags+=(
    "--java_out=$out/java" "--plugin=protoc-gen-grpc-java=$calls" "--grpc-java_out=$out/java"
  )
}

php_flags() {
  local calls
  calls=$(need "gRPC's PHP plugin for protoc" grpc_php_plugin)
  flags+=("--php_out=$out/php" "--plugin=protoc-gen-grpc-php=$calls" "--grpc-php_out=$out/php")
}

typescript_flags() {
  local messages
  messages=$(need "@bufbuild/protoc-gen-es with npm" protoc-gen-es)
  flags+=(
    "--plugin=protoc-gen-es=$messages" "--es_out=$out/typescript"
    "--es_opt=target=ts,import_extension=js"
  )
}

while [ $# -gt 0 ]; do
  case $1 in
  --out | --go-package)
    [ -n "${2:-}" ] || fail "$1 needs a value." 2
    if [ "$1" = --out ]; then out=$2; else go_package=${2%/}; fi
    shift
    ;;
  go | java | php | typescript) [[ $languages == *$1* ]] || languages+=" $1" ;;
  -h | --help) echo "$usage" && exit ;;
  *) fail "$1 is no language or option here."$'\n\n'"$usage" 2 ;;
  esac
  shift
done
languages=${languages:-go java php typescript}

protoc=$(need "protoc 3.15 or later" protoc)
flags=()
for language in $languages; do
  "${language}_flags"
done
for language in $languages; do
  mkdir -p "$out/$language"
done
# shellcheck disable=SC2086 # one word for each file
"$protoc" "--proto_path=$protos" "${flags[@]}" $files
for language in $languages; do
  echo "Wrote $out/$language"
done
