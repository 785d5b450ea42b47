/* The selected draw's primitives, and the vertices of one of them before and after the vertex
 * shader. For a dispatch, its waves. */
#include <inttypes.h>

#include "viewer/panes/looks.h"
#include "viewer/panes/panes.h"

enum { LIST_WIDTH = 190, NAME_WIDTH = 84, DIGITS = 7, MOST_LISTED_WAVES = 65536 };

static void select_primitive(struct viewer *viewer, uint32_t index)
{
    const struct gcnsim_draw_details *details = selected_details(viewer);
    if (details && index < details->primitive_count) {
        viewer->browser.instance = details->primitives[index]->instance;
        viewer->browser.primitive = details->primitives[index]->number;
    }
}

static void draw_list(struct viewer *viewer, struct box box,
                      const struct gcnsim_draw_details *details)
{
    struct ui *ui = &viewer->ui;
    const uint32_t selected = selected_primitive(viewer);
    struct box column = begin_scroll(ui, PANE_PRIMITIVES, box);
    if (selected != GCNSIM_NONE)
        reveal(ui, PANE_PRIMITIVES, row_at(column, LINE_HEIGHT, selected));
    const struct rows rows = visible_rows(ui, column, LINE_HEIGHT, details->primitive_count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        const struct gcnsim_primitive *primitive = details->primitives[i];
        const struct box row = row_at(column, LINE_HEIGHT, i);
        add_row(ui, row, i == selected, select_primitive, i);
        struct label text = label("primitive %u", primitive->number);
        if (primitive->instance)
            label_append(&text, ", instance %u", primitive->instance);
        draw_text(&ui->canvas, inset(row, MARGIN, 0), PEN(SMALL, TEXT), text.text);
    }
    cut_top(&column, (float)details->primitive_count * LINE_HEIGHT);
    end_scroll(ui, PANE_PRIMITIVES, column);
}

/* Its attributes, its position, and then its parameters. */
static struct label value_text(const struct viewer *viewer, const struct gcnsim_vertex *vertex,
                               uint32_t row)
{
    if (row < vertex->attribute_count && !vertex->attributes[row]->is_in_range)
        return label("outside its buffer");
    struct label text = {""};
    for (uint32_t i = 0; i < 4; i++) {
        const struct label number =
            row < vertex->attribute_count ? number_label(vertex->attributes[row]->values[i], DIGITS)
            : row == vertex->attribute_count
                ? number_label(vertex->position[i], DIGITS)
                : register_label(vertex->parameters[4 * (row - vertex->attribute_count - 1) + i],
                                 viewer->numbers, DIGITS);
        label_append(&text, "%s%s", i ? " " : "", number.text);
    }
    return text;
}

static struct label value_name(const struct gcnsim_vertex *vertex, uint32_t row)
{
    if (row < vertex->attribute_count)
        return label("in %u", vertex->attributes[row]->location);
    return row == vertex->attribute_count ? label("out position")
                                          : label("out param%u", row - vertex->attribute_count - 1);
}

static void draw_table(struct viewer *viewer, struct box box,
                       const struct gcnsim_primitive *primitive)
{
    struct ui *ui = &viewer->ui;
    const struct gcnsim_vertex *first = primitive->vertices[0];
    const float width = (box.width - NAME_WIDTH - MARGIN) / (float)primitive->vertex_count;
    struct box titles = cut_top(&box, ROW_HEIGHT);
    cut_left(&titles, NAME_WIDTH);
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        const struct box cell = cut_left(&titles, width);
        if (add_row(ui, cell, false, browser_step_vertex, i))
            ui->tip = label("Step through this vertex's wave");
        draw_text(&ui->canvas, cell, PEN(SMALL, ACCENT),
                  label("vertex %u", primitive->vertices[i]->index).text);
    }
    struct box column = begin_scroll(ui, PANE_VERTICES, box);
    for (uint32_t value = 0; value <= first->attribute_count + first->parameter_count; value++) {
        struct box row = cut_top(&column, LINE_HEIGHT);
        draw_text(&ui->canvas, cut_left(&row, NAME_WIDTH), PEN(SMALL, DIM),
                  value_name(first, value).text);
        for (uint32_t i = 0; i < primitive->vertex_count; i++) {
            const struct label text = value_text(viewer, primitive->vertices[i], value);
            const struct box cell = cut_left(&row, width - GAP);
            cut_left(&row, GAP);
            if (is_hovered(ui, cell))
                ui->tip = text;
            draw_text(&ui->canvas, cell, PEN(SMALL_CODE, TEXT), text.text);
        }
    }
    end_scroll(ui, PANE_VERTICES, column);
}

static void draw_waves(struct viewer *viewer, struct box box,
                       const struct gcnsim_draw_details *details)
{
    struct ui *ui = &viewer->ui;
    const uint32_t waves = details->workgroup_waves;
    const uint64_t total = details->workgroups * waves;
    const uint32_t count = total < MOST_LISTED_WAVES ? (uint32_t)total : MOST_LISTED_WAVES;
    struct box header = begin_pane(ui, &box, "Waves");
    if (count < total)
        write_right(&ui->canvas, &header, PEN(SMALL, DIM),
                    label("the first %u of %" PRIu64, count, total).text);
    if (details->problem)
        draw_text(&ui->canvas, header, PEN(SMALL, KILLED), details->problem);
    ui->panes[PANE_VERTICES] = box;
    struct box column = begin_scroll(ui, PANE_VERTICES, box);
    const struct rows rows = visible_rows(ui, column, LINE_HEIGHT, count);
    for (uint32_t i = rows.first; waves && i < rows.end; i++) {
        const struct box row = row_at(column, LINE_HEIGHT, i);
        if (add_row(ui, row, false, browser_step_compute, i))
            ui->tip = label("Step through this wave");
        draw_text(&ui->canvas, inset(row, MARGIN, 0), PEN(SMALL, ACCENT),
                  label("workgroup %u, wave %u", i / waves, i % waves).text);
    }
    cut_top(&column, (float)count * LINE_HEIGHT);
    end_scroll(ui, PANE_VERTICES, column);
}

void draw_vertices(struct viewer *viewer, struct box box)
{
    struct ui *ui = &viewer->ui;
    const struct gcnsim_draw_details *details = selected_details(viewer);
    if (details && details->workgroups) {
        draw_waves(viewer, box, details);
        return;
    }
    struct box header = begin_pane(ui, &box, "Vertices");
    add_button(ui, &header, "Wireframe", 'u');
    if (!details)
        return;
    struct label count = counted(details->assembled, "primitive");
    if (details->primitive_count < details->assembled)
        label_append(&count, "; the first %u are listed and drawn", details->primitive_count);
    write_left(&ui->canvas, &header, PEN(SMALL, DIM), count.text);
    if (details->problem)
        draw_text(&ui->canvas, header, PEN(SMALL, KILLED), details->problem);
    ui->panes[PANE_PRIMITIVES] = cut_left(&box, LIST_WIDTH);
    cut_left(&box, MARGIN);
    ui->panes[PANE_VERTICES] = box;
    draw_list(viewer, ui->panes[PANE_PRIMITIVES], details);
    if (selected_primitive(viewer) != GCNSIM_NONE)
        draw_table(viewer, box, details->primitives[selected_primitive(viewer)]);
    else if (details->primitive_count)
        draw_placeholder(ui, box, "The selected primitive is not among those listed.");
}
