.PHONY: demo

demo:
	@tools/install-packages build
	@$(MAKE) --no-print-directory $(JOBS) all
	@tools/demo $(BUILD)
