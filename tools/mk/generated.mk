# `make test` tries a sample of the random shaders; `make test-generated` tries many more.

FIRST_SEED ?= 0
SEEDS ?= 20000

.PHONY: test-generated

test-generated: $(BUILD)/tests/generated/agreement_test
	$< $(FIRST_SEED) $(SEEDS)
