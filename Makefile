ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2

# An overlay is a folder of older libraries, which hide those of .venv when it is on PYTHONPATH.
OVERLAYS ?= .venv/overlays
OLDEST := $(OVERLAYS)/transformers-5.13
TRANSFORMERS_4 := $(OVERLAYS)/transformers-4.51 $(OVERLAYS)/transformers-4.57

.PHONY: install test test-oldest test-transformers-4 lint quickstart

install: .venv/installed

.venv/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

$(OVERLAYS)/%: .ci/overlays/%.txt | install
	rm -rf $@
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --target $@ --requirement $<

test: install
	$(PYTEST) --dist loadfile

# The model, training and Hub tests again, on the oldest transformers that the package accepts.
# Its huggingface_hub lacks the pytest plugin that the one in .venv announces.
test-oldest: $(OLDEST)
	PYTHONPATH="$(abspath $(OLDEST))" $(PYTEST) --dist loadfile -p no:huggingface_hub -m "not download" \
		tests/model/*.py tests/model/saving tests/released tests/training tests/hub --ignore tests/hub/test_space.py

# Models that the package saves, loaded without it on the transformers of an Inference Endpoint, and on the last 4.
test-transformers-4: $(TRANSFORMERS_4)
	DROP_MULTISPAN_OVERLAYS="$(TRANSFORMERS_4)" $(PYTEST) tests/model/saving/test_library_versions.py -k answer_alike

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

quickstart: install
	$(BIN)/drop-multispan quickstart
