PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint install references pins

demo: install
	$(BIN)/eigentext demo -c demo.et

test: install
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

references: install
	$(BIN)/python docs/references.py

pins:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet ".[dev]"
	build/pins/bin/python -m pip freeze --exclude eigentext > constraints.txt

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
