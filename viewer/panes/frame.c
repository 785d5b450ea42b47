/* The frame's passes and draws, under a search box. */
#include "viewer/panes/panes.h"

static void start_search(struct viewer *viewer, uint32_t unused)
{
    (void)unused;
    browser_start_search(viewer);
}

static void draw_search(struct viewer *viewer, struct box box)
{
    struct ui *ui = &viewer->ui;
    const struct browser *browser = &viewer->browser;
    add_spot(ui, box, start_search, 0);
    fill_rounded(&ui->canvas, box, 4, browser->is_typing ? COLOR_CURRENT : COLOR_WELL);
    box = inset(box, GAP, 0);
    if (browser->is_typing || browser->search.text[0])
        draw_text(&ui->canvas, box, PEN(TEXT, WHITE),
                  label("%s%s", browser->search.text, browser->is_typing ? "|" : "").text);
    else
        draw_text(&ui->canvas, box, PEN(SMALL, FAINT),
                  "Search labels, pipelines, shaders and resources   ( / )");
}

static void draw_row(struct viewer *viewer, struct box box, uint32_t index)
{
    struct ui *ui = &viewer->ui;
    const struct outline_row *row = &frame_outline(viewer)->rows[index];
    const bool is_current = !row->is_pass && row->draw == selected_draw(viewer);
    if (is_current)
        reveal(ui, PANE_FRAME, box);
    if (overlap(box, ui->canvas.clip).height <= 0)
        return;
    if (add_row(ui, box, is_current, browser_select, index))
        ui->tip = label("%s", row->detail);
    box = inset(box, MARGIN, 0);
    cut_left(&box, row->is_pass ? 0 : MARGIN);
    write_left(&ui->canvas, &box, row->is_pass ? PEN(BOLD, TEXT) : PEN(TEXT, TEXT), row->title);
    draw_text(&ui->canvas, box, PEN(SMALL, DIM), row->detail);
}

void draw_frame(struct viewer *viewer, struct box box)
{
    struct ui *ui = &viewer->ui;
    struct box header = begin_pane(ui, &box, "Frame");
    add_button(ui, &header, "▶", '.');
    add_button(ui, &header, "◀", ',');
    draw_text(&ui->canvas, header, PEN(SMALL, DIM), counted(viewer->draw_count, "draw").text);
    draw_search(viewer, inset(cut_top(&box, ROW_HEIGHT + 2 * GAP), GAP, GAP));
    struct box column = begin_scroll(ui, PANE_FRAME, box);
    uint32_t listed = 0;
    for (uint32_t i = 0; i < frame_outline(viewer)->count; i++) {
        if (browser_lists(viewer, i)) {
            draw_row(viewer, cut_top(&column, ROW_HEIGHT), i);
            listed++;
        }
    }
    end_scroll(ui, PANE_FRAME, column);
    if (!listed && viewer->browser.search.text[0])
        draw_placeholder(ui, box, "No pass or draw has that text.");
}
