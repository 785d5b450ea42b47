/* The cache hierarchy. A request is followed to its end when it is made, and a line that is on its
 * way remembers when it will be there, so nothing needs to be polled. */
#include "sim/cycle/cache.h"

enum { NEAR_WAYS = 4, FAR_WAYS = 16 };

struct cache_line {
    uint32_t number, generation;
    uint64_t filled;
};

struct cache_shape {
    uint32_t kib, ways, line_bytes, latency;
    uint32_t bytes_per_cycle; /* 0 if something else limits it */
    uint32_t sharers;
};

static struct cache_shape shape_of(const struct timing_model *model, enum cache_kind kind)
{
    const struct cache_shape shapes[CACHE_KIND_COUNT] = {
        [CACHE_INSTRUCTION] = {model->instruction_cache_kib, NEAR_WAYS, SCALAR_LINE_BYTES, 0, 0,
                               model->scalar_sharers},
        [CACHE_SCALAR] = {model->scalar_cache_kib, NEAR_WAYS, SCALAR_LINE_BYTES,
                          model->scalar_latency, 0, model->scalar_sharers},
        [CACHE_VECTOR] = {model->vector_cache_kib, NEAR_WAYS, model->line_bytes,
                          model->vector_latency, 0, 1},
        [CACHE_ARRAY] = {model->array_cache_kib, FAR_WAYS, model->line_bytes, model->array_latency,
                         model->array_bytes, model->array_sharers},
        [CACHE_L2] = {model->l2_kib, FAR_WAYS, model->line_bytes, model->l2_latency,
                      model->l2_bytes, model->compute_units},
        [CACHE_LAST] = {model->last_cache_kib, FAR_WAYS, model->line_bytes, model->last_latency,
                        model->last_bytes, model->compute_units},
    };
    return shapes[kind];
}

struct cache *cache_of(const struct cache_system *system, const struct timing_model *model,
                       enum cache_kind kind, uint32_t compute_unit)
{
    return &system->caches[kind][compute_unit / shape_of(model, kind).sharers];
}

static struct cache *behind(struct cache_system *system, const struct timing_model *model,
                            enum cache_kind kind, uint32_t compute_unit)
{
    for (enum cache_kind next = MAX(kind + 1, CACHE_ARRAY); next < CACHE_KIND_COUNT; next++)
        if (system->counts[next])
            return cache_of(system, model, next, compute_unit);
    return &system->memory;
}

void cache_system_init(struct cache_system *system, struct arena *arena,
                       const struct timing_model *model)
{
    uint64_t megabytes_a_second = (uint64_t)model->memory_gbps * 10 * model->memory_percent;
    system->memory = (struct cache){
        .latency = model->memory_latency,
        .line_ticks = (uint32_t)((uint64_t)model->line_bytes * TICKS_PER_CYCLE * model->clock_mhz /
                                 megabytes_a_second),
    };
    for (enum cache_kind kind = CACHE_KIND_COUNT; kind--;) {
        struct cache_shape shape = shape_of(model, kind);
        uint32_t sets = divide_up(shape.kib * 1024, shape.ways * shape.line_bytes);
        system->counts[kind] = sets ? divide_up(model->compute_units, shape.sharers) : 0;
        system->caches[kind] = NEW_ARRAY(arena, struct cache, system->counts[kind]);
        for (uint32_t i = 0; i < system->counts[kind]; i++)
            system->caches[kind][i] = (struct cache){
                .lines = NEW_ARRAY(arena, struct cache_line, (size_t)sets * shape.ways),
                .sets = sets,
                .ways = shape.ways,
                .line_shift = lowest_bit(shape.line_bytes),
                .generation = 1,
                .latency = shape.latency,
                .line_ticks = shape.bytes_per_cycle
                                  ? shape.line_bytes * TICKS_PER_CYCLE / shape.bytes_per_cycle
                                  : 0,
                .next = behind(system, model, kind, i * shape.sharers),
            };
    }
}

/* Makes the line of an address the most recent in its set, taking the oldest's place on a miss. */
static struct cache_line *touch(struct cache *cache, uint32_t address, bool *hit)
{
    uint32_t number = address >> cache->line_shift;
    /* The large caches hash their addresses, so that strides do not pile up in a few sets. */
    uint32_t index = cache->ways == FAR_WAYS ? number ^ number >> 5 ^ number >> 12 : number;
    struct cache_line *set = &cache->lines[(size_t)(index % cache->sets) * cache->ways];
    uint32_t way = 0;
    while (!(*hit = set[way].number == number && set[way].generation == cache->generation) &&
           way + 1 < cache->ways)
        way++;
    struct cache_line line = {number, cache->generation, *hit ? set[way].filled : 0};
    for (; way; way--)
        set[way] = set[way - 1];
    set[0] = line;
    cache->accesses++;
    cache->hits += *hit;
    return set;
}

static uint64_t take_port(const struct cache_system *system, struct cache *cache, uint64_t cycle)
{
    return cache->line_ticks
               ? shared_unit_serve(&cache->port, system->slice_start, cycle, cache->line_ticks)
               : cycle;
}

uint64_t cache_read(const struct cache_system *system, struct cache *cache, uint32_t address,
                    uint64_t cycle)
{
    cycle = take_port(system, cache, cycle);
    if (!cache->ways)
        return cycle + cache->latency;
    bool hit;
    struct cache_line *line = touch(cache, address, &hit);
    if (!hit)
        line->filled = cache_read(system, cache->next, address, cycle);
    return MAX(cycle + cache->latency, line->filled);
}

/* A new line's way back to memory is paid for now, rather than when it is evicted. */
uint64_t cache_write(const struct cache_system *system, struct cache *cache, uint32_t address,
                     uint64_t cycle)
{
    cycle = take_port(system, cache, cycle);
    bool hit = true;
    if (cache->ways)
        touch(cache, address, &hit);
    if (!hit)
        cycle = cache_write(system, cache->next, address, cycle) - cache->next->latency;
    return cycle + cache->latency;
}
