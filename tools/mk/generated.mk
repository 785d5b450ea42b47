# `make test` tries a few hundred random shaders; `make test-generated` tries many more.

FIRST_SEED ?= 0
SEEDS ?= 10000

.PHONY: test-generated

test-generated: $(BUILD)/tests/generated/agreement_test
	$< $(FIRST_SEED) $(SEEDS)
