/* The public handle around the description of a frame. */
#include "debugger/info/frame.h"

#include <stdlib.h>

#include "debugger/api/api.h"

struct described_frame {
    struct gcnsim_frame shown; /* first, so that its address leads here */
    struct diag diag;
    struct arena arena;
    struct gcnsim_scene *scene;
};

static void describe(void *context)
{
    struct described_frame *frame = context;
    frame->shown = frame_describe(&frame->arena, frame->scene);
}

const struct gcnsim_frame *gcnsim_frame_describe(struct gcnsim_scene *scene,
                                                 struct gcnsim_error *error)
{
    struct described_frame *frame = api_new_handle(sizeof *frame, error);
    if (!frame)
        return NULL;
    frame->arena.diag = &frame->diag;
    frame->scene = scene;
    if (api_guard(&frame->diag, describe, frame, error))
        return &frame->shown;
    gcnsim_frame_destroy(&frame->shown);
    return NULL;
}

void gcnsim_frame_destroy(const struct gcnsim_frame *frame)
{
    struct described_frame *handle = (struct described_frame *)frame;
    if (handle)
        arena_release(&handle->arena);
    free(handle);
}
