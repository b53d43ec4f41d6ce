# Each target installs what it needs into .venv, at the versions in requirements.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
SANDBOX_JS := layers/shared/python/crawler_factory/sandbox/js

.PHONY: discover demo test lint pins chromium cdk

discover: .venv/product
	@$(BIN)/crawler-factory discover "$$URL"

demo: .venv/product
	@$(BIN)/crawler-factory demo

test: .venv/tools
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	cd $(SANDBOX_JS) && npm ci --ignore-scripts --no-audit --no-fund && npm run lint
	$(BIN)/python -m crawler_factory.interfaces.api.local_server | npm --prefix dashboard run --silent types
	npm --prefix dashboard run lint

chromium:
	@command -v chromium >/dev/null || { \
		as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$as_root apt-get update -qq && \
		$$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium; }

# After this, `cdk deploy` works from the repository's root.
cdk: .venv/product
	@$(INSTALL) --constraint requirements.txt aws-cdk-lib constructs

pins:
	uv pip compile --quiet --universal --python-version 3.15 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o requirements.txt

.venv/product: pyproject.toml requirements.txt $(wildcard $(SANDBOX_JS)/*.js* dashboard/*.json dashboard/src/*.* dashboard/src/*/*.tsx)
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt uv
	@$(INSTALL) --constraint requirements.txt --reinstall-package crawler-factory --editable .
	@touch $@

.venv/tools: .venv/product
	@$(INSTALL) --requirement requirements.txt
	@npm --prefix dashboard ci --ignore-scripts --no-audit --no-fund
	@touch $@
