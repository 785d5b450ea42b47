/* How draws are cut up and shared among threads.
 *
 * A draw is cut into chunks of primitives, and each run of chunks is a segment; both have fixed
 * sizes. A batch holds whole segments, of one draw or of many with one framebuffer, and runs in two
 * steps. First each chunk shades its vertices, sets its primitives up and notes the tiles they
 * touch. Then each tile rasterises its primitives in order. A pixel wave is launched when it is
 * full or its segment ends, so no wave depends on the threads or on what else is in the batch.
 *
 * While the tiles of a full batch are rendered, the next draws are queued in a second one. */
#ifndef GCNSIM_SIM_PIPELINE_BATCH_H
#define GCNSIM_SIM_PIPELINE_BATCH_H

#include "base/prefetch.h"
#include "sim/pipeline/shape.h"

enum {
    CHUNK_PRIMITIVES = 256,
    SEGMENT_CHUNKS = 64,
    BATCH_CHUNKS = 1024,
    TILE_QUADS = TILE_SIZE / 2,             /* a side */
    MAX_TILES = MAX_IMAGE_SIDE / TILE_SIZE, /* a side */
};

struct chunk {
    const struct draw_plan *plan;
    uint32_t number; /* in its draw, whose instances follow one another */
    uint32_t first_primitive, primitive_count;
    const struct stage_group *patches; /* that were tessellated for them, or null */

    void *vertices;
    struct shape *shapes; /* the first of each primitive */

    /* Under NGG: the primitives that the shader culled; and, for observers alone, each vertex's
     * place among the lanes of the chunk's waves. */
    uint64_t culled[CHUNK_PRIMITIVES / 64];
    uint32_t *threads;

    const uint64_t *selected; /* the primitives to set up; null for all */

    /* For each column and row of tiles, a set of the primitives that reach into it. */
    struct box tiles;
    uint32_t set_words;
    uint64_t *in_column, *in_row;
};

static inline struct vertex *chunk_vertex(const struct chunk *chunk, uint32_t ordinal)
{
    return (struct vertex *)((char *)chunk->vertices +
                             (size_t)ordinal * chunk->plan->geometry.vertex_bytes);
}

/* What the launches of its vertices have in common. */
static inline struct vertex_launch chunk_launch(const struct chunk *chunk)
{
    return (struct vertex_launch){.stride = chunk->plan->geometry.vertex_bytes,
                                  .group_waves = 1,
                                  .generated = chunk->plan->assembly.generated,
                                  .patches = chunk->patches};
}

static inline bool chunk_has_culled(const struct chunk *chunk, uint32_t primitive)
{
    return chunk->culled[primitive / 64] >> primitive % 64 & 1;
}

static inline bool chunk_has_selected(const struct chunk *chunk, uint32_t primitive)
{
    return !chunk->selected || chunk->selected[primitive / 64] >> primitive % 64 & 1;
}

/* A chunk was last touched long ago, or by another thread. All that a small one points to, from its
 * segment's plan on, lies within a page's worth of the batch's storage. */
static inline void prefetch_small_chunk(const struct chunk *chunk, bool to_fill)
{
    enum { MOST_BYTES = 4096 };
    const uintptr_t plan = (uintptr_t)chunk->plan, own = (uintptr_t)chunk->vertices;
    const uintptr_t end = (uintptr_t)chunk->in_row + 3 * (size_t)CACHE_LINE;
    if (end - plan > MOST_BYTES)
        return;
    prefetch_bytes(plan, own - plan);
    (to_fill ? prefetch_to_write : prefetch_bytes)(own, end - own);
}

/* A tile's waves are numbered on from one segment of a draw to the next. */
struct tile_count {
    uint64_t serial;
    uint32_t waves;
};

/* The tiles of the framebuffer that the batches draw to. */
struct tiling {
    struct framebuffer framebuffer;
    uint32_t columns, rows;
    ARRAY(struct tile_count) counts;
};

struct batch {
    char *storage; /* for plans and all that chunks point to */
    size_t used, capacity;

    uint32_t chunk_count, chunks_per_task;
    struct chunk chunks[BATCH_CHUNKS];

    /* For each column and row of tiles, a set of the chunks that reach into it. */
    uint64_t in_column[MAX_TILES][BATCH_CHUNKS / 64], in_row[MAX_TILES][BATCH_CHUNKS / 64];
    struct box tiles; /* that are to be rendered */
    bool keeps_order;
};

void use_framebuffer(struct gpu *gpu, const struct framebuffer *framebuffer);

/* Queues the plan's generated primitives, and returns how many chunks that took. */
uint32_t queue_generated(struct gpu *gpu, const struct draw_plan *plan, uint32_t first_chunk);

/* Returns when every queued draw is done. */
void run_batch(struct gpu *gpu);

/* The steps after shading, for the chunks' selected primitives. It returns when they are drawn. */
void render_selected(struct gpu *gpu, struct batch *batch);

/* The same for a batch that holds one segment of a routed draw, and all of its primitives. */
void render_routes(struct gpu *gpu, struct batch *batch);

/* Forgets the draws that have been queued and not started. */
void empty_batch(struct gpu *gpu);

/* Takes a chunk whose vertices are shaded, and returns the tiles that it touches. */
SIMD_DECLARE(struct box, set_up_chunk, (struct worker * worker, struct chunk *chunk));

/* The rasteriser's state in one tile, for one segment. */
struct tile {
    struct box pixels;
    struct launch launch;    /* the wave that is filling */
    bool is_simple;          /* its plan covers simply, and nothing watches or holds its waves */
    uint64_t fetched_blocks; /* whose colours the host has been asked for, in any segment */

    /* With a scheduler: for each quad, the pixels that a wave in flight may yet write. */
    uint8_t *in_flight;
    uint64_t last_submitted;
};

/* Takes the first shape of a primitive. */
SIMD_DECLARE(void, rasterize, (struct tile * tile, const struct shape *shape));

/* Launches the tile's wave, which is not empty, and begins the next. */
SIMD_DECLARE(void, launch_tile_wave, (struct tile * tile));

#endif
