PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(shell find beetools bin man rules -type f ! -name '*.pyc')

.PHONY: help demo test slow floors lint bench oscar crash clean

help:
	@echo "make demo    crawl a small shop on loopback, change it, and show the changes"
	@echo "make test    run the tests, but for the slow ones"
	@echo "make slow    run the slow tests"
	@echo "make floors  run a small crawl on the oldest libraries that setup.py allows"
	@echo "make lint    run ruff, mypy and shellcheck"
	@echo "make crash   kill a crawl's stages 200 times, and compare the catalogues"
	@echo "make bench   measure speed and memory, also beside Scrapy on the pages in PAGES=FOLDER"
	@echo "make oscar   harvest and watch a django-oscar shop on loopback"

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Not editable, as that would leave out the man pages. A stale build/lib would bring back deleted files.
.venv/installed: $(SOURCES) | $(BIN)/pip
	rm -rf build/lib
	$(BIN)/pip install --quiet --disable-pip-version-check '.[xlsx]'
	touch $@

.venv/tools: setup.py | .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check '.[dev]'
	touch $@

demo: .venv/installed
	$(BIN)/python -m tests.demo

test: .venv/tools
	$(BIN)/pytest -n 2 -m 'not slow' $(TESTS)

slow: .venv/tools
	$(BIN)/pytest -n 2 -m slow $(TESTS)

.venv/floors/installed: setup.py | $(BIN)/pip
	$(PYTHON) -m venv --clear .venv/floors
	sed -n '/^TEST_TOOLS/,/^LINTERS/d; p' setup.py | grep -oE '"[a-z0-9_-]+(\[[a-z]+\])?>=[0-9.]+' | \
	    sed 's/"//; s/>=/==/' > .venv/floors/requirements.txt
	.venv/floors/bin/pip install --quiet --disable-pip-version-check \
	    -r .venv/floors/requirements.txt pytest pytest-timeout hypothesis
	touch $@

floors: .venv/floors/installed
	.venv/floors/bin/pytest tests/crawl/test_floors.py tests/parse/test_page.py

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	shellcheck bin/bee-crawl bin/completion.bash .ci/run

crash: .venv/tools
	CRASH_RUNS=40 $(BIN)/pytest -n 2 tests/crawl/test_crashes.py

bench: .venv/installed .venv/tools
	$(BIN)/python -m tests.bench $(if $(PAGES),--pages '$(PAGES)') $(CASES)

oscar: .venv/installed .venv/tools
	$(BIN)/python -m tests.oscar

clean:
	rm -rf .venv build *.egg-info
