PYTHON ?= python3
BIN := .venv/bin
MEMBERS := $(patsubst %/pyproject.toml,%,$(wildcard hippo_*/pyproject.toml plugins/*/pyproject.toml))
READY := .venv/ready
SOAK_SECONDS ?= 240
SOAK_FAULTS ?= 150
NODE := .tools/node/bin/node
NPM := PATH="$(CURDIR)/$(dir $(NODE)):$$PATH" npm install --no-audit --no-fund --no-package-lock

.PHONY: demo test soak lint format docs bench isolation agents openclaw

demo: $(READY)
	@$(BIN)/hippo demo

test: lint
	$(BIN)/pytest -n auto

# Faults at each operation's write steps, and minutes of everything at once. `make test` has a few.
soak: $(READY)
	HIPPO_SOAK_SECONDS=$(SOAK_SECONDS) HIPPO_SOAK_FAULTS=$(SOAK_FAULTS) \
		$(BIN)/pytest tests/faults --capture=no --timeout=0
	HIPPO_SOAK=1 $(BIN)/pytest tests/properties -n auto --timeout=0

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(addsuffix /src,$(MEMBERS))
# From the root, the members' folders would be taken for their packages.
	cd .venv && bin/lint-imports ../pyproject.toml

format: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

docs: $(READY)
	$(BIN)/python docs/generate.py

bench: $(READY)
	$(BIN)/python benchmarks/speed.py

# Each member in an environment of its own. ARGS may name members, or be --no-tests.
isolation: $(READY)
	$(BIN)/python tests/isolation.py $(ARGS)

# The real agent CLIs that tests/real_agents drives. Without them those tests are skipped.
agents: $(NODE)
	$(NPM) --prefix .tools $$(cat tests/real_agents/versions.txt)

openclaw: $(NODE)
	$(NPM) --prefix .tools/openclaw --ignore-scripts openclaw@2026.9.6

# OpenClaw and Qwen Code need a newer Node than most systems have.
$(NODE):
	@command -v micromamba >/dev/null || { echo "Install micromamba, which fetches Node 24 for the agents."; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/node" --channel conda-forge 'nodejs>=24.16,<25'

$(READY): pyproject.toml constraints.txt $(addsuffix /pyproject.toml,$(MEMBERS))
	@echo "Setting up .venv"
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt uv
	@$(BIN)/uv pip install --quiet --python $(BIN)/python -c constraints.txt --group dev $(addprefix -e ,$(MEMBERS))
	@touch $@
