/* The mouse. Positions are in points. */
#ifndef GCNSIM_VIEWER_MOUSE_H
#define GCNSIM_VIEWER_MOUSE_H

#include "viewer/viewer.h"

void mouse_move(struct viewer *viewer, struct point to);
void mouse_press(struct viewer *viewer);
void mouse_release(struct viewer *viewer);

/* Positive is away from the user. */
void mouse_wheel(struct viewer *viewer, float notches);

#endif
