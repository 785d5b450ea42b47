/* Follows each memory instruction to the cells that it touches. Addresses in LDS are worked out
 * before the instruction runs, and the others are read from the memory unit's log afterwards. */
#include "sim/check/state.h"
#include "sim/pipeline/stage_group.h"

static bool has_history(const struct checker *checker)
{
    const struct memory_watch *watch = checker->launch.memory;
    return checker->launch.stage == STAGE_COMPUTE || watch->read_targets || watch->has_stores;
}

static const struct source_promises *source_of(const struct checker *checker)
{
    return checker->launch.memory->sources[checker->launch.stage];
}

static struct team_wave *own_wave(const struct checker *checker)
{
    return &checker->launch.memory->history.working.waves[checker->touches.wave_in_team];
}

void touches_begin(struct checker *checker)
{
    struct wave_touches *touches = &checker->touches;
    struct memory_watch *watch = checker->launch.memory;
    const enum shader_stage stage = checker->launch.stage;
    touches->is_watched = watch && (watch->stages >> stage & 1);
    touches->is_at_barrier = touches->has_fenced = false;
    touches->lanes = 0;
    if (!touches->is_watched)
        return;
    touches->wave_in_team = stage == STAGE_COMPUTE ? checker->launch.origin->id.number : 0;
    touches->thread = &watch->threads[launch_thread(checker->launch.origin)];
    touches->thread->arena.diag = launch_diag(checker->launch.origin);
    if (has_history(checker)) {
        watch->history.pages.arena->diag = launch_diag(checker->launch.origin);
        touches->team = history_enter(&watch->history, checker->launch.origin);
    }
}

static bool invalidates_cache(enum gcn_op op)
{
    return op == OP_buffer_wbinvl1 || op == OP_buffer_wbinvl1_vol || op == OP_buffer_gl0_inv ||
           op == OP_buffer_gl1_inv;
}

static void follow_ordering(struct checker *checker)
{
    struct wave_touches *touches = &checker->touches;
    struct access_history *history = &checker->launch.memory->history;
    const enum gcn_op op = checker->facts->inst->op;
    const bool *follows_barrier = source_of(checker)->follows_barrier;
    history_resume(history, touches->team);
    if (touches->is_at_barrier)
        history_pass_barrier(history, checker->touches.wave_in_team);
    touches->is_at_barrier = op == OP_s_barrier;
    if (follows_barrier && follows_barrier[checker->pc / 4])
        own_wave(checker)->lanes_met = ++history->time;
    if (invalidates_cache(op)) {
        touches->has_fenced = true;
        history->working.invalidated = ++history->time;
    }
}

void touches_before(struct checker *checker)
{
    struct wave_touches *touches = &checker->touches;
    const struct gcn_inst *inst = checker->facts->inst;
    struct memory_unit *unit = checker->wave->memory_unit;
    if (has_history(checker))
        follow_ordering(checker);
    touches->lanes = 0;
    if (gcn_op_info(inst->op)->format == GCN_FORMAT_DS) {
        if (checker->launch.stage != STAGE_COMPUTE)
            return;
        find_lds_places(checker->wave, inst, &touches->lds);
    } else if (gcn_op_is(inst->op, GCN_LOAD | GCN_STORE | GCN_ATOMIC | GCN_SAMPLE) &&
               checker->launch.memory->has_watched_resources) {
        if (!unit->log) {
            access_log_clear(&checker->log);
            unit->log = &checker->log;
        }
        if (unit->log == &checker->log)
            checker->log.texels = &touches->texels;
    } else {
        return;
    }
    touches->lanes = checker->exec & live_lanes(checker);
}

/* Machine code has no atomic load or store. A coherent store after a fence is how older shaders
 * raise a flag, and counts as one too. */
static struct new_access access_of_instruction(const struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    const struct source_promises *source = source_of(checker);
    const bool is_shared = gcn_op_info(inst->op)->format == GCN_FORMAT_DS;
    const bool stores = gcn_op_is(inst->op, GCN_STORE), updates = gcn_op_is(inst->op, GCN_ATOMIC);
    const bool is_coherent = updates || (is_shared ? source->has_atomic_loads : inst->memory.glc);
    const bool stores_atomically =
        is_shared ? source->has_atomic_stores
                  : is_coherent && (source->has_atomic_stores || checker->touches.has_fenced);
    return (struct new_access){
        .kind = updates || (stores && stores_atomically) ? TOUCH_ATOMIC
                : stores                                 ? TOUCH_WRITE
                                                         : TOUCH_READ,
        .is_shared = is_shared,
        .is_coherent = is_coherent,
    };
}

