PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
SOURCES := $(shell find yarnsim web examples -name __pycache__ -prune -o -print) setup.py

.PHONY: help install run test conformance trials bench scaling answers lint format

help: ## List these targets
	@grep -hE '^[a-z]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 14

install: $(VENV)/compiled ## Build the compiled wheel and install it in .venv

run: install ## Open the dashboard
	$(BIN)/yarnsim serve $(ARGS)

test: install ## Run the tests on the compiled build
	$(BIN)/pytest -n auto $(ARGS)

conformance: install ## Compare with Hadoop itself on fresh random cases (SEED=, COUNT=); needs a JDK and Maven
	$(BIN)/python oracle/conformance.py $(if $(SEED),--seed $(SEED)) $(if $(COUNT),--count $(COUNT))
	$(BIN)/python oracle/quirks.py tests/scheduler/quirks/*.yaml
	$(BIN)/python oracle/odd_files.py
	$(BIN)/python oracle/real_files.py ../shared/corpus/fair-scheduler

trials: install ## Run the long checks: the corpus, a million rows, a real ResourceManager
	$(BIN)/pytest trials -rsP $(ARGS)

bench: install ## Time yarnsim beside Hadoop (ALL=1, SEED=, SHAPES=, EVENTS=1); needs a JDK and Maven
	$(BIN)/python benchmarks/against_hadoop.py $(if $(ALL),--all) $(if $(SEED),--seed $(SEED)) $(if $(EVENTS),--events) $(SHAPES)

scaling: install ## Time how yarnsim grows with its input, and what its options cost (SEED=)
	$(BIN)/python benchmarks/scaling.py $(if $(SEED),--seed $(SEED))

answers: install ## Have Hadoop answer again the cases that the tests hold
	$(BIN)/python oracle/conformance.py --seed 0 --count 30 --record tests/conformance/cases.tar.xz

lint: $(VENV)/tools ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=web $(BIN)/lint-imports

format: $(VENV)/tools ## Fix what ruff can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

# An editable install is the quickest way to have pip fetch the dependencies.
$(VENV)/tools: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --editable '.[dev,postgresql]'
	touch $@

# build/ keeps the C files and libraries, so only a change to the engine compiles again.
$(VENV)/compiled: $(VENV)/tools $(SOURCES)
	@echo "Building yarnsim (compiling the engine takes a couple of minutes)"
	@find build/lib* -type f ! -name '*.so' -delete 2>/dev/null || true
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --force-reinstall .
	touch $@
