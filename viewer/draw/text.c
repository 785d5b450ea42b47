/* Fonts, and the measuring, wrapping and drawing of text. */
#include "viewer/draw/text.h"

#include <SDL_ttf.h>
#include <string.h>

enum { GLYPH_LIMIT = 0x2800, ELLIPSIS = 0x2026 };

struct glyph {
    bool is_rendered;
    int advance, left;    /* in pixels */
    SDL_Surface *surface; /* white, with its shape in alpha; null if it is blank */
};

struct face {
    TTF_Font *font;
    struct glyph glyphs[GLYPH_LIMIT];
};

struct fonts {
    struct face faces[FONT_COUNT];
};

static const struct {
    const char *file;
    float size;
} styles[FONT_COUNT] = {
    [FONT_TEXT] = {FONT_FOLDER "/DejaVuSans.ttf", 12},
    [FONT_BOLD] = {FONT_FOLDER "/DejaVuSans-Bold.ttf", 12},
    [FONT_SMALL] = {FONT_FOLDER "/DejaVuSans.ttf", 11},
    [FONT_CODE] = {FONT_FOLDER "/DejaVuSansMono.ttf", 12},
    [FONT_SMALL_CODE] = {FONT_FOLDER "/DejaVuSansMono.ttf", 10},
};

struct fonts *fonts_open(float scale)
{
    if (TTF_Init() != 0)
        return NULL;
    struct fonts *fonts = allocate_zeroed(1, sizeof *fonts);
    for (size_t i = 0; i < FONT_COUNT; i++) {
        fonts->faces[i].font = TTF_OpenFont(styles[i].file, (int)(styles[i].size * scale + 0.3f));
        if (!fonts->faces[i].font) {
            fonts_close(fonts);
            return NULL;
        }
    }
    return fonts;
}

void fonts_close(struct fonts *fonts)
{
    if (!fonts)
        return;
    for (struct face *face = fonts->faces; face < fonts->faces + FONT_COUNT; face++) {
        for (size_t i = 0; i < GLYPH_LIMIT; i++)
            SDL_FreeSurface(face->glyphs[i].surface);
        TTF_CloseFont(face->font);
    }
    free(fonts);
    TTF_Quit();
}

static const struct glyph *glyph_of(const struct canvas *canvas, enum font font, uint32_t code)
{
    struct face *face = &canvas->fonts->faces[font];
    code = code < ' ' ? ' ' : code < GLYPH_LIMIT ? code : '?';
    struct glyph *glyph = &face->glyphs[code];
    if (!glyph->is_rendered) {
        int least_x = 0;
        TTF_GlyphMetrics32(face->font, code, &least_x, NULL, NULL, NULL, &glyph->advance);
        glyph->left = least_x < 0 ? least_x : 0;
        glyph->surface =
            TTF_RenderGlyph32_Blended(face->font, code, (SDL_Color){255, 255, 255, 255});
        glyph->is_rendered = true;
    }
    return glyph;
}

/* Takes one character from the text. A byte that is not UTF-8 stands for itself. */
static uint32_t take_character(const char **text)
{
    const uint8_t first = (uint8_t) * (*text)++;
    if (first < 0xc0 || (**text & 0xc0) != 0x80)
        return first;
    uint32_t following = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
    uint32_t code = first & (0x3fu >> following);
    for (; following && (**text & 0xc0) == 0x80; following--)
        code = code << 6 | (uint32_t)(*(*text)++ & 0x3f);
    return code;
}

/* The end of as much of the text as fits in a width, in points. */
static const char *fitting(const struct canvas *canvas, enum font font, const char *text,
                           float width)
{
    float left = width * canvas->scale + 0.5f;
    for (const char *next = text; *next; text = next) {
        left -= (float)glyph_of(canvas, font, take_character(&next))->advance;
        if (left < 0)
            break;
    }
    return text;
}

float text_width(const struct canvas *canvas, enum font font, const char *text)
{
    float width = 0;
    while (*text)
        width += (float)glyph_of(canvas, font, take_character(&text))->advance;
    return width / canvas->scale;
}

