PYTHON ?= python3
.DEFAULT_GOAL := run
TOOLCHAINS ?= /opt/configure-wizard-toolchains
BIN := .venv/bin
export TOOLCHAINS

.PHONY: run test lint toolchains test-real test-release compare benchmark screenshots docs

.venv/ready: pyproject.toml
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '.[dev]' --config-settings editable_mode=compat
	touch $@

# ARGS are the wizard's, as in: make run ARGS="--workspace ~/src/tensorflow"
run: .venv/ready
	$(BIN)/configure-wizard $(ARGS)

test: .venv/ready
	$(BIN)/pytest -q -n auto $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

toolchains:
	tests/real/install.sh $(TOOLCHAINS)

test-real: .venv/ready toolchains
	$(BIN)/pytest -q -n 2 -m real $(ARGS)

test-release: .venv/ready
	tests/tools/release.sh

compare: .venv/ready
	$(BIN)/python -m tests.tools.compare $(CHECKOUTS)

benchmark: .venv/ready
	$(BIN)/python -m tests.tools.benchmark $(CHECKOUTS) --cuda $(TOOLCHAINS)/cuda-12.2 --clang /usr/lib/llvm-19/bin/clang

screenshots: .venv/ready
	$(BIN)/python -m tests.tools.screenshots

docs: .venv/ready
	$(BIN)/python -m tests.tools.pages
