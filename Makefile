PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-avx2 lint install

demo: $(VENV)/installed-train
	$(BIN)/reinflect run --steps 160 --out out/demo --force

test: install
	$(PYTEST)

# The neural tests again, as on a processor without AVX-512 or bfloat16.
test-avx2: install
	ATEN_CPU_CAPABILITY=avx2 ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2 \
		$(PYTEST) tests/systems tests/adpositions/supersenses --ignore tests/systems/test_rules.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/installed-all

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit("reinflect needs Python 3.15 or later" * (sys.version_info < (3, 15)) or 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-train: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --constraint constraints.txt --editable ".[train]"
	touch $@

$(VENV)/installed-all: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --constraint constraints.txt --editable ".[train,cluster,adpositions,dev]"
	touch $@
