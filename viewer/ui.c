/* Clickable boxes, pane frames and scrolling. */
#include "viewer/ui.h"

#include <stdlib.h>

#include "viewer/keys.h"

enum { SWATCH_SIZE = 10, SCROLL_PADDING = 4 };

void ui_release(struct ui *ui)
{
    fonts_close(ui->canvas.fonts);
    free(ui->canvas.bitmap.pixels);
    free(ui->spots);
}

bool is_hovered(const struct ui *ui, struct box box)
{
    return !ui->ignores_mouse && contains(overlap(box, ui->canvas.clip), ui->mouse);
}

bool add_spot(struct ui *ui, struct box box, click_handler *click, uint32_t argument)
{
    if (ui->spot_count == ui->spot_capacity) {
        ui->spot_capacity = 2 * ui->spot_capacity + 64;
        ui->spots = resize_array(ui->spots, ui->spot_capacity, sizeof *ui->spots);
    }
    ui->spots[ui->spot_count++] = (struct spot){overlap(box, ui->canvas.clip), click, argument};
    return is_hovered(ui, box);
}

bool add_row(struct ui *ui, struct box box, bool is_current, click_handler *click,
             uint32_t argument)
{
    const bool hovered = add_spot(ui, box, click, argument);
    if (is_current)
        fill(&ui->canvas, box, COLOR_CURRENT);
    else if (hovered)
        tint(&ui->canvas, box, COLOR_WHITE, 0.05f);
    return hovered;
}

void add_button(struct ui *ui, struct box *row, const char *text, uint32_t key)
{
    const float width = fmaxf(24, text_width(&ui->canvas, FONT_SMALL, text) + 14);
    const struct box box = around(centre_of(cut_right(row, width)), width, 20);
    const bool hovered = add_spot(ui, box, press_key, key);
    fill_rounded(&ui->canvas, box, 4, hovered ? COLOR_HOVER : COLOR_BUTTON);
    draw_centred(&ui->canvas, box, PEN(SMALL, TEXT), text);
    if (hovered)
        ui->tip = label("%s   ( %s )", binding_of(key)->help, binding_of(key)->keys);
    cut_right(row, 4);
}

struct box begin_pane(struct ui *ui, struct box *box, const char *title)
{
    struct box header = cut_top(box, HEADER_HEIGHT);
    fill(&ui->canvas, header, COLOR_HEADER);
    fill(&ui->canvas, *box, COLOR_PANE);
    header = inset(header, MARGIN, 0);
    write_left(&ui->canvas, &header, PEN(BOLD, TEXT), title);
    cut_left(&header, 2);
    return header;
}

void draw_placeholder(struct ui *ui, struct box box, const char *text)
{
    struct canvas *canvas = &ui->canvas;
    const struct box clip = canvas->clip;
    struct box column = inset(box, 2 * MARGIN, 0);
    const float height = paragraph_height(canvas, column.width, FONT_TEXT, text);
    canvas->clip = overlap(clip, box);
    if (height <= LINE_HEIGHT) {
        draw_centred(canvas, column, PEN(TEXT, FAINT), text);
    } else {
        cut_top(&column, fmaxf(0, box.height - height) / 2);
        write_paragraph(canvas, &column, PEN(TEXT, FAINT), text);
    }
    canvas->clip = clip;
}

float swatch_width(const struct ui *ui, const char *meaning)
{
    return SWATCH_SIZE + text_width(&ui->canvas, FONT_SMALL, meaning) + 3 * GAP - 1;
}

void write_swatch(struct ui *ui, struct box *row, uint32_t color, const char *meaning)
{
    struct box box = cut_left(row, fminf(row->width, swatch_width(ui, meaning)));
    fill_rounded(&ui->canvas,
                 around(centre_of(cut_left(&box, SWATCH_SIZE)), SWATCH_SIZE, SWATCH_SIZE), 2,
                 color);
    cut_left(&box, GAP - 1);
    draw_text(&ui->canvas, box, PEN(SMALL, DIM), meaning);
}

struct box begin_scroll(struct ui *ui, enum pane pane, struct box window)
{
    struct scroll *scroll = &ui->scrolls[pane];
    scroll->follows |= window.height != scroll->window.height;
    ui->canvas.clip = scroll->window = window;
    return (struct box){window.x, window.y + SCROLL_PADDING - scroll->offset, window.width, 0};
}

static void scroll_to(struct ui *ui, struct scroll *scroll, float offset)
{
    ui->is_unsettled |= offset != scroll->offset;
    scroll->offset = offset;
}

void end_scroll(struct ui *ui, enum pane pane, struct box rest)
{
    struct scroll *scroll = &ui->scrolls[pane];
    struct box window = scroll->window;
    /* The column began with no height, so what has been cut from it shows as less than none. */
    const float extent = 2 * SCROLL_PADDING - rest.height, most = fmaxf(0, extent - window.height);
    scroll_to(ui, scroll, clamp(scroll->offset, 0, most));
    if (most > 0) {
        struct box thumb = inset(cut_right(&window, 7), 1.5f, 2);
        const float length = fmaxf(18, thumb.height * window.height / extent);
        thumb.y += (thumb.height - length) * scroll->offset / most;
        thumb.height = length;
        fill_rounded(&ui->canvas, thumb, 2, COLOR_INACTIVE);
    }
    ui->canvas.clip = canvas_box(&ui->canvas);
}

void reveal(struct ui *ui, enum pane pane, struct box selection)
{
    struct scroll *scroll = &ui->scrolls[pane];
    if (!scroll->follows)
        return;
    scroll->follows = false;
    const float context = clamp((scroll->window.height - selection.height) / 2, 0, 3 * LINE_HEIGHT);
    const struct box wanted = inset(scroll->window, 0, context);
    const float past = fmaxf(0, bottom_of(selection) - bottom_of(wanted));
    scroll_to(ui, scroll, roundf(scroll->offset + fminf(past, selection.y - wanted.y)));
}

struct rows visible_rows(const struct ui *ui, struct box column, float height, uint32_t count)
{
    const float above = (ui->canvas.clip.y - column.y) / height;
    const float shown = ui->canvas.clip.height / height;
    return (struct rows){(uint32_t)clamp(above, 0, (float)count),
                         (uint32_t)clamp(above + shown + 1, 0, (float)count)};
}