static int draw_glyph(struct canvas *canvas, const struct glyph *glyph, int x, int y,
                      uint32_t color)
{
    const SDL_Surface *surface = glyph->surface;
    const struct area clip = clipped_area(canvas, canvas->clip);
    x += glyph->left;
    for (int row = SDL_max(y, clip.top); surface && row < SDL_min(y + surface->h, clip.bottom);
         row++) {
        const uint32_t *shape = (const uint32_t *)surface->pixels + (row - y) * surface->pitch / 4;
        uint32_t *pixels = canvas->bitmap.pixels + row * canvas->bitmap.width;
        for (int at = SDL_max(x, clip.left); at < SDL_min(x + surface->w, clip.right); at++) {
            if (shape[at - x] >> 24)
                pixels[at] = mix(pixels[at], color, (float)(shape[at - x] >> 24) / 255);
        }
    }
    return glyph->advance;
}

static void draw_span(struct canvas *canvas, struct box box, struct pen pen, const char *text,
                      const char *end, bool is_cut)
{
    if (overlap(box, canvas->clip).height <= 0)
        return;
    const float height = (float)TTF_FontHeight(canvas->fonts->faces[pen.font].font);
    int x = (int)floorf(box.x * canvas->scale + 0.5f);
    const int y = (int)floorf(centre_of(box).y * canvas->scale - height / 2 + 0.25f);
    while (text < end)
        x += draw_glyph(canvas, glyph_of(canvas, pen.font, take_character(&text)), x, y, pen.color);
    if (is_cut)
        draw_glyph(canvas, glyph_of(canvas, pen.font, ELLIPSIS), x, y, pen.color);
}

void draw_text(struct canvas *canvas, struct box box, struct pen pen, const char *text)
{
    const char *end = fitting(canvas, pen.font, text, box.width);
    const bool is_cut = *end;
    if (is_cut)
        end = fitting(canvas, pen.font, text, box.width - text_width(canvas, pen.font, "…"));
    if (end > text)
        draw_span(canvas, box, pen, text, end, is_cut);
}

void draw_centred(struct canvas *canvas, struct box box, struct pen pen, const char *text)
{
    const float spare = box.width - text_width(canvas, pen.font, text);
    draw_text(canvas, inset(box, fmaxf(0, spare / 2), 0), pen, text);
}

void write_left(struct canvas *canvas, struct box *row, struct pen pen, const char *text)
{
    draw_text(canvas, *row, pen, text);
    cut_left(row, text_width(canvas, pen.font, text) + GAP);
}

void write_right(struct canvas *canvas, struct box *row, struct pen pen, const char *text)
{
    draw_text(canvas, cut_right(row, fminf(row->width, text_width(canvas, pen.font, text))), pen,
              text);
    cut_right(row, GAP);
}

/* Takes a line from the text and returns its end: at a space if there is one. */
static const char *take_line(const struct canvas *canvas, enum font font, const char **text,
                             float width)
{
    const char *start = *text, *end = fitting(canvas, font, start, width);
    const char *newline = memchr(start, '\n', (size_t)(end - start) + 1);
    if (newline) {
        *text = newline + 1;
        return newline;
    }
    const char *space = *end ? memrchr(start, ' ', (size_t)(end - start) + 1) : NULL;
    if (space && space > start + strspn(start, " "))
        end = space;
    if (end == start)
        take_character(&end);
    *text = end + strspn(end, " ");
    return end;
}

void write_paragraph(struct canvas *canvas, struct box *column, struct pen pen, const char *text)
{
    while (*text) {
        const char *start = text, *end = take_line(canvas, pen.font, &text, column->width);
        draw_span(canvas, cut_top(column, LINE_HEIGHT), pen, start, end, false);
    }
}

float paragraph_height(const struct canvas *canvas, float width, enum font font, const char *text)
{
    float height = 0;
    for (; *text; height += LINE_HEIGHT)
        take_line(canvas, font, &text, width);
    return height;
}
