/* The sheet of keys, made from the tables that give them their meanings. */
#include "viewer/choices.h"
#include "viewer/keys.h"
#include "viewer/panes/panes.h"

enum { WIDTH = 900, HEIGHT = 660, KEYS_WIDTH = 110, ENTRY_HEIGHT = 18 };

static const char *const mouse_help[][2] = {
    {"Click", "A pixel, fragment, lane, step, line or finding"},
    {"Click a margin", "Set a breakpoint on an instruction or a line"},
    {"Wheel, drag", "Zoom and pan the image; scroll a pane"},
};

static const char *const marks_help[][2] = {
    {"Outlined lanes", "White is selected; blue, the lanes that it read"},
    {"Empty lanes", "Not launched"},
    {"Blue address", "On the same source line as the current step"},
    {"Blue register", "Written by the current step"},
};

static void close_help(struct viewer *viewer, uint32_t shows)
{
    viewer->shows_help = shows;
}

static void write_title(struct canvas *canvas, struct box *column, const char *title)
{
    cut_top(column, MARGIN);
    draw_text(canvas, cut_top(column, HEADER_HEIGHT), PEN(BOLD, TEXT), title);
}

static void write_entry(struct canvas *canvas, struct box *column, const char *keys,
                        const char *help)
{
    struct box row = cut_top(column, ENTRY_HEIGHT);
    draw_text(canvas, cut_left(&row, KEYS_WIDTH), PEN(CODE, ACCENT), keys);
    draw_text(canvas, row, PEN(TEXT, DIM), help);
}

static void write_group(struct canvas *canvas, struct box *column, const char *title,
                        enum key_group group)
{
    write_title(canvas, column, title);
    for (const struct binding *binding = bindings; binding->forwards; binding++) {
        if (binding->group == group && binding->help)
            write_entry(canvas, column, binding->keys, binding->help);
    }
}

void draw_help(struct viewer *viewer)
{
    struct canvas *canvas = &viewer->ui.canvas;
    const struct box sheet = around(centre_of(canvas->clip), WIDTH, HEIGHT);
    add_spot(&viewer->ui, canvas->clip, close_help, false);
    tint(canvas, canvas->clip, COLOR_WINDOW, 0.7f);
    fill_rounded(canvas, inset(sheet, -1, -1), 9, COLOR_INACTIVE);
    fill_rounded(canvas, sheet, 8, COLOR_PANE);

    struct box right = inset(sheet, 3 * MARGIN, MARGIN), left = cut_left(&right, right.width / 2);
    write_group(canvas, &left, "Image", KEYS_IMAGE);
    write_title(canvas, &left, "Choices (with Shift, the previous)");
    for (enum choice choice = 0; choice < CHOICE_COUNT; choice++)
        write_entry(canvas, &left, label("%c", choices[choice].key).text, choices[choice].help);
    write_group(canvas, &left, "Window", KEYS_WINDOW);

    write_group(canvas, &right, "Wave", KEYS_WAVE);
    write_group(canvas, &right, "Frame", KEYS_FRAME);
    write_title(canvas, &right, "Mouse");
    for (size_t i = 0; i < COUNT_OF(mouse_help); i++)
        write_entry(canvas, &right, mouse_help[i][0], mouse_help[i][1]);
    write_title(canvas, &right, "Marks");
    for (size_t i = 0; i < COUNT_OF(marks_help); i++)
        write_entry(canvas, &right, marks_help[i][0], marks_help[i][1]);
}
