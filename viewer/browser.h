/* Searching the list of passes and draws, and going to one of them, its primitives and its waves.
 */
#ifndef GCNSIM_VIEWER_BROWSER_H
#define GCNSIM_VIEWER_BROWSER_H

#include "viewer/work/outline.h"

struct viewer;

/* Starts zeroed. */
struct browser {
    bool is_open;   /* it takes the place of the wave's panes */
    bool is_typing; /* keys go to the search */
    struct label search;
    uint32_t instance, primitive; /* that is selected in the draw */
};

/* Never null, but it may be empty. */
const struct outline *frame_outline(const struct viewer *viewer);

/* A draw is listed if it or its pass has the search's text, and a pass if it or a draw of it has.
 */
bool browser_lists(const struct viewer *viewer, uint32_t row);

/* The draw that the image was last drawn by; GCNSIM_NONE if the scene has none. */
uint32_t selected_draw(const struct viewer *viewer);

/* Shows the frame as it is after a row's pass or draw, in an image that it writes. */
void browser_select(struct viewer *viewer, uint32_t row);
void browser_select_next(struct viewer *viewer, int direction);

/* Changes the image, unless the draw writes the one on show. */
void show_image_of_draw(struct viewer *viewer, uint32_t draw);

/* Those of the selected draw; null while they are awaited, or if nothing on show needs them. */
const struct gcnsim_draw_details *selected_details(const struct viewer *viewer);

/* Among those details' primitives, or GCNSIM_NONE. */
uint32_t selected_primitive(const struct viewer *viewer);

/* Goes to the draw and the primitive of the selected fragment. */
void browser_show_fragment(struct viewer *viewer);

/* Each goes to a wave: that of a corner of the selected primitive, or one of a dispatch's. */
void browser_step_vertex(struct viewer *viewer, uint32_t corner);
void browser_step_compute(struct viewer *viewer, uint32_t index);
void browser_step_first(struct viewer *viewer);

void browser_toggle(struct viewer *viewer);
void browser_start_search(struct viewer *viewer);
void browser_type(struct viewer *viewer, uint32_t key);

#endif
