# Each target makes the environment that it needs in $(VENV).
PYTHON ?= python3
VENV ?= .venv
DATASET ?= wiki
TORCH ?= 2.16.0
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NED := $(BIN)/ned-build -d "$(DATASET)"

.PHONY: demo test corpus lint reference

# Build, release and validate a small real dataset in ./demo. It goes on if PyTorch cannot be installed.
demo: $(VENV)/.core
	-@$(MAKE) --no-print-directory $(VENV)/.model
	@$(BIN)/ned-build demo demo

test: $(VENV)/.test
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

# make corpus [DATASET=hp] [SOURCES="book1.epub book2.epub" [LICENCE=...] | WIKI=simplewiki [CONTACT=...]] [REPLACE=1]
corpus: $(VENV)/.core
ifdef WIKI
	$(NED) download "$(WIKI)" $(if $(DUMP_DATE),--date "$(DUMP_DATE)") $(if $(CONTACT),--contact "$(CONTACT)") $(if $(MIRROR),--mirror "$(MIRROR)")
endif
	$(NED) ingest $(SOURCES) $(if $(LICENCE),--licence "$(LICENCE)") $(if $(REPLACE),--replace)
	$(NED) extract-candidates

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: $(VENV)/.test
	$(BIN)/python -m tests.manual.command_reference > docs/commands.md

$(VENV)/.core: pyproject.toml
	@echo "Installing ned-builder in $(VENV)"
	@test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@$(INSTALL) --editable .
	@touch $@

# PyTorch's CPU build is a tenth the size of the default one. A PyTorch that is already there stays.
$(VENV)/.model: $(VENV)/.core
	@echo "Installing the extra 'model'"
	@$(BIN)/python -m pip show --quiet torch 2>/dev/null \
		|| $(INSTALL) "torch==$(TORCH)+cpu" 2>/dev/null \
		|| $(INSTALL) --retries 1 --index-url $(TORCH_CPU_INDEX) torch 2>/dev/null \
		|| echo "PyTorch's CPU build is out of reach, so its default build is installed."
	@$(INSTALL) --editable ".[model]"
	@touch $@

$(VENV)/.test: $(VENV)/.model
	@echo "Installing the test tools"
	@$(INSTALL) --editable ".[test]"
	@$(BIN)/python -c "from ned_builder.pipeline.demo_corpus import demo_excerpt; demo_excerpt()"
	@touch $@
