# make bench                 the fast engine beside lavapipe, on the scenes in bench/scenes
# make bench-vector-paths    the AVX2 path beside the portable one, built without vectorisation
#
# Both take SCENES='alu foliage', and the first also THREADS='1 2' and ROUNDS=5.

.PHONY: bench bench-vector-paths

bench: $(BUILD)/gcnsim
	@GCNSIM=$< bench/frames $(SCENES)

bench-vector-paths:
	@$(MAKE) --no-print-directory $(JOBS) BUILD=$(BUILD)/scalar \
	    PORTABLE_CFLAGS=-fno-tree-vectorize $(BUILD)/scalar/gcnsim
	@GCNSIM=$(BUILD)/scalar/gcnsim bench/vector-paths $(SCENES)
