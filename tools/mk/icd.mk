# The Vulkan driver and its manifest. It takes only what it uses from the archive, which keeps
# glslang out of the programs that load it.

VK_XML ?= /usr/share/vulkan/registry/vk.xml
ICD_OBJECTS := $(call objects_of,$(call sources_in,$(ICD_FOLDERS)))
ICD_LIBRARY := $(BUILD)/libvulkan_gcnsim.so
ICD_MANIFEST := $(BUILD)/gcnsim_icd.json
ICD_TABLES := $(BUILD)/generated/vulkan_api.h
ICD_LIBS := -lSPIRV-Tools -lstdc++ $(filter-out $(GLSLANG_LIBS),$(LIBS)) -lxcb -lxcb-shm -lX11-xcb
ICD_VERSION := $(shell sed -n 's/^VK_VERSION_\(.*\)_\(.*\)/\1.\2/p' driver/icd/advertised.txt)

INCLUDES += -I$(BUILD)

.PHONY: icd
all icd: $(ICD_MANIFEST)

# The script writes this file last, after the other tables.
$(ICD_TABLES): tools/vulkan_tables.py $(VK_XML) driver/icd/advertised.txt
	$(call say,GEN)python3 $^ $(@D)

$(ICD_OBJECTS): $(ICD_TABLES)
$(addprefix tidy/,$(call sources_in,$(ICD_FOLDERS))): $(ICD_TABLES)

# It is never unloaded, since a program that leaks its device leaves our threads behind.
$(ICD_LIBRARY): $(ICD_OBJECTS) $(BUILD)/libgcnsim.a driver/icd/exports.map
	$(call say,LINK)$(LINK) -shared $(if $(SANITIZE),,-Wl,--no-undefined) -Wl,--as-needed,-z,nodelete \
	    -Wl,--version-script=driver/icd/exports.map $(filter-out %.map,$^) $(ICD_LIBS) -o $@

$(ICD_MANIFEST): $(ICD_LIBRARY)
	$(call say,GEN)printf '{"file_format_version": "1.0.0", "ICD": %s}\n' \
	    '{"library_path": "./$(<F)", "api_version": "$(ICD_VERSION).0"}' >$@

$(BUILD)/tests/icd/%: LIBS += -lvulkan
