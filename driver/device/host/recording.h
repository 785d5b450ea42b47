/* The one command buffer, and the barriers and changes of layout that its commands need. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_RECORDING_H
#define GCNSIM_DRIVER_DEVICE_HOST_RECORDING_H

#include "base/array.h"
#include "driver/device/host/vulkan.h"

/* Some of a memory that a command reads or writes: as bytes, or as levels of an image. */
struct use {
    struct host_memory *memory;
    uint64_t offset, size;
    struct host_image *image; /* null for bytes */
    uint32_t base_level, levels;
    VkImageLayout layout;
    bool writes;
    bool replaces;   /* all of the image, so what it held is not needed */
    bool is_by_host; /* the bytes are read while the command is recorded */
};

struct use_list {
    ARRAY(struct use) all;
    ARRAY(struct use) writes; /* those among them, which are few */
};

struct recording {
    bool is_open, is_in_pass;
    uint64_t submissions;      /* that have ended */
    struct use_list unordered; /* since the last barrier */
    struct use_list gathered;  /* of the command or the pass that comes next */
    struct use_list candidate; /* of a draw that may join that pass */
    ARRAY(VkImageMemoryBarrier) transitions;
};

static inline bool uses_overlap(const struct use *a, const struct use *b)
{
    return a->memory == b->memory && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

static inline void use_list_clear(struct use_list *list)
{
    list->all.count = list->writes.count = 0;
}

void use_list_add(struct host *host, struct use_list *list, struct use use);

/* Whether the use and one in the list touch the same bytes, and either writes them. */
bool use_list_conflicts(const struct use_list *list, const struct use *use);

/* Call this before each command or pass, with all that it uses. It records a barrier if they
 * conflict with earlier uses, and puts images in their layouts. An image that is asked for in two
 * layouts at once gets the general one. */
void recording_order(struct host *host, const struct use *uses, uint32_t count);

/* Runs what has been recorded, and waits until the host can read the results. */
void recording_finish(struct host *host);

#endif
