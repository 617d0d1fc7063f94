ifeq ($(OS),Windows_NT)
PYTHON ?= python
SCRIPTS := Scripts
else
PYTHON ?= python3
SCRIPTS := bin
endif
export BIN := .venv/$(SCRIPTS)
LOWEST := .venv-lowest
PINNED := --quiet --constraint constraints.txt

# uv leaves bytecode to the first import. Unless it is kept, a server takes twice as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup serve solver test test-lowest test-packaging lint breaking generate
.PHONY: bench image soak fuzz

$(BIN)/activate:
	$(PYTHON) -m venv .venv

.venv/serving: pyproject.toml constraints.txt | $(BIN)/activate
	$(BIN)/pip install $(PINNED) --editable '.[traces]'
	touch $@

# The tools are large, and uv installs them ten times faster than pip.
.venv/ready: pyproject.toml constraints.txt | $(BIN)/activate
	$(BIN)/pip install $(PINNED) uv
	$(BIN)/uv pip install $(PINNED) --python .venv --editable '.[dev,traces]'
	touch $@ .venv/serving

setup: .venv/ready

serve: .venv/serving
	$(BIN)/numdeck serve $(ARGS)

# Compiled before the tests start, or each of their processes would compile it. The first time,
# another core loads the tests meanwhile, which compiles all that they import.
solver: setup
	test -e .venv/collected || $(BIN)/pytest --collect-only >.venv/collected 2>&1 & \
	$(BIN)/python -c 'from numdeck_service.numbers_game import solver; solver.warm_up()' && \
	$(BIN)/python -c 'from numdeck_service.api import json_out; json_out.load_printer()' && wait

# A file's tests share servers, so they stay in one process.
test: solver
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		--no-loadscope-reorder $(ARGS)

# Each dependency is at its lower bound. The rest are as in constraints.txt wherever that fits,
# since uv keeps what it can of an existing output file.
$(LOWEST)/ready: .venv/ready
	$(BIN)/uv venv --quiet --clear --python .venv $(LOWEST)
	$(BIN)/uv pip compile --quiet pyproject.toml --extra traces --no-deps \
		--resolution lowest-direct --output-file $(LOWEST)/bounds.txt
	cp constraints.txt $(LOWEST)/pins.txt
	$(BIN)/uv pip compile --quiet pyproject.toml --extra traces --extra test \
		--constraint $(LOWEST)/bounds.txt --output-file $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --requirement $(LOWEST)/pins.txt --editable .
	touch $@

# The tests that lean most on the dependencies, and those that lean on their internals.
LOWEST_TESTS ?= tests/api tests/client tests/variants tests/test_messages.py \
	tests/classroom/play tests/classroom/test_printing.py tests/classroom/test_wording.py \
	tests/classroom/marking \
	$(patsubst %,tests/classroom/lti/test_%.py,deep_linking grades keys launch) \
	$(patsubst %,tests/cli/test_%.py,commands load load_checks mark) \
	$(patsubst %,tests/connect/test_%.py,connect grpc_web) \
	$(patsubst %,tests/server/test_%.py,access grpc http json telemetry workers) \
	$(patsubst %,tests/server/test_%.py,connections libraries tls_connections) \
	tests/numbers_game/solver/test_cache.py

# Two versions of Numba would overwrite each other's cache.
test-lowest: $(LOWEST)/ready
	NUMBA_CACHE_DIR="$(CURDIR)/$(LOWEST)/solver" \
		$(LOWEST)/$(SCRIPTS)/pytest -m 'not browser and not connectrpc' $(LOWEST_TESTS) $(ARGS)

test-packaging: solver
	$(BIN)/pytest -m packaging tests/test_packaging.py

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
	$(BIN)/python -m tests.benchmarks.operations
	$(BIN)/python -m tests.benchmarks.moves
	$(BIN)/python -m tests.benchmarks.serving
	$(BIN)/python -m tests.benchmarks.first_hands
	$(BIN)/python -m tests.benchmarks.parts
	$(BIN)/python -m tests.benchmarks.dealing
	$(BIN)/python -m tests.benchmarks.rounds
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
	$(BIN)/pip install $(PINNED) atheris
	for target in $(FUZZ_TARGETS); do \
		$(BIN)/python -m tests.soak.fuzz $$target $(FUZZ_SECONDS) || exit; \
	done
