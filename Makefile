# On Windows, run make from Git Bash or MSYS2: the recipes need a POSIX shell.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
SCRIPTS := Scripts
else
PYTHON ?= python3
SCRIPTS := bin
endif
BIN := .venv/$(SCRIPTS)
LOWEST := build/lowest
INSTALLED := .venv/.installed

.PHONY: demo game test test-lowest lint lint-editor csharp csharp-build csharp-driver csharp-portability csharp-lint \
	drills bench fuzz unity-meta install requirements clean

demo: $(INSTALLED)
	$(BIN)/packhouse demo $(ARGS)

# By default the files with the fewest tests go last. Those are the slowest, and would leave the other cores idle.
test: $(INSTALLED)
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

# The tests, on the lowest version that pyproject.toml allows of each package that Packhouse runs on. Needs uv.
test-lowest:
	uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	uv pip compile --quiet --python $(LOWEST) pyproject.toml --extra production --resolution lowest-direct \
		--output-file $(LOWEST)/requirements.txt
	uv pip install --quiet --python $(LOWEST) --requirement $(LOWEST)/requirements.txt --editable '.[dev]'
	$(LOWEST)/$(SCRIPTS)/pytest $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	data=$$(mktemp -d) && $(BIN)/packhouse makemigrations --check --dry-run --data $$data && rm -r $$data

# The types, the lint and the layout of the editor's page. Needs Node.js 18 or later.
lint-editor:
	npm ci --silent --ignore-scripts
	npm run --silent check

# The vectors are 130 MB, so only this target installs them.
csharp: csharp-build $(INSTALLED)
	csharp/test
	csharp/test --mono
	$(BIN)/pip install --quiet --disable-pip-version-check cryptography-vectors==50.0.2
	$(BIN)/pytest tests/csharp $(ARGS)

game: $(INSTALLED)
	@bash -c 'source csharp/tools && need dotnet sdl display'
	csharp/build Packhouse.Game
	$(BIN)/python -m registry.demo.game $(ARGS)

csharp-build:
	csharp/build

# The program through which the drills and the benchmarks run the C# phone.
csharp-driver:
	csharp/build Packhouse.Driver

# Outside CI, because it takes minutes: the same tests with no JIT, and on ARM64.
csharp-portability: csharp-build
	set -e; for project in $(notdir $(wildcard csharp/*.Tests)); do \
		csharp/run-full-aot $$project; csharp/run-arm64 $$project; \
	done

csharp-lint:
	csharp/lint

drills: csharp-driver $(INSTALLED)
	$(BIN)/python -m tests.drills $(ARGS)

# In these two, only the C# parts fail if there is no .NET SDK.
bench: $(INSTALLED)
	-csharp/build Packhouse.Driver
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

fuzz: $(INSTALLED)
	-csharp/build Packhouse.Driver
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[fuzz]'
	$(BIN)/python -m tests.fuzz $(ARGS)

# After adding, moving or removing a file in unity/.
unity-meta:
	$(PYTHON) -m tests.unity.meta

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Packhouse needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

# After a change to the dependencies in pyproject.toml. Needs uv.
requirements:
	uv pip compile --quiet pyproject.toml --extra production --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt

clean:
	rm -rf .venv build dist .mypy_cache .pytest_cache .ruff_cache .import_linter_cache .hypothesis
