/* The whole frame: how large things are, where each pane lies, and the order of drawing. */
#ifndef GCNSIM_VIEWER_LAYOUT_H
#define GCNSIM_VIEWER_LAYOUT_H

#include "viewer/viewer.h"

enum { MIN_WIDTH = 640, MIN_HEIGHT = 360, MAX_SIDE = 8192 }; /* of a canvas, in pixels */

/* With a `scale` of 0, a large canvas gets a larger one. Any is lowered until the panes fit.
 * Prints why and returns false if the fonts cannot be opened. */
bool resize_canvas(struct viewer *viewer, int width, int height, float scale);

void draw_viewer(struct viewer *viewer);

#endif
