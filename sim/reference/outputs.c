/* Hands the output variables to the pipeline as exports, and follows those that are undefined into
 * the fragments and pixels that they reach. */
#include "sim/reference/machine.h"

enum { POINT_SIZE_TARGET = GCN_EXP_POS0 + 1, DISTANCE_TARGET = GCN_EXP_POS0 + 2, ALPHA = 3 };

/* Each begins with zeros. */
static struct wave_export *export_to(const struct machine *m, uint32_t target)
{
    struct wave_exports *exports = &m->wave->exports;
    if (!(exports->written >> target & 1))
        exports->targets[target] = (struct wave_export){.lanes = m->launch->exec, .enable = 0xf};
    exports->written |= UINT64_C(1) << target;
    return &exports->targets[target];
}

/* `word` runs on from one target into the next. */
static void export_port(const struct machine *m, const struct port *port, uint32_t target,
                        uint32_t word)
{
    const struct type *type = port->type;
    struct wave_export *sent = export_to(m, target + word / 4);
    FOR_EACH_BIT (lane, m->launch->exec) {
        const struct number number = number_from_bits(type, m->columns[port->place].bits[lane]);
        sent->values[word % 4][lane] =
            type->is_float && type->width == 16
                ? float_bits((float)number.f)
                : (uint32_t)(type->is_signed ? (uint64_t)number.s : number.u);
        if (type->width == 64)
            sent->values[(word + 1) % 4][lane] = (uint32_t)(number.u >> 32);
    }
}

static const struct undefined *undefined_output(const struct machine *m, const struct port *port,
                                                uint32_t lane)
{
    return undefined_in(m, &m->columns[port->place], lane);
}

/* Samples of pixels */

static uint64_t sample_address(const struct surface *surface, uint32_t x, uint32_t y,
                               uint32_t sample)
{
    return surface->address + sample * surface->sample_pitch + y * surface->row_pitch +
           (uint64_t)x * format_layout_of(surface->format.data)->bytes;
}

static void mark(struct reference *reference, const struct surface *surface, uint64_t address,
                 uint32_t pixels, const struct undefined *cause)
{
    if (surface->address)
        reference_set_undefined(reference, address,
                                (uint64_t)pixels * format_layout_of(surface->format.data)->bytes,
                                cause);
}

/* A vertex that could be anywhere could cover any pixel. */
static void mark_framebuffer(const struct machine *m, const struct undefined *cause)
{
    const struct framebuffer *framebuffer = m->launch->draw->framebuffer;
    for (uint32_t i = 0; i <= MAX_COLOR_TARGETS; i++) {
        const struct surface *surface =
            i < MAX_COLOR_TARGETS ? &framebuffer->colors[i] : &framebuffer->depth_stencil;
        for (uint32_t sample = 0; sample < framebuffer->samples; sample++)
            for (uint32_t y = 0; y < framebuffer->height; y++)
                mark(m->program->reference, surface, sample_address(surface, 0, y, sample),
                     framebuffer->width, cause);
    }
}

/* Vertices */

/* Kept for a vertex that has had an undefined varying. */
struct undefined_vertex {
    uint32_t run;
    const struct undefined *words[VARYING_WORDS];
};

const struct undefined *undefined_varying(const struct machine *m, const struct vertex *vertex,
                                          uint32_t word)
{
    const struct reference *reference = m->program->reference;
    if (!reference->vertices.count || word >= VARYING_WORDS)
        return NULL;
    const uint32_t key[] = {m->launch->id.command, vertex->index, vertex->instance};
    const struct undefined_vertex *record = map_find(&reference->vertices, key, sizeof key);
    return record && record->run == reference->run ? record->words[word] : NULL;
}

static void note_undefined_varying(const struct machine *m, uint32_t lane, uint32_t word,
                                   const struct undefined *cause)
{
    struct reference *reference = m->program->reference;
    const struct vertex *vertex = launch_vertex(m->launch, lane);
    const uint32_t key[] = {m->launch->id.command, vertex->index, vertex->instance};
    void **slot = map_slot(&reference->vertices, key, sizeof key);
    if (!*slot)
        *slot = NEW(reference->arena, struct undefined_vertex);
    struct undefined_vertex *record = *slot;
    if (record->run != reference->run)
        *record = (struct undefined_vertex){.run = reference->run};
    record->words[word] = cause;
}

