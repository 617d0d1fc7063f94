PYTHON ?= python3
BIN := .venv/bin
PINNED := --quiet --constraint constraints.txt

.PHONY: setup serve test test-packaging lint breaking generate bench image soak fuzz

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/serving: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install $(PINNED) --editable '.[traces]'
	touch $@

# The tools are large, and uv installs them ten times faster than pip.
.venv/ready: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install $(PINNED) uv
	$(BIN)/uv pip install $(PINNED) --python .venv --editable '.[dev,traces]'
	touch $@ .venv/serving

setup: .venv/ready

serve: .venv/serving
	$(BIN)/numdeck serve $(ARGS)

# The solver is compiled first, or every process of the tests would compile it at once.
test: setup
	$(BIN)/python -c 'from numdeck_service.numbers_game import solver; solver.warm_up()'
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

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
	$(BIN)/pip install $(PINNED) atheris
	for target in $(FUZZ_TARGETS); do \
		$(BIN)/python -m tests.soak.fuzz $$target $(FUZZ_SECONDS) || exit; \
	done
