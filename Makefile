# Each target does its own set-up in .venv. Choose the interpreter with: make PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint browser

run: .venv/.installed
	$(BIN)/python -m incparse app $(ARGS)

test: .venv/.installed-dev browser
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For the page tests: Chromium on PATH, or else the system's package, or else Playwright's.
browser: .venv/.installed-dev
	@if ! command -v chromium >/dev/null && command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; \
	then apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium || true; fi
	@command -v chromium >/dev/null || $(BIN)/python -m playwright install chromium

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("incparse needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -r requirements.txt -e .
	@touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	$(BIN)/pip install -r requirements-dev.txt
	@touch $@
