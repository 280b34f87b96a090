PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-install lint bench

run: .venv/installed
	@$(BIN)/buckler odds ambush Raider Mara
	@echo
	@$(BIN)/buckler serve

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4

# Builds the wheel and installs it, and the git URL, in clean environments.
test-install: .venv/installed-dev
	$(BIN)/pytest -m install -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml plugins/classic/pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]' --editable plugins/classic
	@touch $@ .venv/installed
