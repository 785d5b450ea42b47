/* A frame's passes and draws as rows of text, which outlast the scene that they describe. */
#ifndef GCNSIM_VIEWER_WORK_OUTLINE_H
#define GCNSIM_VIEWER_WORK_OUTLINE_H

#include "viewer/util.h"

struct result;

enum { MAX_PASS_PLANES = 9 };

struct outline_row {
    char *title, *detail;
    uint32_t pass; /* the row of its pass, which for a pass is itself */
    bool is_pass;
    uint32_t draw; /* to stop after, to see its result */

    /* The images that it renders to, or else writes. */
    uint32_t planes[MAX_PASS_PLANES];
    uint32_t plane_count;
};

/* Starts zeroed. */
struct outline {
    struct outline_row *rows;
    uint32_t count;
};

/* `frame` has the scene's planes. */
struct outline outline_of(struct gcnsim_scene *scene, const struct result *frame);
void outline_release(struct outline *outline);

#endif
