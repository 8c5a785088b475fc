PYTHON ?= python3
BIN := .venv/bin
FLOORS := .venv/floors
# Written so that any Python can run it.
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11) and \
	"%s is Python %s, and Selective needs 3.11 or newer. Name one, as in: make PYTHON=python3.12" \
	% (sys.executable, sys.version.split()[0]))

.PHONY: run test test-fast test-floors lint

run: .venv/app
	$(BIN)/streamlit run app.py

test: .venv/dev
	$(BIN)/python -m pytest -n 2

# For everyday work: no browser, no database and no long simulation.
test-fast: .venv/dev
	$(BIN)/python -m pytest -n 2 --ignore tests/browser -m "not slow"

# The tests that need no browser, on exactly the oldest versions that requirements.txt allows.
test-floors: $(FLOORS)/dev
	$(FLOORS)/bin/python -m pytest -n 2 --ignore tests/browser

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# An environment that is too old or half made is replaced.
.venv/app: requirements.txt pyproject.toml
	@$(BIN)/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null || \
		{ $(PYTHON) -c '$(NEW_ENOUGH)' && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: .venv/app
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

$(FLOORS)/dev: .venv/app
	$(BIN)/python -m venv --clear $(FLOORS)
	sed 's/>=/==/' requirements.txt > $(FLOORS)/constraints.txt
	$(FLOORS)/bin/python -m pip install --quiet --constraint $(FLOORS)/constraints.txt --editable ".[dev]"
	touch $@
