PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/.installed
# Two files at a time, with a thread each: threads that outnumber the cores slow torch severalfold.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
MARKS ?= not cluster

.PHONY: run test test-cluster test-images lint bench

run: $(INSTALLED)
	$(BIN)/embodiflow run

test: $(INSTALLED)
	$(PYTEST) -m "$(MARKS)"

# Needs PostgreSQL and Redis: apt-get install postgresql redis-server
test-cluster: $(INSTALLED)
	$(PYTEST) -m cluster

# Needs root, what test-cluster needs, and: apt-get install buildah debootstrap docker-compose
test-images: $(INSTALLED)
	docker/build.sh
	$(BIN)/pytest docker/test_images.py

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(INSTALLED)
	$(BIN)/embodiflow bench

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --no-compile --constraint constraints.txt --editable '.[bench,cluster,dev]'
	@# pip would compile on one core. Some packages hold files that are not meant to compile.
	-$(BIN)/python -m compileall -qq -j 0 -x /tests/ tasks .venv/lib
	touch $@
