# make bench                 the fast engine beside lavapipe, on the scenes in bench/scenes
# make bench-growth          two threads, ten times the pixels or triangles, and a whole small run
# make bench-vector-paths    the AVX2 path beside the portable one, built without vectorisation
#
# Where they apply: SCENES='alu foliage', THREADS='1 2' and ROUNDS=5.

.PHONY: bench bench-growth bench-vector-paths

bench: $(BUILD)/gcnsim
	@GCNSIM=$< bench/frames $(SCENES)

bench-growth: $(BUILD)/gcnsim
	@GCNSIM=$< bench/growth

bench-vector-paths:
	@$(MAKE) --no-print-directory $(JOBS) BUILD=$(BUILD)/scalar \
	    PORTABLE_CFLAGS=-fno-tree-vectorize $(BUILD)/scalar/gcnsim
	@GCNSIM=$(BUILD)/scalar/gcnsim bench/vector-paths $(SCENES)