static void stamp(const struct checker *checker, struct new_access *access, uint32_t pc)
{
    struct access_history *history = &checker->launch.memory->history;
    access->past.time = ++history->time;
    access->past.team = history->at_work;
    access->past.word = pc / 4;
    access->wave = checker->touches.wave_in_team;
    access->knows_barriers = source_of(checker)->follows_barrier != NULL;
}

static uint32_t invocation_of(const struct checker *checker, uint32_t lane)
{
    if (checker->launch.stage == STAGE_COMPUTE)
        return checker->touches.wave_in_team;
    const struct launch *launch = checker->launch.origin;
    if (checker->launch.stage == STAGE_TESS_CONTROL || checker->launch.stage == STAGE_GEOMETRY)
        return launch->id.group * MAX_GROUP_THREADS + launch_thread_in_group(launch, lane);
    if (checker->launch.stage != STAGE_FRAGMENT)
        return launch_vertex(launch, lane)->index;
    return x_of_lane(checker->launch.pixel, lane) + (y_of_lane(checker->launch.pixel, lane) << 16);
}

static bool operand_is_alike(const struct wave *wave, struct gcn_operand data, uint32_t lane,
                             uint32_t other)
{
    for (uint32_t i = 0; data.kind == GCN_OPERAND_VGPR && i < data.dwords; i++)
        if (wave->state.vgpr[data.index + i][lane] != wave->state.vgpr[data.index + i][other])
            return false;
    return true;
}

static bool store_alike(const void *context, uint32_t lane, uint32_t other)
{
    const struct checker *checker = context;
    const struct gcn_inst *inst = checker->facts->inst;
    if (gcn_op_info(inst->op)->format != GCN_FORMAT_DS)
        return operand_is_alike(checker->wave, inst->src[GCN_SRC_DATA], lane, other);
    return operand_is_alike(checker->wave, inst->src[1], lane, other) &&
           operand_is_alike(checker->wave, inst->src[2], lane, other);
}

/* `contents` are the bytes of the span as they are now. Returns whether it may have acquired. */
static bool touch_cells(struct checker *checker, struct new_access *access,
                        const struct watched_resource *resource, uint32_t lane, struct span span,
                        const uint8_t *contents)
{
    const uint32_t cell_bytes = resource ? MAX(resource->texel_bytes, 4) : 4;
    bool has_acquired = false;
    access->cell_shift = highest_bit(cell_bytes);
    access->past.lane = (uint8_t)lane;
    access->past.invocation = invocation_of(checker, lane);
    for (uint32_t at = span.start, size; at < span.end; at += size, contents += size) {
        const uint32_t skipped = cell_bytes > 4 ? 0 : at % 4;
        size = MIN(span.end - at, cell_bytes - skipped);
        access->address = at;
        access->past.bytes = (uint8_t)(low_bits(MIN(size, 4)) << skipped);
        access->past.value = size > 4 ? (uint32_t)hash_bytes(contents, size) : 0;
        if (size <= 4)
            memcpy((uint8_t *)&access->past.value + skipped, contents, size);
        const struct conflict conflict =
            history_add(&checker->launch.memory->history, access, store_alike, checker);
        if (conflict.separation != ORDERED)
            race_report(checker, (struct race_site){access, resource}, &conflict);
        has_acquired |= conflict.has_acquired;
    }
    return has_acquired;
}

/* The bytes of one of an instruction's places that count: a run of them for each call. */
struct used_bytes {
    struct span rest;
    uint32_t unused; /* a bit for each dword of the rest */
};

static struct used_bytes used_bytes_of(const struct checker *checker, uint32_t place,
                                       struct span span)
{
    const uint32_t unused = source_of(checker)->unused_loads[checker->pc / 4];
    return (struct used_bytes){span, unused ? unused >> place * ((span.end - span.start) / 4) : 0};
}

