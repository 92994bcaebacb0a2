PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
SOURCES := $(shell find yarnsim web examples -name __pycache__ -prune -o -print) setup.py mypyc.ini
# Installs the requirements that a Python expression picks from pyproject.toml, which it knows as `p`.
PIP_INSTALL = $(BIN)/python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb")); print(*$(1), sep="\n")' \
	> $@.txt && $(BIN)/pip install --quiet --requirement $@.txt

# The tests start many processes, and without bytecode each would compile every library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help install run test conformance trials bench scaling speed answers schemas lint format

help: ## List these targets
	@grep -hE '^[a-z]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 14

install: ## Build the compiled wheel and install it in .venv
	@$(MAKE) --silent --jobs $(VENV)/compiled $(VENV)/tools

run: install ## Open the dashboard
	$(BIN)/yarnsim serve $(ARGS)

test: install ## Run the tests on the compiled build
	$(BIN)/pytest -n auto $(ARGS)

conformance: install ## Compare with Hadoop itself on fresh random cases (SEED=, COUNT=); needs JDK 25 and Maven
	$(BIN)/python oracle/conformance.py $(if $(SEED),--seed $(SEED)) $(if $(COUNT),--count $(COUNT))
	$(BIN)/python oracle/quirks.py tests/scheduler/quirks/*.yaml
	$(BIN)/python oracle/odd_files.py
	$(BIN)/python oracle/real_files.py ../shared/corpus/fair-scheduler

trials: install ## Run the long checks: faults, limits, packaging, the corpus, a real ResourceManager
	$(BIN)/pytest trials -rsP $(ARGS)

bench: install ## Time yarnsim beside Hadoop (ALL=1, SEED=, SHAPES=, EVENTS=1); needs JDK 25 and Maven
	$(BIN)/python benchmarks/against_hadoop.py $(if $(ALL),--all) $(if $(SEED),--seed $(SEED)) $(if $(EVENTS),--events) $(SHAPES)

scaling: install ## Time how yarnsim grows with its input, and what its options cost (SEED=)
	$(BIN)/python benchmarks/scaling.py $(if $(SEED),--seed $(SEED))

speed: install ## Time each feature of the command line and the library, at three sizes (ARGS=)
	$(BIN)/python benchmarks/features.py $(ARGS)

answers: install ## Have Hadoop answer again the cases that the tests hold
	$(BIN)/python oracle/conformance.py --seed 0 --count 30 --record tests/conformance/cases.tar.xz

schemas: install ## Write schemas/ again, after a change to the model
	for file in schemas/*.json; do $(BIN)/yarnsim schema $$(basename $$file .json) > $$file; done

lint: $(VENV)/tools ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=web $(BIN)/lint-imports

format: $(VENV)/tools ## Fix what ruff can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

$(VENV)/builder: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 15) and sys.exit("yarnsim needs Python 3.15 or later: set PYTHON=")'
	$(PYTHON) -m venv $(VENV)
	$(call PIP_INSTALL,p["build-system"]["requires"]) --no-compile
	touch $@

$(VENV)/tools: $(VENV)/builder
	$(call PIP_INSTALL,p["project"]["dependencies"])
	$(call PIP_INSTALL,p["project"]["optional-dependencies"]["dev"]) --no-compile
	touch $@

# build/ keeps the C files and libraries, so only a change to the engine compiles again.
$(VENV)/compiled: $(VENV)/builder $(SOURCES)
	@echo "Building yarnsim (compiling the engine takes a minute or two)"
	@find build/lib* -type f ! -name '*.so' -delete 2>/dev/null || true
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --force-reinstall .
	touch $@
