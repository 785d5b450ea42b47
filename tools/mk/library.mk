# libgcnsim and the command-line program.

# These go only into the Vulkan driver, and into gcnsim-radv.
ICD_FOLDERS := driver/icd debugger/live
RADV_HELPER_FOLDER := driver/device/radv/helper
LIBRARY_SOURCES := $(filter-out $(ICD_FOLDERS:=/%) $(RADV_HELPER_FOLDER)/%, \
    $(call sources_in,base isa compiler sim driver debugger))

# A file named *_simd.c is built once for each vector path; base/simd_path.h picks one at run time.
SIMD_SOURCES := $(filter %_simd.c,$(LIBRARY_SOURCES))
SIMD_CFLAGS ?= -O3
PORTABLE_CFLAGS ?= $(SIMD_CFLAGS)
AVX2_CFLAGS := -DSIMD_AVX2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt

LIBRARY_OBJECTS := $(call objects_of,$(filter-out $(SIMD_SOURCES),$(LIBRARY_SOURCES))) \
    $(SIMD_SOURCES:%.c=$(BUILD)/obj/%.portable.o) $(BUILD)/obj/compiler/source/glslang/bridge.o \
    $(BUILD)/obj/debugger/reduce/optimiser.o
ifneq ($(X86_64),)
LIBRARY_OBJECTS += $(SIMD_SOURCES:%.c=$(BUILD)/obj/%.avx2.o)
endif

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call say,CC)$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.o: %.cpp
	@mkdir -p $(@D)
	$(call say,CXX)$(COMPILE_CXX) -c $< -o $@

$(BUILD)/obj/%.avx2.o: %.c
	@mkdir -p $(@D)
	$(call say,CC)$(COMPILE) $(SIMD_CFLAGS) $(AVX2_CFLAGS) -c $< -o $@

$(BUILD)/obj/%.portable.o: %.c
	@mkdir -p $(@D)
	$(call say,CC)$(COMPILE) $(PORTABLE_CFLAGS) -c $< -o $@

$(BUILD)/libgcnsim.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	$(call say,AR)$(AR) qcs $@ $^

# Not through the archive, which would let one of two globals of the same name win in silence.
$(BUILD)/gcnsim: $(call objects_of,$(call sources_in,cli)) $(LIBRARY_OBJECTS)
	$(call say,LINK)$(LINK) $^ $(LIBS) -o $@