static bool next_used(struct used_bytes *bytes, struct span *span)
{
    for (; bytes->unused & 1; bytes->unused >>= 1)
        bytes->rest.start += 4;
    *span = bytes->rest;
    if (bytes->unused) {
        span->end = MIN(span->end, span->start + 4 * lowest_bit(bytes->unused));
        bytes->unused >>= lowest_bit(bytes->unused);
    }
    bytes->rest.start = span->end;
    return span->start < span->end;
}

static bool touch_lds(struct checker *checker, struct new_access *access)
{
    const struct lds_places *places = &checker->touches.lds;
    bool has_acquired = false;
    for (uint32_t i = 0; i < places->count; i++) {
        FOR_EACH_BIT (lane, checker->touches.lanes) {
            const uint32_t address = places->addresses[i][lane];
            if ((uint64_t)address + places->bytes > checker->wave->lds_size)
                continue;
            struct span span = {address, address + places->bytes};
            for (struct used_bytes used = used_bytes_of(checker, i, span); next_used(&used, &span);)
                has_acquired |=
                    touch_cells(checker, access, NULL, lane, span, checker->wave->lds + span.start);
        }
    }
    return has_acquired;
}

static bool goes_by_address(const struct checker *checker)
{
    const enum gcn_format format = gcn_op_info(checker->facts->inst->op)->format;
    return format == GCN_FORMAT_FLAT || format == GCN_FORMAT_GLOBAL;
}

static bool resource_takes(const struct checker *checker, const struct watched_resource *resource,
                           uint32_t address, enum touch_kind kind)
{
    if (resource->is_by_address && (kind == TOUCH_DRAW || !goes_by_address(checker)))
        return false;
    return address >= resource->span.start && address < resource->span.end &&
           (kind == TOUCH_DRAW || resource->stage == checker->launch.stage) &&
           (resource->is_writable || kind == TOUCH_READ || kind == TOUCH_DRAW);
}

/* Null for what is not watched. `likely` may be null. */
static const struct watched_resource *resource_at(const struct checker *checker,
                                                  const struct watched_resource *likely,
                                                  uint32_t address, enum touch_kind kind)
{
    if (likely && resource_takes(checker, likely, address, kind))
        return likely;
    FOR_EACH (resource, checker->launch.memory->resources)
        if ((resource->may_race || resource->is_listed) &&
            resource_takes(checker, resource, address, kind))
            return resource;
    return NULL;
}

static struct touch *touch_of(const struct checker *checker,
                              const struct watched_resource *resource, bool writes)
{
    struct thread_touches *thread = checker->touches.thread;
    const uint32_t index = (uint32_t)(resource - checker->launch.memory->resources.items);
    FOR_EACH (touch, thread->list)
        if (touch->resource == index && touch->pc == checker->pc)
            return touch;
    return PUSH(&thread->arena, thread->list,
                (struct touch){.resource = index, .pc = checker->pc, .writes = writes});
}

static const struct surface *target_surface(const struct checker *checker, uint32_t target)
{
    const struct framebuffer *framebuffer = checker->launch.framebuffer;
    return target == DEPTH_TARGET ? &framebuffer->depth_stencil : &framebuffer->colors[target];
}

static uint32_t target_address(const struct checker *checker, uint32_t target, uint32_t lane,
                               uint32_t sample)
{
    const struct surface *surface = target_surface(checker, target);
    const uint32_t pixel = invocation_of(checker, lane);
    return (uint32_t)(surface->address + sample * surface->sample_pitch +
                      (pixel >> 16) * surface->row_pitch +
                      (uint64_t)(pixel & UINT16_MAX) *
                          format_layout_of(surface->format.data)->bytes);
}

static bool is_own_pixel(const struct checker *checker, uint32_t lane, uint32_t address)
{
    FOR_EACH_BIT (target, is_pixel_wave(checker) ? checker->launch.memory->read_targets : 0)
        for (uint32_t sample = 0; sample < checker->launch.framebuffer->samples; sample++)
            if (target_address(checker, target, lane, sample) == address)
                return true;
    return false;
}

