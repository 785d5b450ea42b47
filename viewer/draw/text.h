/* UTF-8 text on a canvas, from glyphs that are rendered once at the canvas's scale. */
#ifndef GCNSIM_VIEWER_DRAW_TEXT_H
#define GCNSIM_VIEWER_DRAW_TEXT_H

#include "viewer/draw/canvas.h"

enum font { FONT_TEXT, FONT_BOLD, FONT_SMALL, FONT_CODE, FONT_SMALL_CODE, FONT_COUNT };

struct pen {
    enum font font;
    uint32_t color;
};

#define PEN(font, color) ((struct pen){FONT_##font, COLOR_##color})

/* Null on failure, and then SDL_GetError() says why. */
struct fonts *fonts_open(float scale);
void fonts_close(struct fonts *fonts);

float text_width(const struct canvas *canvas, enum font font, const char *text);

/* One line, centred between the box's top and bottom. What does not fit ends in an ellipsis. */
void draw_text(struct canvas *canvas, struct box box, struct pen pen, const char *text);
void draw_centred(struct canvas *canvas, struct box box, struct pen pen, const char *text);

/* The same at one end of a row, from which they then cut the text and a gap. */
void write_left(struct canvas *canvas, struct box *row, struct pen pen, const char *text);
void write_right(struct canvas *canvas, struct box *row, struct pen pen, const char *text);

/* Wraps the text at the top of a column, and cuts its lines from that. */
void write_paragraph(struct canvas *canvas, struct box *column, struct pen pen, const char *text);
float paragraph_height(const struct canvas *canvas, float width, enum font font, const char *text);

#endif
