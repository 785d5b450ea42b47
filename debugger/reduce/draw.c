#include "debugger/reduce/draw.h"

#include "base/bits.h"
#include "driver/device/reflect.h"
#include "sim/pipeline/assembly.h"

static void narrow_span(uint32_t *start, uint32_t *size, uint32_t around, uint32_t side)
{
    const uint32_t first = around - around % side;
    const uint64_t end = MIN((uint64_t)*start + *size, first + side);
    *start = MAX(*start, first);
    *size = end > *start ? (uint32_t)(end - *start) : 0;
}

bool reduce_scissor(struct reduction *reduction, uint32_t side)
{
    struct candidate candidate = reduction->best;
    if (candidate.excerpt.command.kind != COMMAND_DRAW || reduction->symptom.x == GCNSIM_NONE)
        return false;
    struct rectangle *scissor = &candidate.state.raster.scissor;
    *scissor = candidate.excerpt.command.draw.state->raster.scissor;
    narrow_span(&scissor->x, &scissor->width, reduction->symptom.x, side);
    narrow_span(&scissor->y, &scissor->height, reduction->symptom.y, side);
    return trial_keeps(reduction, candidate);
}

/* Keeps one half of the primitives, if either will do. A strip moves by an even number of vertices,
 * which keeps its winding. */
static bool halve_primitives(struct reduction *reduction)
{
    struct candidate candidate = reduction->best;
    struct draw *draw = &candidate.excerpt.command.draw;
    const uint32_t vertices = topology_vertex_count(draw->topology), count = draw->count;
    const bool is_list = draw->topology == TOPOLOGY_POINT_LIST ||
                         draw->topology == TOPOLOGY_LINE_LIST ||
                         draw->topology == TOPOLOGY_TRIANGLE_LIST;
    const uint32_t step = is_list ? vertices : 2, half = count / 2 / step * step;
    draw->count = is_list ? half : half + vertices - 1;
    if (!half || draw->count >= count)
        return false;
    if (trial_keeps(reduction, candidate))
        return true;
    *(draw->index_bytes ? &draw->first_index : &draw->first_vertex) += half;
    draw->count = count - half;
    return trial_keeps(reduction, candidate);
}

static bool halve_instances(struct reduction *reduction)
{
    struct candidate candidate = reduction->best;
    uint32_t *instances = &candidate.excerpt.command.draw.instances;
    *instances /= 2;
    return *instances && trial_keeps(reduction, candidate);
}

static bool halve_workgroups(struct reduction *reduction, uint32_t axis)
{
    struct candidate candidate = reduction->best;
    uint32_t *workgroups = &candidate.excerpt.command.dispatch.workgroups[axis];
    *workgroups /= 2;
    return *workgroups && trial_keeps(reduction, candidate);
}

void reduce_work(struct reduction *reduction)
{
    if (reduction->best.excerpt.command.kind == COMMAND_DISPATCH) {
        for (uint32_t axis = 0; axis < 3; axis++)
            while (halve_workgroups(reduction, axis))
                continue;
        return;
    }
    while (halve_instances(reduction) || halve_primitives(reduction))
        arena_rewind(&reduction->scratch);
}

/* Tries the best candidate with one member, if it is set, as zero. */
#define TRY_WITHOUT(reduction, member)                \
    do {                                              \
        struct candidate without = (reduction)->best; \
        without.member = 0;                           \
        if ((reduction)->best.member)                 \
            trial_keeps(reduction, without);          \
    } while (0)

static void reduce_state(struct reduction *reduction)
{
    TRY_WITHOUT(reduction, state.depth.test);
    TRY_WITHOUT(reduction, state.depth.bounds_test);
    TRY_WITHOUT(reduction, state.stencil.test);
    TRY_WITHOUT(reduction, state.logic.enable);
    TRY_WITHOUT(reduction, state.raster.cull_mode);
    TRY_WITHOUT(reduction, targets.depth_stencil);
    for (uint32_t i = MAX_COLOR_TARGETS; i--;) {
        TRY_WITHOUT(reduction, targets.colors[i]);
        if (reduction->best.targets.colors[i])
            TRY_WITHOUT(reduction, state.blend[i].enable);
    }
}

/* A matrix or an array counts as taking every later location. */
static bool may_read_location(const struct reflection *reflection, uint32_t location)
{
    FOR_EACH (variable, reflection->variables) {
        const uint32_t first = decoration_value(reflection, variable->id, NO_MEMBER,
                                                SpvDecorationLocation, UINT32_MAX);
        const uint32_t kind = spirv_opcode(reflection->definitions[variable->type]);
        if (variable->storage == SpvStorageClassInput &&
            (kind <= SpvOpTypeVector ? location == first : location >= first))
            return true;
    }
    return false;
}

static void drop_unread_attributes(struct reduction *reduction)
{
    const struct pipeline *best = &reduction->best.pipeline;
    if (best->stages[STAGE_VERTEX].shader->is_gcn)
        return;
    const struct reflection reflection =
        reflect(&reduction->scratch, &best->stages[STAGE_VERTEX].source.spirv);
    struct candidate candidate = reduction->best;
    memset(&candidate.pipeline.attributes, 0, sizeof candidate.pipeline.attributes);
    FOR_EACH (attribute, best->attributes)
        if (may_read_location(&reflection, attribute->location))
            PUSH(reduction->arena, candidate.pipeline.attributes, *attribute);
    if (candidate.pipeline.attributes.count < best->attributes.count)
        trial_keeps(reduction, candidate);
}

static void blank_contents(struct reduction *reduction)
{
    const struct written_script script = trial_best_script(reduction);
    FOR_EACH (resource, script.resources) {
        struct candidate candidate = reduction->best;
        bool is_blank = false;
        FOR_EACH (blank, candidate.excerpt.blanks)
            is_blank |= *blank == (*resource)->object;
        PUSH(reduction->arena, candidate.excerpt.blanks, (*resource)->object);
        if (!is_blank)
            trial_keeps(reduction, candidate);
    }
}

void reduce_resources(struct reduction *reduction)
{
    if (reduction->best.excerpt.command.kind == COMMAND_DRAW) {
        reduce_state(reduction);
        drop_unread_attributes(reduction);
    }
    blank_contents(reduction);
}
