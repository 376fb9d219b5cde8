PYTHON ?= python3

.PHONY: vendor
vendor:
	$(PYTHON) hatch_build.py
