# The tests of foreign code compare ours with what RADV makes of the same shaders.

run-tests: $(BUILD)/aco-compile
