PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(shell find beetools bin man rules -type f ! -name '*.pyc')

.PHONY: help demo test lint bench oscar crash clean

help:
	@echo "make demo    crawl a small shop on loopback, change it, and show the changes"
	@echo "make test    run the tests"
	@echo "make lint    run ruff, mypy and shellcheck"
	@echo "make crash   kill a crawl's stages 200 times, and compare the catalogues"
	@echo "make bench   measure speed and memory, also beside Scrapy and minet"
	@echo "make oscar   harvest and watch a django-oscar shop on loopback"

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Not editable, as that would leave out the man pages. A stale build/lib would bring back deleted files.
.venv/installed: $(SOURCES) | $(BIN)/pip
	rm -rf build/lib
	$(BIN)/pip install --quiet --disable-pip-version-check .
	touch $@

.venv/tools: setup.py | .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check '.[dev]'
	touch $@

demo: .venv/installed
	$(BIN)/python -m tests.demo

test: .venv/tools
	$(BIN)/pytest -n 2 $(TESTS)

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	shellcheck bin/bee-crawl bin/completion.bash .ci/run

crash: .venv/tools
	CRASH_RUNS=40 $(BIN)/pytest -n 2 tests/crawl/test_crashes.py

bench: .venv/installed .venv/tools
	$(BIN)/python -m tests.bench $(CASES)

oscar: .venv/installed .venv/tools
	$(BIN)/python -m tests.oscar

clean:
	rm -rf .venv build *.egg-info
