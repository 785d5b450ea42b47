/* Private to this folder: a scene on its way to being a capture. */
#ifndef GCNSIM_DRIVER_AMBER_LOWERING_H
#define GCNSIM_DRIVER_AMBER_LOWERING_H

#include "base/bits.h"
#include "base/map.h"
#include "driver/amber/lower.h"

/* A texel buffer in sRGB, which no buffer descriptor can decode, is read through a copy in floats.
 * This blit brings the copy up to date. */
typedef ARRAY(const struct command *) refresh_list;

/* What the commands of one of the scene's pipelines share. */
struct lowered_pipeline {
    struct render_targets targets;
    ARRAY(const struct command *) resolves;
    struct pipeline_layout layout;
    struct bindings bindings;
    refresh_list refreshes;
    struct clear_values clear_values;

    /* For each kind of primitive, by its number of vertices; and for a rectangle's corners. */
    const struct pipeline *variants[4], *of_corners;
    const struct buffer_range *vertex_buffers;
};

struct lowering {
    struct arena *arena;
    const struct scene *scene;
    struct capture *capture;
    const struct pipeline_sources *sources;
    struct lowered_pipeline *pipelines; /* by scene_pipeline.index */
    struct map samplers;                /* by the scene's */
};

/* lower_resources.c */

/* Gives the resource a memory and a buffer, and lists it. */
void lower_resource(struct lowering *lowering, struct capture_resource *resource);

/* The image over the resource's bytes, made on first use. */
const struct image *image_of_resource(struct lowering *lowering,
                                      const struct capture_resource *resource, uint32_t usage);

static inline struct buffer_range whole_range(const struct capture_resource *resource)
{
    return (struct buffer_range){resource->buffer, 0, resource->size};
}

/* Sets the targets and the resolves. */
void lower_attachments(struct lowering *lowering, const struct scene_pipeline *pipeline);

/* lower_bindings.c: sets the layout, the bindings and the refreshes. */
void lower_bindings(struct lowering *lowering, const struct scene_pipeline *pipeline);

#endif
