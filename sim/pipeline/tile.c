/* The second step of a batch: feeds each tile its shapes, and launches the waves they fill. */
#include "sim/pipeline/machine.h"

static struct tile_count *count_of(const struct tile *tile)
{
    return &tile->launch.plan->gpu->tiling.counts.items[tile->launch.id.group];
}

static void begin_segment(struct tile *tile, struct worker *worker, const struct draw_plan *plan,
                          int32_t column, int32_t row)
{
    const uint32_t number = (uint32_t)row * worker->gpu->tiling.columns + (uint32_t)column;
    tile->pixels = (struct box){column * TILE_SIZE, row * TILE_SIZE, (column + 1) * TILE_SIZE - 1,
                                (row + 1) * TILE_SIZE - 1};
    tile->in_flight = NULL;
    launch_prepare(&tile->launch, worker, plan, &plan->draw.fragment, number);
    tile->is_simple = plan->pixel.covers_simply && !is_observed(&tile->launch);
    struct pixel_launch *pixel = &tile->launch.pixel;
    pixel->quad_count = pixel->primitive_count = pixel->primitive_starts = 0;
    pixel->left = (uint32_t)tile->pixels.left;
    pixel->top = (uint32_t)tile->pixels.top;
    memset(pixel->own_samples, 0, sizeof pixel->own_samples);
    memset(pixel->covered, 0, sizeof pixel->covered);
    memset(pixel->alive, 0, sizeof pixel->alive);
    const struct framebuffer *framebuffer = plan->draw.framebuffer;
    pixel->overhangs =
        (framebuffer->width % 2 && tile->pixels.right >= (int32_t)framebuffer->width) ||
        (framebuffer->height % 2 && tile->pixels.bottom >= (int32_t)framebuffer->height);
    if (count_of(tile)->serial == plan->serial)
        tile->launch.id.number = count_of(tile)->waves;
}

static void end_segment(struct tile *tile)
{
    if (!tile->launch.plan)
        return;
    if (tile->launch.pixel.quad_count)
        SIMD_SELECT(tile->launch.worker->gpu->config.simd_path, launch_tile_wave)(tile);
    *count_of(tile) = (struct tile_count){tile->launch.plan->serial, tile->launch.id.number};
}

static void rasterize_primitive(struct tile *tile, const struct shape *shape)
{
    SIMD_SELECT(tile->launch.worker->gpu->config.simd_path, rasterize)(tile, shape);
}

static uint64_t primitives_in_tile(const struct chunk *chunk, uint32_t word, int32_t column,
                                   int32_t row)
{
    return chunk->in_column[(uint32_t)column * chunk->set_words + word] &
           chunk->in_row[(uint32_t)row * chunk->set_words + word];
}

static int32_t width_of(struct box box)
{
    return box.right - box.left + 1;
}

static uint32_t area_of(struct box box)
{
    return (uint32_t)(width_of(box) * (box.bottom - box.top + 1));
}

/* The primitives of a chunk that reach into a tile. */
struct visit {
    const struct chunk *chunk;
    uint64_t primitives[CHUNK_PRIMITIVES / 64];
};

/* Chunks and their sets are seldom in the host's cache, so each step fetches for the next. Returns
 * the number of visits. */
static uint32_t list_visits(const struct batch *batch, int32_t column, int32_t row,
                            struct visit *visits)
{
    uint32_t candidates = 0, count = 0;
    for (uint32_t word = 0; word < divide_up(batch->chunk_count, 64); word++)
        FOR_EACH_BIT (bit, batch->in_column[column][word] & batch->in_row[row][word]) {
            visits[candidates].chunk = &batch->chunks[64 * word + bit];
            __builtin_prefetch(&visits[candidates++].chunk->set_words);
        }
    for (uint32_t i = 0; i < candidates; i++) {
        const struct chunk *chunk = visits[i].chunk;
        __builtin_prefetch(&chunk->in_column[(uint32_t)column * chunk->set_words]);
        __builtin_prefetch(&chunk->in_row[(uint32_t)row * chunk->set_words]);
        __builtin_prefetch(chunk);
    }
    for (uint32_t i = 0; i < candidates; i++) {
        const struct chunk *chunk = visits[count].chunk = visits[i].chunk;
        uint64_t any = 0;
        for (uint32_t word = 0; word < chunk->set_words; word++)
            any |= visits[count].primitives[word] = primitives_in_tile(chunk, word, column, row);
        count += any != 0;
    }
    return count;
}

static void prefetch_shapes(const struct visit *visit)
{
    const struct chunk *chunk = visit->chunk;
    prefetch_small_chunk(chunk, false);
    for (uint32_t word = 0; word < chunk->set_words; word++)
        FOR_EACH_BIT (bit, visit->primitives[word])
            prefetch_bytes((uintptr_t)&chunk->shapes[64 * word + bit], sizeof(struct shape));
}

static void rasterize_visit(struct tile *tile, const struct visit *visit)
{
    const struct chunk *chunk = visit->chunk;
    const bool has_parameters = chunk->plan->geometry.parameters && tile->launch.shader;
    for (uint32_t word = 0; word < chunk->set_words; word++)
        FOR_EACH_BIT (bit, visit->primitives[word]) {
            const struct shape *shape = &chunk->shapes[64 * word + bit];
            for (uint32_t i = 0; has_parameters && i < 3; i++)
                __builtin_prefetch(shape->primitive.vertices[i]->slots);
            rasterize_primitive(tile, shape);
        }
}

