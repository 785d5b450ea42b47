/* The search ignores case, and looks at all the text of a row. */
#include "viewer/browser.h"

#include <SDL_stdinc.h>
#include <string.h>

#include "viewer/keys.h"

const struct outline *frame_outline(const struct viewer *viewer)
{
    static const struct outline empty = {0};
    return viewer->results[JOB_FRAME] ? &viewer->results[JOB_FRAME]->outline : &empty;
}

static bool matches(const struct outline_row *row, const char *search)
{
    return SDL_strcasestr(row->title, search) || SDL_strcasestr(row->detail, search);
}

bool browser_lists(const struct viewer *viewer, uint32_t row)
{
    const struct outline *outline = frame_outline(viewer);
    const struct outline_row *rows = outline->rows;
    const char *search = viewer->browser.search.text;
    if (!search[0] || matches(&rows[row], search) || matches(&rows[rows[row].pass], search))
        return true;
    for (uint32_t i = row + 1; i < outline->count && rows[i].pass == row; i++) {
        if (matches(&rows[i], search))
            return true;
    }
    return false;
}

uint32_t selected_draw(const struct viewer *viewer)
{
    return viewer->last_draw < viewer->draw_count ? viewer->last_draw : viewer->draw_count - 1;
}

static void show_image_of(struct viewer *viewer, const struct outline_row *row)
{
    const uint32_t shown =
        viewer->plane == GCNSIM_NONE ? viewer->results[JOB_FRAME]->plane : viewer->plane;
    for (uint32_t i = 0; i < row->plane_count; i++) {
        if (row->planes[i] == shown)
            return;
    }
    if (row->plane_count)
        viewer->plane = row->planes[0];
}

static uint32_t row_of_draw(const struct outline *outline, uint32_t draw)
{
    for (uint32_t i = 0; i < outline->count; i++) {
        if (!outline->rows[i].is_pass && outline->rows[i].draw == draw)
            return i;
    }
    return GCNSIM_NONE;
}

void show_image_of_draw(struct viewer *viewer, uint32_t draw)
{
    const uint32_t row = row_of_draw(frame_outline(viewer), draw);
    if (row != GCNSIM_NONE)
        show_image_of(viewer, &frame_outline(viewer)->rows[row]);
}

void browser_select(struct viewer *viewer, uint32_t row)
{
    const struct outline *outline = frame_outline(viewer);
    if (row >= outline->count)
        return;
    const uint32_t draw = outline->rows[row].draw;
    viewer->last_draw = draw < viewer->draw_count ? draw : GCNSIM_NONE;
    show_image_of(viewer, &outline->rows[row]);
    viewer->browser.is_typing = false;
    viewer->ui.scrolls[PANE_FRAME].follows = true;
}

static void select_listed_after(struct viewer *viewer, uint32_t row, int direction)
{
    const struct outline *outline = frame_outline(viewer);
    for (uint32_t tried = 0; tried < outline->count; tried++) {
        row = next_in_ring(row, direction, outline->count);
        if (!outline->rows[row].is_pass && browser_lists(viewer, row)) {
            browser_select(viewer, row);
            return;
        }
    }
}

void browser_select_next(struct viewer *viewer, int direction)
{
    select_listed_after(viewer, row_of_draw(frame_outline(viewer), selected_draw(viewer)),
                        direction);
}

void browser_toggle(struct viewer *viewer)
{
    viewer->browser.is_open = !viewer->browser.is_open || viewer->shows_image_alone;
    viewer->browser.is_typing = viewer->shows_image_alone = false;
}

void browser_start_search(struct viewer *viewer)
{
    viewer->browser = (struct browser){.is_open = true, .is_typing = true};
    viewer->shows_image_alone = false;
}

void browser_type(struct viewer *viewer, uint32_t key)
{
    struct browser *browser = &viewer->browser;
    const size_t length = strlen(browser->search.text);
    if (key == KEY_ESCAPE) {
        *browser = (struct browser){.is_open = true};
    } else if (key == KEY_ENTER || key == '\n') {
        browser->is_typing = false;
        select_listed_after(viewer, 0, 1);
    } else if (key == KEY_BACKSPACE && length) {
        browser->search.text[length - 1] = '\0';
    } else if (key >= ' ' && key <= '~') {
        label_append(&browser->search, "%c", (char)key);
    }
}