/* Returns why the place of some vertex is undefined, or null. */
static const struct undefined *export_vertex_port(const struct machine *m, const struct port *port)
{
    const struct shader_registers *registers = &m->program->shader.registers;
    const uint32_t distances =
        register_get(registers, port->built_in == SpvBuiltInClipDistance ? PA_CL_CLIP_DIST_ENA
                                                                         : PA_CL_CULL_DIST_ENA);
    if (port->built_in == NOT_BUILT_IN)
        export_port(m, port, GCN_EXP_PARAM0, port->word);
    else if (port->built_in == SpvBuiltInPosition)
        export_port(m, port, GCN_EXP_POS0, port->word);
    else if (port->built_in == SpvBuiltInPointSize)
        export_port(m, port, POINT_SIZE_TARGET, 0);
    else if (distances)
        export_port(m, port, DISTANCE_TARGET, lowest_bit(distances) + port->word);

    const struct undefined *misplaced = NULL;
    FOR_EACH_BIT (lane, m->launch->exec) {
        const struct undefined *cause = undefined_output(m, port, lane);
        if (!cause)
            continue;
        /* A block declares the other built-ins whether or not the shader means to write them. */
        const bool is_unwritten = cause->site == &port->variable->site;
        if (port->built_in == NOT_BUILT_IN)
            note_undefined_varying(m, lane, port->word, cause);
        else if (port->built_in == SpvBuiltInPosition || !is_unwritten)
            misplaced = cause;
        else if (port->built_in == SpvBuiltInPointSize)
            export_to(m, POINT_SIZE_TARGET)->values[0][lane] = float_bits(1);
    }
    return misplaced;
}

static void export_vertices(struct machine *m)
{
    FOR_EACH_BIT (lane, m->launch->exec)
        export_to(m, POINT_SIZE_TARGET)->values[0][lane] = float_bits(1);
    const struct undefined *misplaced = NULL;
    FOR_EACH (port, m->program->outputs)
        misplaced = either(export_vertex_port(m, port), misplaced);
    struct reference *reference = m->program->reference;
    if (misplaced && m->launch->id.command != reference->misplaced_draw) {
        mark_framebuffer(m, misplaced);
        reference->misplaced_draw = m->launch->id.command;
    }
}

/* Fragments */

/* Exports have no gaps between them, as colour targets may. */
static uint32_t slot_of(const struct program *program, uint32_t target)
{
    return count_bits(program->shader.registers.cb_shader_mask & low_bits(4 * target)) / 4;
}

static void pack_halves(struct wave_export *sent)
{
    sent->compressed = true;
    FOR_EACH_BIT (lane, sent->lanes) {
        uint32_t halves[4];
        for (uint32_t i = 0; i < 4; i++)
            halves[i] = half_from_double(float_from_bits(sent->values[i][lane]), ROUND_TOWARD_ZERO);
        sent->values[0][lane] = halves[0] | halves[1] << 16;
        sent->values[1][lane] = halves[2] | halves[3] << 16;
    }
}

static void export_fragments(struct machine *m)
{
    const struct program *program = m->program;
    FOR_EACH (port, program->outputs) {
        const uint32_t target = port->word / 4;
        if (port->built_in == NOT_BUILT_IN && target < MAX_COLOR_TARGETS)
            export_port(m, port, GCN_EXP_MRT0 + slot_of(program, target), port->word % 4);
        else if (port->built_in != NOT_BUILT_IN && port->word == 0)
            export_port(m, port, GCN_EXP_MRTZ,
                        port->built_in == SpvBuiltInFragDepth    ? 0
                        : port->built_in == SpvBuiltInSampleMask ? 2
                                                                 : 1);
    }
    struct wave_exports *exports = &m->wave->exports;
    /* Alpha to coverage must take its alpha from the colour. */
    exports->targets[GCN_EXP_MRTZ].enable = 0x7;
    for (uint32_t slot = 0; slot < MAX_COLOR_TARGETS; slot++)
        if (nibble_at(program->shader.registers.spi_shader_col_format, slot) ==
            EXPORT_FORMAT_FP16_ABGR)
            pack_halves(&exports->targets[GCN_EXP_MRT0 + slot]);
    exports->valid_lanes = m->live;
    exports->has_valid_mask = true;
}

