ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
# Recipes use only what sh and Windows' cmd have in common. To cmd, a path with / needs quotes.
RUN := "$(BIN)/python"
TOUCH := $(RUN) -c "import sys, pathlib; [pathlib.Path(name).touch() for name in sys.argv[1:]]"
# Containers often set this, and each process that a test starts would then compile its libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: docs pictures run test test-slow test-install lint bench

run: .venv/installed
	@"$(BIN)/buckler" odds ambush Raider Mara
	@$(RUN) -c "print()"
	@"$(BIN)/buckler" serve

test: .venv/installed-dev
	"$(BIN)/pytest" -n auto --maxprocesses 4

test-slow: .venv/installed-dev
	"$(BIN)/pytest" -m slow -n 2

# Builds the wheel and installs it, and the git URL, in clean environments.
test-install: .venv/installed-dev
	"$(BIN)/pytest" -m install

lint: .venv/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" --strict
	"$(BIN)/lint-imports"

# Redraws the manual's reference from the models and docstrings.
docs: .venv/installed-dev
	$(RUN) -m tools.reference

pictures: .venv/installed-dev
	$(RUN) -m tools.pictures

bench: .venv/installed-dev
	$(RUN) -m benchmarks

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(RUN) -m pip install --quiet --editable .
	$(RUN) -m compileall -q src
	@$(TOUCH) $@

.venv/installed-dev: pyproject.toml plugins/classic/pyproject.toml | .venv/pyvenv.cfg
	$(RUN) -m pip install --quiet --no-compile --editable ".[dev]" --editable plugins/classic
	$(RUN) -m compileall -q src
	@$(TOUCH) $@ .venv/installed