static bool touch_resource(struct checker *checker, struct new_access *access,
                           const struct watched_resource *resource, uint32_t lane, struct span span)
{
    if (is_own_pixel(checker, lane, span.start)) {
        access->past.lane = (uint8_t)lane;
        if (!resource->is_input_attachment)
            race_report_own_pixel(checker, (struct race_site){access, resource});
        return false;
    }
    const uint8_t *contents =
        gpu_memory_translate(checker->wave->memory, span.start, span.end - span.start);
    return contents && touch_cells(checker, access, resource, lane, span, contents);
}

static bool touch_memory(struct checker *checker, struct new_access *access)
{
    const struct access_log *log = checker->wave->memory_unit->log;
    const enum gcn_format format = gcn_op_info(checker->facts->inst->op)->format;
    const uint64_t lanes = checker->touches.lanes;
    const struct watched_resource *resource = NULL;
    struct touch *touch = NULL;
    bool has_acquired = false;
    /* A trace may have borrowed the log, and asked for no texels. */
    for (uint32_t i = 0; i < log->place_count && (format != GCN_FORMAT_MIMG || log->texels); i++) {
        const struct places *places = &log->places[i];
        const uint32_t *addresses =
            format == GCN_FORMAT_MIMG ? log->texels->places[i].address : places->address;
        FOR_EACH_BIT (lane, format == GCN_FORMAT_SMEM ? lanes & -lanes : lanes & places->lanes) {
            const uint32_t address = addresses[format == GCN_FORMAT_SMEM ? 0 : lane];
            const struct watched_resource *previous = resource;
            if (!(resource = resource_at(checker, previous, address, access->kind)))
                continue;
            if (resource != previous)
                touch = resource->is_listed
                            ? touch_of(checker, resource, access->kind != TOUCH_READ)
                            : NULL;
            struct span span = {address, address + places->bytes};
            struct used_bytes used = used_bytes_of(checker, i, span);
            used.rest.end = MIN(span.end, resource->span.end);
            if (log->channels)
                used.unused = 0;
            while (next_used(&used, &span)) {
                if (touch)
                    span_set_add(&checker->touches.thread->arena, &touch->spans, span);
                if (resource->may_race)
                    has_acquired |= touch_resource(checker, access, resource, lane, span);
            }
        }
    }
    return has_acquired;
}

static void follow_atomic(const struct checker *checker, const struct new_access *access,
                          bool has_acquired)
{
    struct access_history *history = &checker->launch.memory->history;
    const bool releases = access->kind == TOUCH_ATOMIC;
    const bool acquires =
        (releases || has_acquired) && checker->facts->inst->dst[0].kind != GCN_OPERAND_NONE;
    if (releases)
        own_wave(checker)->released = access->past.time;
    if (acquires)
        own_wave(checker)->acquired = access->past.time;
    if (releases && !access->is_shared)
        history->teams.items[history->at_work].released = access->past.time;
    if (acquires && !access->is_shared)
        history->working.acquired = access->past.time;
}

void touches_after(struct checker *checker)
{
    struct new_access access = access_of_instruction(checker);
    if (has_history(checker))
        stamp(checker, &access, checker->pc);
    const bool has_acquired =
        access.is_shared ? touch_lds(checker, &access) : touch_memory(checker, &access);
    if (has_history(checker))
        follow_atomic(checker, &access, has_acquired);
}

/* The wave's surviving pixels are now written to the attachments. */
void touches_end(struct checker *checker)
{
    const struct memory_watch *watch = checker->launch.memory;
    if (!is_pixel_wave(checker) || !watch->read_targets || checker->exports.last_pc == NO_PC)
        return;
    struct new_access access = {.kind = TOUCH_DRAW};
    stamp(checker, &access, checker->exports.last_pc);
    FOR_EACH_BIT (target, watch->read_targets) {
        FOR_EACH_BIT (lane, live_lanes(checker)) {
            for (uint32_t sample = 0; sample < checker->launch.framebuffer->samples; sample++) {
                const uint32_t address = target_address(checker, target, lane, sample);
                const struct watched_resource *image =
                    resource_at(checker, NULL, address, TOUCH_DRAW);
                const uint8_t *contents = gpu_memory_span(checker->wave->memory, address).data;
                if (image && contents)
                    touch_cells(checker, &access, image, lane,
                                (struct span){address, address + image->texel_bytes}, contents);
            }
        }
    }
}
