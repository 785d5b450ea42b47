# gcnsim-view, the program behind `gcnsim view`. It is built only where SDL is.

FONT_FOLDER ?= /usr/share/fonts/truetype/dejavu
VIEWER_PACKAGES := sdl2 SDL2_ttf

ifneq ($(shell pkg-config --exists $(VIEWER_PACKAGES) && echo yes),)
VIEWER_INCLUDES := -DFONT_FOLDER='"$(FONT_FOLDER)"' \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(VIEWER_PACKAGES)))
VIEWER_SOURCES := $(call sources_in,viewer) $(addprefix cli/,view.c command.c command_help.c near_name.c \
    output.c)

PROGRAMS += $(BUILD)/gcnsim-view
all: $(BUILD)/gcnsim-view

$(BUILD)/obj/viewer/%.o: INCLUDES += $(VIEWER_INCLUDES)
tidy/viewer/%: INCLUDES += $(VIEWER_INCLUDES)

$(BUILD)/gcnsim-view: $(call objects_of,$(VIEWER_SOURCES)) $(BUILD)/libgcnsim.a
	$(call say,LINK)$(LINK) $^ $(LIBS) $(shell pkg-config --libs $(VIEWER_PACKAGES)) -o $@
endif
