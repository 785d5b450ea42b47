/* Reports each result of the invocations that a tool is watching. */
#include "sim/reference/machine.h"

void reference_watch(struct reference *reference, const struct result_watch *watch)
{
    reference->watch = watch ? *watch : (struct result_watch){0};
}

static uint64_t coordinate_of(const struct machine *m, uint32_t axis, uint32_t lane)
{
    if (m->launch->id.stage == STAGE_COMPUTE)
        return built_in_input(m, SpvBuiltInGlobalInvocationId, axis, lane);
    if (axis == 2)
        return 0;
    if (m->launch->id.stage == STAGE_VERTEX)
        return built_in_input(m, axis ? SpvBuiltInInstanceIndex : SpvBuiltInVertexIndex, 0, lane);
    if (m->launch->id.stage == STAGE_TESS_EVALUATION)
        return axis ? launch_vertex(m->launch, lane)->instance
                    : launch_vertex(m->launch, lane)->index;
    if (m->launch->id.stage != STAGE_FRAGMENT)
        return built_in_input(m, axis ? SpvBuiltInInvocationId : SpvBuiltInPrimitiveId, 0, lane);
    return (axis ? y_of_lane : x_of_lane)(&m->launch->pixel, lane);
}

void reference_watch_stores(struct reference *reference, struct last_store *store)
{
    reference->last_store = store;
}

void report_store(const struct machine *m, struct gpu_span bytes, uint32_t lane)
{
    struct last_store *store = m->program->reference->last_store;
    if (!store || bytes.address >= store->address + store->size ||
        store->address >= (uint64_t)bytes.address + bytes.size)
        return;
    store->has_happened = m->launch->id.stage == STAGE_COMPUTE;
    store->wave = m->launch->id;
    store->lane = lane;
    for (uint32_t axis = 0; axis < 3; axis++)
        store->at[axis] = (uint32_t)coordinate_of(m, axis, lane);
}

uint64_t watched_lanes(const struct machine *m)
{
    const struct result_watch *watch = &m->program->reference->watch;
    uint64_t lanes = watch->report && watch->stage == m->launch->id.stage ? m->present : 0;
    FOR_EACH_BIT (lane, lanes)
        for (uint32_t axis = 0; axis < 3; axis++)
            if (coordinate_of(m, axis, lane) != watch->at[axis])
                lanes &= ~(UINT64_C(1) << lane);
    return lanes;
}

double component_value(const struct result_component *component)
{
    if (component->kind == COMPONENT_SIGNED)
        return (double)sign_extend(component->bits, component->width);
    if (component->kind != COMPONENT_FLOAT)
        return (double)component->bits;
    return real_from_bits(&(struct type){.width = component->width}, component->bits);
}

struct result_component component_in(const struct machine *m, const struct type *type,
                                     const struct column *column, uint32_t lane)
{
    const enum component_kind kind = type->kind == TYPE_BOOL ? COMPONENT_BOOL
                                     : type->is_float        ? COMPONENT_FLOAT
                                     : type->is_signed       ? COMPONENT_SIGNED
                                                             : COMPONENT_UNSIGNED;
    return (struct result_component){kind, type->width, column->bits[lane],
                                     undefined_in(m, column, lane)};
}

static void add_components(const struct machine *m, const struct type *type,
                           const struct column *columns, uint32_t lane)
{
    struct reference *reference = m->program->reference;
    for (uint32_t i = 0; is_composite(type) && i < type->count; i++)
        add_components(m, part_of(type, i).type, columns + part_of(type, i).column, lane);
    if (type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT)
        PUSH(reference->arena, reference->components, component_in(m, type, columns, lane));
}

void report_result(const struct machine *m, const struct instruction *instruction, uint64_t lanes)
{
    struct reference *reference = m->program->reference;
    FOR_EACH_BIT (lane, lanes & m->watched) {
        reference->components.count = 0;
        if (instruction->type) {
            add_components(m, instruction->type, value_of(m, instruction->site.id), lane);
            if (!reference->components.count)
                return;
        }
        struct spirv_result report = {
            .site = &instruction->site,
            .wave = m->launch->id,
            .lane = lane,
            .is_helper = !has_lane(m->live, lane),
            .component_count = reference->components.count,
            .components = reference->components.items,
        };
        if (m->launch->id.stage == STAGE_FRAGMENT) {
            const struct primitive *primitive = primitive_of_quad(&m->launch->pixel, lane / 4);
            report.primitive = primitive->number;
            report.instance = primitive->vertices[0]->instance;
            report.sample = m->launch->pixel.own_samples[lane / 4];
        }
        reference->watch.report(reference->watch.context, &report);
    }
}
