BIN := .venv/bin
DATA := $(or $(LITTLEFOX_DATA),data)
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile

# Without cached bytecode, each dbt process would compile dbt again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-all test-slow test-install test-spark lint reproduce bench docs lock

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock .python-version
	@scripts/install.sh dev
	@touch $@

demo: install
	$(BIN)/littlefox demo

test: install
	$(PYTEST) -m 'not slow'

test-all: test test-slow test-install test-spark

# Tests on the public data sets run when LITTLEFOX_DATA names their directory.
test-slow: install
	$(PYTEST) -m 'slow and not install and not spark'

test-install: install
	$(BIN)/pytest -m install tests/integration/test_install.py

# The two test processes start a cluster each: one for the comparison with DuckDB, and one for the other tests.
test-spark: install
	@scripts/install.sh spark
	$(PYTEST) -m spark tests/engines

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python scripts/lint_sql.py

reproduce: install
	$(BIN)/python -m scripts.reproduce '$(DATA)'

bench: install
	@scripts/install.sh bench
	$(BIN)/python -m benchmarks.run '$(DATA)' $(BENCH)

docs: install
	$(BIN)/python -m scripts.reference_docs
	$(BIN)/python -m scripts.validation_tables

lock: install
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-annotate --upgrade \
		--custom-compile-command 'make lock' --output-file requirements.lock pyproject.toml
