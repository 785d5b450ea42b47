/* The selected draw's state, bindings and uniform values. */
#include <string.h>

#include "viewer/panes/panes.h"

enum { NAME_WIDTH = 130 };

static void draw_property(struct ui *ui, struct box *column, const struct gcnsim_property *property)
{
    struct canvas *canvas = &ui->canvas;
    struct box row = cut_top(
        column, paragraph_height(canvas, column->width - NAME_WIDTH, FONT_SMALL, property->value));
    if (overlap(row, canvas->clip).height <= 0)
        return;
    if (is_hovered(ui, row))
        ui->tip = label("%s: %s", property->name, property->value);
    struct box name = cut_left(&row, NAME_WIDTH);
    name.width -= GAP;
    draw_text(canvas, cut_top(&name, LINE_HEIGHT), PEN(SMALL, DIM), property->name);
    write_paragraph(canvas, &row, PEN(SMALL, TEXT), property->value);
}

void draw_properties(struct viewer *viewer, struct box box)
{
    struct ui *ui = &viewer->ui;
    const struct gcnsim_draw_details *details = selected_details(viewer);
    begin_pane(ui, &box, details ? label("Draw %u", details->draw).text : "Draw");
    if (!details) {
        const struct result *result = current_result(viewer, JOB_DRAW);
        draw_placeholder(ui, box,
                         result                     ? result->error.message
                         : awaits(viewer, JOB_DRAW) ? "Working…"
                                                    : "There is no draw.");
        return;
    }
    struct box column = inset(begin_scroll(ui, PANE_DRAW, box), MARGIN, 0);
    for (uint32_t i = 0; i < details->property_count; i++) {
        const struct gcnsim_property *property = details->properties[i];
        if (!i || strcmp(property->group, details->properties[i - 1]->group) != 0)
            draw_text(&ui->canvas, cut_top(&column, ROW_HEIGHT), PEN(BOLD, TEXT), property->group);
        draw_property(ui, &column, property);
    }
    end_scroll(ui, PANE_DRAW, column);
}