static void render_tile(struct worker *worker, void *context, uint32_t task)
{
    const struct batch *batch = context;
    const struct box *tiles = &batch->tiles;
    const int32_t number = (int32_t)in_wave_order(worker->gpu, task, area_of(*tiles));
    const int32_t column = tiles->left + number % width_of(*tiles);
    const int32_t row = tiles->top + number / width_of(*tiles);
    struct tile tile;
    tile.launch.plan = NULL;
    tile.fetched_blocks = 0;
    struct visit visits[BATCH_CHUNKS];
    const uint32_t count = list_visits(batch, column, row, visits);
    if (count)
        prefetch_shapes(&visits[0]);
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count)
            prefetch_shapes(&visits[i + 1]);
        if (!tile.launch.plan || visits[i].chunk->plan != tile.launch.plan) {
            end_segment(&tile);
            begin_segment(&tile, worker, visits[i].chunk->plan, column, row);
        }
        rasterize_visit(&tile, &visits[i]);
    }
    end_segment(&tile);
}

/* Where early tests wait for the waves in flight, going tile by tile would keep a scheduler nearly
 * idle. This goes primitive by primitive instead, which gives every tile the same waves. */
static void render_tiles_together(struct worker *worker, void *context, uint32_t task)
{
    (void)task;
    const struct batch *batch = context;
    const struct box *all = &batch->tiles;
    struct tile *tiles = NEW_ARRAY(&worker->for_batch, struct tile, area_of(*all));
    for (uint32_t i = 0; i < batch->chunk_count; i++) {
        const struct chunk *chunk = &batch->chunks[i];
        const struct box box = box_intersection(chunk->tiles, *all);
        for (uint32_t index = 0; index < chunk->primitive_count; index++)
            for (int32_t row = box.top; row <= box.bottom; row++)
                for (int32_t column = box.left; column <= box.right; column++) {
                    if (!(primitives_in_tile(chunk, index / 64, column, row) >> index % 64 & 1))
                        continue;
                    struct tile *tile =
                        &tiles[(row - all->top) * width_of(*all) + column - all->left];
                    if (!tile->launch.plan) {
                        begin_segment(tile, worker, chunk->plan, column, row);
                        tile->is_simple = false;
                        tile->in_flight =
                            NEW_ARRAY(&worker->for_batch, uint8_t, TILE_QUADS * TILE_QUADS);
                    }
                    rasterize_primitive(tile, &chunk->shapes[index]);
                }
    }
    for (uint32_t i = 0; i < area_of(*all); i++)
        end_segment(&tiles[i]);
}

/* Returns the tiles that any chunk touches. */
static struct box sort_chunks(const struct tiling *tiling, struct batch *batch)
{
    struct box all = EMPTY_BOX;
    memset(batch->in_column, 0, tiling->columns * sizeof *batch->in_column);
    memset(batch->in_row, 0, tiling->rows * sizeof *batch->in_row);
    for (uint32_t i = 0; i < batch->chunk_count; i++) {
        const struct box tiles = batch->chunks[i].tiles;
        for (int32_t column = tiles.left; column <= tiles.right; column++)
            batch->in_column[column][i / 64] |= UINT64_C(1) << i % 64;
        for (int32_t row = tiles.top; row <= tiles.bottom; row++)
            batch->in_row[row][i / 64] |= UINT64_C(1) << i % 64;
        all = box_union(all, tiles);
    }
    return all;
}

static void note_reach(struct tile_span *reach, const struct batch *batch)
{
    for (const struct chunk *chunk = batch->chunks; chunk < batch->chunks + batch->chunk_count;
         chunk++) {
        struct tile_span *span = &reach[chunk->plan->draw.id];
        const struct box tiles = chunk->tiles;
        if (!box_is_empty(tiles))
            *span =
                (struct tile_span){MIN(span->right ? span->left : UINT32_MAX, (uint32_t)tiles.left),
                                   MIN(span->right ? span->top : UINT32_MAX, (uint32_t)tiles.top),
                                   MAX(span->right, (uint32_t)tiles.right + 1),
                                   MAX(span->bottom, (uint32_t)tiles.bottom + 1)};
    }
}

void start_tiles(struct gpu *gpu, struct batch *batch, enum task_order order)
{
    struct box tiles = sort_chunks(&gpu->tiling, batch);
    if (gpu->hooks.reach)
        note_reach(gpu->hooks.reach, batch);
    if (gpu->hooks.one_tile) {
        const int32_t column = (int32_t)(gpu->hooks.x / TILE_SIZE);
        const int32_t row = (int32_t)(gpu->hooks.y / TILE_SIZE);
        tiles = box_intersection(tiles, (struct box){column, row, column, row});
    }
    if (box_is_empty(tiles))
        return;
    batch->tiles = tiles;
    if (gpu->hooks.scheduler.submit && batch->chunks[0].plan->depth.order == DEPTH_REJECT_THEN_LATE)
        start_tasks(gpu, IN_ORDER, 1, render_tiles_together, batch);
    else
        start_tasks(gpu, order, area_of(tiles), render_tile, batch);
}
