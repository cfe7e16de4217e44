# Each target sets up the environment that it needs, from the pinned versions.
PYTHON ?= python3
VENV ?= .venv
BIN = $(abspath $(VENV))/bin

.PHONY: demo app test test-semantic lint bench docs pins

demo: $(VENV)/.product
	cd docs/examples/class && $(BIN)/quillprint screen essay-3 --earlier essay-1 essay-2 \
		--sources readings --ignore prompt.txt

app: $(VENV)/.app
	$(BIN)/quillprint serve

test: $(VENV)/.tools
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

test-semantic: $(VENV)/.semantic
	QUILLPRINT_TEST_MODEL=1 $(BIN)/pytest tests/plugins/reuse/semantic/test_real_model.py

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: export QUILLPRINT_DATA := $(abspath $(QUILLPRINT_DATA))
bench: $(VENV)/.tools
	cd tests && $(BIN)/python -m benchmarks $(TOPICS)

docs: $(VENV)/.tools
	$(BIN)/python docs/reference/generate.py
	$(BIN)/mkdocs build --strict --config-file .mkdocs.yml

pins:
	uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --excludes .ci/without-torch.txt -o constraints.txt

$(VENV)/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(VENV)/.app: $(VENV)/.product
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[app]"
	touch $@

$(VENV)/.tools: $(VENV)/.product
	$(BIN)/pip install --quiet --constraint constraints.txt pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[all]" --group dev
	touch $@

$(VENV)/.semantic: $(VENV)/.tools
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[semantic]"
	touch $@
