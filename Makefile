# make         builds build/gcnsim and build/libgcnsim.a; installs nothing
# make test    sets the machine up, then runs the tests
# make demo    sets the machine up, then shows the discard artifact beside its fix
# make lint    clang-format, clang-tidy and the layering rules
# make format  rewrites the sources in our format
# make install installs under PREFIX (default /usr/local), within DESTDIR if that is set
# make deb     sets the machine up, then builds a Debian package

BUILD ?= build
CFLAGS ?= -O2 -g1
MAKEFLAGS += --no-builtin-rules

.PHONY: all clean
PROGRAMS := $(BUILD)/gcnsim
all: $(PROGRAMS) $(BUILD)/libgcnsim.a

clean:
	rm -rf $(BUILD)

sources_in = $(sort $(shell find $(wildcard $(1)) /dev/null -name '*.c'))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

include tools/mk/flags.mk
include tools/mk/library.mk
include $(filter-out tools/mk/flags.mk tools/mk/library.mk,$(wildcard tools/mk/*.mk))

-include $(shell find $(wildcard $(BUILD)/obj) /dev/null -name '*.d')
