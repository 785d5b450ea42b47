/* The image as the pane shows it, with its overlay or its differences painted in. It is made again
 * only when one of those changes, so panning and stepping cost nothing here. */
#ifndef GCNSIM_VIEWER_FILM_H
#define GCNSIM_VIEWER_FILM_H

#include "viewer/draw/canvas.h"
#include "viewer/overlays.h"
#include "viewer/tone.h"

struct viewer;

struct film {
    bool is_current;
    struct bitmap sides[2]; /* the second is the other run's, and may be empty */

    /* For the legend. */
    struct range range;
    bool is_painted; /* the overlay or the other run had come */
    uint64_t swatch_pixels[MAX_SWATCHES];
    uint64_t marked_pixels, differing_pixels;
    float top;             /* of the ramp */
    double most_different; /* among finite differences */
};

/* The viewer has an image on show. */
void film_update(struct viewer *viewer);
void film_release(struct film *film);

struct tone shown_tone(const struct viewer *viewer);

/* The image that the one on show is compared with; null if there is none yet. */
const struct gcnsim_snapshot *other_snapshot(const struct viewer *viewer);

/* The result that the overlay shows; null if there is none yet. */
const struct result *overlay_result(const struct viewer *viewer);

#endif
