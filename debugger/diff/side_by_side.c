/* A diff's three pictures as one, for a person to look at. */
#include <stb_easy_font.h>
#include <stdlib.h>

#include "base/bits.h"
#include "debugger/diff/diff.h"

enum {
    PANELS = 3,
    PANEL_SIZE = 384, /* that small pictures are magnified to */
    MARGIN = 16,
    TITLE_HEIGHT = 32,
    TITLE_SCALE = 2,
    MAX_TITLE_CHARS = 96,
    MAX_STROKES = 16 * MAX_TITLE_CHARS,
};

static const uint8_t background[4] = {30, 32, 36, 255}, ink[4] = {225, 228, 232, 255};

struct box {
    uint32_t x, y, width, height;
};

/* Alpha is left out, as on a screen. */
static void fill(const struct gcnsim_picture *picture, struct box box, const uint8_t color[4])
{
    for (size_t y = box.y; y < box.y + box.height; y++)
        for (size_t x = box.x; x < box.x + box.width; x++)
            memcpy(picture->rgba + 4 * (y * picture->width + x),
                   (uint8_t[]){color[0], color[1], color[2], 255}, 4);
}

/* The font has only ASCII. What is too wide loses its start, as a path best can. */
static void draw_title(const struct gcnsim_picture *picture, struct box box, const char *title)
{
    char ascii[MAX_TITLE_CHARS + 1] = {0}, *shown = ascii;
    title += strlen(title) - MIN(strlen(title), MAX_TITLE_CHARS);
    for (size_t i = 0; title[i]; i++)
        ascii[i] = (char)(title[i] >= ' ' && title[i] <= '~' ? title[i] : '?');
    while ((uint32_t)stb_easy_font_width(shown) * TITLE_SCALE > box.width)
        memset(++shown, '.', 3);

    struct corner {
        float x, y, z;
        uint8_t color[4];
    } strokes[MAX_STROKES][4];
    const int count = stb_easy_font_print(0, 0, shown, NULL, strokes, (int)sizeof strokes);
    for (int i = 0; i < count; i++) {
        const struct corner low = strokes[i][0], high = strokes[i][2];
        fill(picture,
             (struct box){box.x + (uint32_t)low.x * TITLE_SCALE,
                          box.y + (uint32_t)low.y * TITLE_SCALE,
                          (uint32_t)(high.x - low.x) * TITLE_SCALE,
                          (uint32_t)(high.y - low.y) * TITLE_SCALE},
             ink);
    }
}

static void draw_magnified(const struct gcnsim_picture *picture, uint32_t left, uint32_t top,
                           const struct gcnsim_picture *panel, uint32_t scale)
{
    const uint8_t *color = panel->rgba;
    for (uint32_t y = 0; y < panel->height; y++)
        for (uint32_t x = 0; x < panel->width; x++, color += 4)
            fill(picture, (struct box){left + x * scale, top + y * scale, scale, scale}, color);
}

struct gcnsim_picture *side_by_side(const struct gcnsim_diff *diff, const char *const titles[2],
                                    struct diag *diag)
{
    const struct gcnsim_picture *first = diff->pictures[0];
    if (!first) {
        diag_fail(diag, STATUS_BAD_INPUT, "no image was compared, so there is no picture");
        return NULL;
    }
    const uint32_t scale = MAX(PANEL_SIZE / MAX(first->width, first->height), 1);
    const uint32_t panel_width = MAX(first->width * scale, PANEL_SIZE);
    const uint32_t width = PANELS * (panel_width + MARGIN) + MARGIN;
    const uint32_t height = TITLE_HEIGHT + first->height * scale + 2 * MARGIN;
    struct gcnsim_picture *picture = calloc(1, sizeof *picture + (size_t)width * height * 4);
    if (!picture) {
        diag_fail(diag, STATUS_BAD_INPUT, "out of memory for a picture");
        return NULL;
    }

    *picture = (struct gcnsim_picture){width, height, (uint8_t *)(picture + 1)};
    fill(picture, (struct box){0, 0, width, height}, background);
    for (uint32_t i = 0; i < PANELS; i++) {
        const uint32_t left = MARGIN + i * (panel_width + MARGIN);
        draw_title(picture, (struct box){left, MARGIN, panel_width, TITLE_HEIGHT},
                   i < 2 ? titles[i] : "difference");
        draw_magnified(picture, left, MARGIN + TITLE_HEIGHT, diff->pictures[i], scale);
    }
    return picture;
}
