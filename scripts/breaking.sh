#!/usr/bin/env bash
# Checks the contract against every earlier one in the history, the last landed among them.
set -euo pipefail
cd "$(dirname "$0")/.."

earlier=$(mktemp -d)
trap 'rm -rf "$earlier"' EXIT
for commit in $(git log --format=%h -- protos); do
  mkdir "$earlier/$commit"
  git archive "$commit:protos" | tar -x -C "$earlier/$commit"
  "${BIN:-.venv/bin}/buf" breaking protos --against "$earlier/$commit"
  echo "The contract keeps the promises of $commit."
done
