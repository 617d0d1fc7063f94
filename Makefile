PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup serve test test-packaging lint breaking generate bench image soak fuzz

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,traces]'
	touch $@

serve: setup
	$(BIN)/numdeck serve $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

test-packaging: setup
	$(BIN)/pytest -m packaging

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	$(BIN)/buf format --diff --exit-code protos

breaking: setup
	scripts/breaking.sh

generate: setup
	scripts/generate.sh

bench: setup
	$(BIN)/python -m tests.benchmarks.kernel
	$(BIN)/python -m tests.benchmarks.serving
	$(BIN)/python -m tests.benchmarks.dealing
	$(BIN)/python -m tests.benchmarks.footprint

# Any builder that takes Docker's arguments: BUILDER="podman build --format docker".
BUILDER ?= docker build

image:
	$(BUILDER) --file deploy/image/Dockerfile --tag numdeck $(ARGS) .

soak: setup
	$(BIN)/pytest --capture=no -o python_files='soak_*.py' tests/soak $(ARGS)

FUZZ_TARGETS ?= answers numbers variants
FUZZ_SECONDS ?= 600

fuzz: setup
	$(BIN)/pip install --quiet --constraint constraints.txt atheris
	for target in $(FUZZ_TARGETS); do \
		$(BIN)/python -m tests.soak.fuzz $$target $(FUZZ_SECONDS) || exit; \
	done
