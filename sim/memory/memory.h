/* The GPU's address space: 4 GiB in which blocks lie at addresses that depend only on the order
 * and sizes of the requests. An unmapped gap follows each block, and no scene maps address 0.
 *
 * The high half of an address is ignored, so the same blocks are seen whichever half a shader's
 * ABI supplies. Any number of threads may translate while none adds or releases blocks. */
#ifndef GCNSIM_SIM_MEMORY_MEMORY_H
#define GCNSIM_SIM_MEMORY_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/diag.h"

/* Starts zeroed. */
struct gpu_memory {
    struct gpu_mapping *mappings; /* in order of address */
    uint32_t count, capacity;
};

/* Part of a block. `data` is null, and the rest 0, where there is none. */
struct gpu_span {
    uint8_t *data;
    uint32_t address; /* of a new block: a multiple of 256 */
    uint32_t size;
};

struct gpu_mapping {
    struct gpu_span span;
    void *owned; /* what to free, if anything */
};

/* From `address` to the end of the span, or none. */
static inline struct gpu_span rest_of_span(struct gpu_span span, uint32_t address)
{
    const uint32_t offset = address - span.address;
    return offset < span.size ? (struct gpu_span){span.data + offset, address, span.size - offset}
                              : (struct gpu_span){0};
}

/* A new block of zeros, whose `data` is aligned to 64 bytes and stays where it is. Records a
 * failure, without throwing, when the address space or the host's memory runs out. */
struct gpu_span gpu_memory_allocate(struct gpu_memory *memory, struct diag *diag, uint64_t size);

/* The same, as the first block of a memory in which null pointers are to lead somewhere. */
struct gpu_span gpu_memory_allocate_at_zero(struct gpu_memory *memory, struct diag *diag,
                                            uint32_t size);

/* The same for a copy of a shader's words. */
struct gpu_span gpu_memory_add_code(struct gpu_memory *memory, struct diag *diag,
                                    const uint32_t *words, uint32_t count);

/* The same for bytes that the caller owns, aligned to 8. They must outlive the block. */
struct gpu_span gpu_memory_map(struct gpu_memory *memory, struct diag *diag, void *data,
                               uint64_t size);

/* Drops the blocks made since `memory->count` was `count`; their addresses will be used again. */
void gpu_memory_rewind(struct gpu_memory *memory, uint32_t count);

/* Drops every block, and leaves the memory as it started. */
void gpu_memory_release(struct gpu_memory *memory);

/* From `address` to the end of the block that holds it. */
struct gpu_span gpu_memory_span(const struct gpu_memory *memory, uint64_t address);

struct gpu_span gpu_memory_search(const struct gpu_memory *memory, uint32_t address,
                                  uint32_t *hint);

/* The same span if it lies in the block numbered `hint`, which may be any number; else none. */
static inline struct gpu_span gpu_memory_span_at_hint(const struct gpu_memory *memory,
                                                      uint32_t address, uint32_t hint)
{
    return hint < memory->count ? rest_of_span(memory->mappings[hint].span, address)
                                : (struct gpu_span){0};
}

/* The same span, found sooner if `*hint` is still the block's from an earlier call. */
static inline struct gpu_span gpu_memory_span_near(const struct gpu_memory *memory,
                                                   uint32_t address, uint32_t *hint)
{
    const struct gpu_span span = gpu_memory_span_at_hint(memory, address, *hint);
    return span.size ? span : gpu_memory_search(memory, address, hint);
}

/* Where the host keeps these bytes, or null unless all lie in one block. */
static inline uint8_t *gpu_memory_translate(const struct gpu_memory *memory, uint64_t address,
                                            uint64_t size)
{
    struct gpu_span span = gpu_memory_span(memory, address);
    return size <= span.size ? span.data : NULL;
}

#endif