void export_outputs(struct machine *m)
{
    if (m->launch->id.stage == STAGE_VERTEX)
        export_vertices(m);
    else if (m->launch->id.stage == STAGE_FRAGMENT)
        export_fragments(m);
    m->wave->exports.done = true;
}

/* Why it is undefined whether a lane's fragment is written, or at what depth. */
static const struct undefined *undefined_fate(const struct machine *m, uint32_t lane)
{
    const bool alpha_covers = m->launch->draw->state->multisample.alpha_to_coverage;
    const struct undefined *cause = m->program->kills ? m->astray[lane] : NULL;
    FOR_EACH (port, m->program->outputs)
        if (has_lane(m->live, lane) &&
            (port->built_in != NOT_BUILT_IN || (alpha_covers && port->word == ALPHA)))
            cause = either(cause, undefined_output(m, port, lane));
    return cause;
}

/* The components that an attachment stores. */
static uint32_t components_of(const struct surface *surface)
{
    uint32_t components = 0;
    for (uint32_t i = 0; i < 4; i++)
        components |= (uint32_t)(surface->swizzle[i] >= SWIZZLE_X) << i;
    return components;
}

static const struct undefined *undefined_color(const struct machine *m, uint32_t target,
                                               uint32_t lane)
{
    const struct graphics_state *state = m->launch->draw->state;
    const struct framebuffer *framebuffer = m->launch->draw->framebuffer;
    const struct blend_state *blend = &state->blend[target];
    const uint32_t stored = components_of(&framebuffer->colors[target]) & blend->write_mask;
    const bool has_second_source = blend->enable && !framebuffer->colors[1].address;
    const struct port *declared = NULL;
    uint32_t missing = stored;
    FOR_EACH (port, m->program->outputs) {
        const uint32_t component = port->word % 4;
        const bool is_own = port->word / 4 == target;
        if (port->built_in != NOT_BUILT_IN ||
            !(is_own || (has_second_source && port->word / 4 == 1)))
            continue;
        const struct undefined *cause = undefined_output(m, port, lane);
        if (cause && (stored >> component & 1 || (blend->enable && component == ALPHA)))
            return cause;
        declared = port;
        missing &= ~((uint32_t)is_own << component);
    }
    return declared && missing ? cause_at(m->program->reference, UNDEFINED_MISSING_COMPONENT,
                                          &declared->variable->site, NULL)
                               : NULL;
}

/* `m` is null if no wave held the fragment. */
static void note_sample(struct reference *reference, const struct machine *m,
                        const struct fragment_report *fragment, uint32_t sample)
{
    const struct graphics_state *state = fragment->draw->state;
    const struct surface *depth = &fragment->draw->framebuffer->depth_stencil;
    const uint64_t depth_address = sample_address(depth, fragment->x, fragment->y, sample);
    const struct undefined *fate =
        m && fragment->launched >> sample & 1 ? undefined_fate(m, fragment->lane) : NULL;
    if (fragment->draw->id == reference->misplaced_draw)
        return;
    if (fragment->depth_order != DEPTH_UNUSED) {
        fate = either(fate, reference_undefined_at(reference, depth_address, 1));
        if (fate && (state->depth.write || state->stencil.test))
            mark(reference, depth, depth_address, 1, fate);
    }
    for (uint32_t target = 0; target < MAX_COLOR_TARGETS; target++) {
        const struct surface *surface = &fragment->draw->framebuffer->colors[target];
        const struct blend_state *blend = &state->blend[target];
        const bool is_written =
            m && fragment->written >> sample & 1 && fragment->color_targets >> target & 1;
        const struct undefined *cause =
            fate || !is_written ? fate : undefined_color(m, target, fragment->lane);
        const bool replaces =
            is_written && !blend->enable && !(components_of(surface) & ~blend->write_mask);
        if (cause || replaces)
            mark(reference, surface, sample_address(surface, fragment->x, fragment->y, sample), 1,
                 cause);
    }
}

/* A wave retires as soon as it has run, so its machine is still as it ended. */
void note_fragment(void *context, const struct fragment_report *fragment)
{
    struct reference *reference = context;
    const struct machine *m = NULL;
    if (fragment->launch && fragment->draw->fragment.shader)
        m = reference->programs.items[fragment->draw->fragment.user_sgprs[ARGUMENT_PROGRAM]]
                ->machines[0];
    FOR_EACH_BIT (sample, fragment->covered)
        note_sample(reference, m, fragment, sample);
}
