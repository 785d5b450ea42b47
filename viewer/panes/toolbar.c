/* The scene's name and a button for each choice; and the menu that a button opens. */
#include "viewer/choices.h"
#include "viewer/panes/panes.h"

enum { CHIP_HEIGHT = 26, MAX_ITEM_WIDTH = 130, MAX_MENU_ROWS = 20 };

static void open_menu(struct viewer *viewer, uint32_t choice)
{
    viewer->ui.menu = choice;
    viewer->ui.scrolls[PANE_MENU] = (struct scroll){.follows = true};
}

static void pick_item(struct viewer *viewer, uint32_t index)
{
    if (viewer->ui.menu != GCNSIM_NONE)
        choose(viewer, viewer->ui.menu, index);
    viewer->ui.menu = GCNSIM_NONE;
}

static void draw_chip(struct viewer *viewer, struct box *row, enum choice choice)
{
    struct ui *ui = &viewer->ui;
    struct canvas *canvas = &ui->canvas;
    const struct choice_info *info = &choices[choice];
    const struct choice_state state = choice_state(viewer, choice);
    const struct label item =
        state.count ? choice_item(viewer, choice, state.chosen) : label("none");
    const float width = text_width(canvas, FONT_SMALL, info->title) +
                        fminf(text_width(canvas, FONT_TEXT, item.text), MAX_ITEM_WIDTH) +
                        text_width(canvas, FONT_SMALL, "▾") + 2 * GAP + 2 * MARGIN;
    struct box chip = around(centre_of(cut_right(row, width)), width, CHIP_HEIGHT);
    cut_right(row, GAP);

    const bool hovered = add_spot(ui, chip, open_menu, choice);
    if (hovered)
        ui->tip = label("%s   ( %c )", info->help, info->key);
    if (ui->menu == choice)
        ui->menu_anchor = chip;
    fill_rounded(canvas, chip, 5, hovered || ui->menu == choice ? COLOR_HOVER : COLOR_HEADER);
    chip = inset(chip, MARGIN, 0);
    write_left(canvas, &chip, PEN(SMALL, DIM), info->title);
    write_right(canvas, &chip, PEN(SMALL, FAINT), "▾");
    draw_text(canvas, chip, PEN(TEXT, WHITE), item.text);
}

void draw_toolbar(struct viewer *viewer, struct box box)
{
    struct box row = inset(box, MARGIN, 0);
    add_button(&viewer->ui, &row, "?", '?');
    for (enum choice choice = CHOICE_COMPARE + 1; choice-- > 0;) {
        const bool ends_group =
            choice == CHOICE_OVERLAY || choice == CHOICE_ENGINE || choice == CHOICE_COMPARE;
        cut_right(&row, ends_group ? MARGIN : 0);
        draw_chip(viewer, &row, choice);
    }
    add_button(&viewer->ui, &row, viewer->browser.is_open ? "Wave" : "Frame", 'w');
    cut_left(&row, 4);
    write_left(&viewer->ui.canvas, &row, PEN(BOLD, ACCENT), "gcnsim");
    write_left(&viewer->ui.canvas, &row, PEN(TEXT, TEXT), base_name(viewer->path));
}

void draw_tone_bar(struct viewer *viewer, struct box box)
{
    struct box row = inset(box, GAP, 0);
    for (enum choice choice = CHOICE_COUNT; choice-- > CHOICE_CHANNEL;) {
        if (choice_state(viewer, choice).count > 1)
            draw_chip(viewer, &row, choice);
    }
}

void draw_menu(struct viewer *viewer)
{
    struct ui *ui = &viewer->ui;
    struct canvas *canvas = &ui->canvas;
    const enum choice choice = ui->menu;
    const struct choice_state state = choice_state(viewer, choice);
    float names = 0, remarks = 0;
    for (uint32_t i = 0; i < state.count; i++) {
        names = fmaxf(names, text_width(canvas, FONT_TEXT, choice_item(viewer, choice, i).text));
        remarks = fmaxf(remarks, text_width(canvas, FONT_SMALL, choice_remark(viewer, choice, i)));
    }
    names = fminf(names, 2 * MAX_ITEM_WIDTH) + MARGIN;
    const float width = fmaxf(ui->menu_anchor.width, names + remarks + 3 * MARGIN);
    const struct box menu = {fminf(ui->menu_anchor.x, right_of(canvas->clip) - width - MARGIN),
                             bottom_of(ui->menu_anchor) + 3, width,
                             fminf((float)state.count, MAX_MENU_ROWS) * ROW_HEIGHT + 8};
    add_spot(ui, canvas->clip, pick_item, GCNSIM_NONE);
    fill_rounded(canvas, inset(menu, -1, -1), 5, COLOR_INACTIVE);
    fill_rounded(canvas, menu, 4, COLOR_HEADER);

    struct box column = begin_scroll(ui, PANE_MENU, menu);
    reveal(ui, PANE_MENU, row_at(column, ROW_HEIGHT, state.chosen));
    const struct rows rows = visible_rows(ui, column, ROW_HEIGHT, state.count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        struct box row = row_at(column, ROW_HEIGHT, i);
        add_row(ui, row, i == state.chosen, pick_item, i);
        row = inset(row, MARGIN, 0);
        draw_text(canvas, cut_left(&row, names), PEN(TEXT, TEXT),
                  choice_item(viewer, choice, i).text);
        draw_text(canvas, row, PEN(SMALL, DIM), choice_remark(viewer, choice, i));
    }
    cut_top(&column, (float)state.count * ROW_HEIGHT);
    end_scroll(ui, PANE_MENU, column);
}
