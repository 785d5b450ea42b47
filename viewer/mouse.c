/* On the image a drag pans and a click selects; elsewhere a press goes to the spot under it. */
#include "viewer/mouse.h"

enum { DRAG_DISTANCE = 4 };

static bool is_on_image(const struct viewer *viewer)
{
    const struct box *viewports = viewer->camera.viewports;
    return contains(viewports[0], viewer->ui.mouse) || contains(viewports[1], viewer->ui.mouse);
}

void mouse_move(struct viewer *viewer, struct point to)
{
    struct ui *ui = &viewer->ui;
    const struct point from = ui->is_dragging ? ui->mouse : ui->pressed_at;
    const struct point by = {to.x - from.x, to.y - from.y};
    ui->is_dragging |= ui->is_holding_image && hypotf(by.x, by.y) >= DRAG_DISTANCE;
    if (ui->is_dragging)
        camera_pan(&viewer->camera, by);
    ui->mouse = to;
}

void mouse_press(struct viewer *viewer)
{
    struct ui *ui = &viewer->ui;
    for (size_t i = ui->spot_count; i-- > 0;) {
        if (contains(ui->spots[i].box, ui->mouse)) {
            ui->spots[i].click(viewer, ui->spots[i].argument);
            return;
        }
    }
    ui->is_holding_image = is_on_image(viewer);
    ui->pressed_at = ui->mouse;
}

void mouse_release(struct viewer *viewer)
{
    struct ui *ui = &viewer->ui;
    uint32_t x, y;
    if (ui->is_holding_image && !ui->is_dragging &&
        pixel_under(&viewer->camera, ui->pressed_at, &x, &y))
        select_pixel(viewer, x, y);
    ui->is_holding_image = ui->is_dragging = false;
}

void mouse_wheel(struct viewer *viewer, float notches)
{
    struct ui *ui = &viewer->ui;
    const bool has_menu = ui->menu != GCNSIM_NONE;
    if (viewer->shows_help)
        return;
    if (!has_menu && is_on_image(viewer)) {
        camera_zoom(&viewer->camera, exp2f(notches / 2), ui->mouse);
        return;
    }
    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        if (has_menu ? pane == PANE_MENU : contains(ui->panes[pane], ui->mouse))
            ui->scrolls[pane].offset -= roundf(notches * 3 * LINE_HEIGHT);
    }
}
