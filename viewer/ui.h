/* The parts that panes are made of. As a pane draws, it says which boxes react to the mouse; input
 * is then looked up among those of the last frame. */
#ifndef GCNSIM_VIEWER_UI_H
#define GCNSIM_VIEWER_UI_H

#include "viewer/draw/text.h"

struct viewer;

enum pane {
    PANE_IMAGE,
    PANE_HISTORY,
    PANE_WAVE,
    PANE_LISTING,
    PANE_FINDINGS,
    PANE_SOURCE,
    PANE_REGISTERS,
    PANE_FRAME,
    PANE_DRAW,
    PANE_VERTICES,
    PANE_PRIMITIVES, /* a part of the one before it */
    PANE_MENU,
    PANE_COUNT,
};

struct scroll {
    struct box window;
    float offset;
    bool follows; /* the selection has moved, and must be brought into view */
};

typedef void click_handler(struct viewer *viewer, uint32_t argument);

struct spot {
    struct box box;
    click_handler *click;
    uint32_t argument;
};

struct ui {
    struct canvas canvas;
    struct box panes[PANE_COUNT];
    struct scroll scrolls[PANE_COUNT];
    bool is_unsettled; /* drawing has moved something, so the frame must be drawn again */

    struct spot *spots; /* the later lie on top */
    size_t spot_count, spot_capacity;
    struct label tip; /* about what the mouse is on */

    struct point mouse;
    bool ignores_mouse; /* for what lies under a menu or the help */
    bool is_holding_image, is_dragging;
    struct point pressed_at;

    uint32_t menu; /* the choice whose menu is open, or GCNSIM_NONE */
    struct box menu_anchor;
};

void ui_release(struct ui *ui);

bool is_hovered(const struct ui *ui, struct box box);

/* Makes a box clickable, and returns whether the mouse is on it. */
bool add_spot(struct ui *ui, struct box box, click_handler *click, uint32_t argument);

/* The same, with the background of a row in a list. */
bool add_row(struct ui *ui, struct box box, bool is_current, click_handler *click,
             uint32_t argument);

/* Cuts a button that presses a key from the right of a row. */
void add_button(struct ui *ui, struct box *row, const char *text, uint32_t key);

/* Draws a pane's frame and title. Leaves its body in `box`, and returns the rest of its header. */
struct box begin_pane(struct ui *ui, struct box *box, const char *title);

/* A message in place of a pane's contents. */
void draw_placeholder(struct ui *ui, struct box box, const char *text);

/* Cuts a coloured square and its meaning from the left of a row. */
void write_swatch(struct ui *ui, struct box *row, uint32_t color, const char *meaning);
float swatch_width(const struct ui *ui, const char *meaning);

/* Clips to a window, and returns a column to cut the contents from; end_scroll() gets the rest. */
struct box begin_scroll(struct ui *ui, enum pane pane, struct box window);
void end_scroll(struct ui *ui, enum pane pane, struct box rest);

/* Tells a scrolling pane where its selection is. */
void reveal(struct ui *ui, enum pane pane, struct box selection);

/* Of `count` rows at the top of a column, those that show. */
struct rows {
    uint32_t first, end;
};

struct rows visible_rows(const struct ui *ui, struct box column, float height, uint32_t count);

static inline struct box row_at(struct box column, float height, uint32_t index)
{
    return (struct box){column.x, column.y + height * (float)index, column.width, height};
}

#endif
