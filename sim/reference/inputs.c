/* Fills the input variables: fetches attributes, and interpolates varyings. */
#include "sim/pipeline/plan.h"
#include "sim/reference/machine.h"

/* A narrow scalar travels between stages as its 32-bit equal, and a wide one as two words. */
static uint64_t bits_from_words(const struct type *type, const uint32_t *words)
{
    if (type->width == 64)
        return words[0] | (uint64_t)words[1] << 32;
    return type->is_float && type->width == 16 ? real_bits(type, float_from_bits(words[0]))
                                               : words[0] & low_bits(type->width);
}

static uint32_t fetched_element(const struct machine *m, uint32_t location, uint32_t lane)
{
    const struct reference_source *source = &m->program->source;
    if (!(source->instance_rate_inputs >> location & 1))
        return built_in_input(m, SpvBuiltInVertexIndex, 0, lane);
    const uint32_t first = built_in_input(m, SpvBuiltInBaseInstance, 0, lane);
    const uint32_t instance = built_in_input(m, SpvBuiltInInstanceIndex, 0, lane) - first;
    return first + instance / MAX(source->instance_divisors[location], 1);
}

struct buffer_descriptor attribute_buffer(const struct machine *m, const struct port *port)
{
    const struct reference *reference = m->program->reference;
    uint32_t words[BUFFER_DESCRIPTOR_WORDS] = {0};
    const struct gpu_span table =
        gpu_memory_span(reference->memory, argument(m, ARGUMENT_VERTEX_BUFFERS));
    if (table.data)
        memcpy(words, table.data + port->word / 4 * sizeof words, sizeof words);
    return buffer_descriptor_unpack(reference->target, words);
}

static const struct undefined *flaw_of(const struct machine *m, const struct port *port,
                                       enum undefined_reason reason)
{
    const struct rehearsal_plan *plan = m->program->reference->rehearsal;
    if (reason == UNDEFINED_OUT_OF_BOUNDS && plan && plan->has_robust_buffers)
        return NULL;
    return cause_at(m->program->reference, reason, &port->variable->site, NULL);
}

static bool is_attribute(const struct machine *m, const struct port *port)
{
    return m->launch->id.stage == STAGE_VERTEX && port->built_in == NOT_BUILT_IN &&
           !is_passed(m->program, port);
}

/* Fills the ports from `first` on that share its location, and returns how many they are. */
static uint32_t fetch_attribute(struct machine *m, const struct port *first)
{
    const struct reference *reference = m->program->reference;
    const struct buffer_descriptor buffer = attribute_buffer(m, first);
    const uint32_t location = first->word / 4;
    const struct port *end = first + 1;
    while (end <= &LAST(m->program->inputs) && is_attribute(m, end) && end->word / 4 == location)
        end++;
    FOR_EACH_BIT (lane, m->active) {
        const uint64_t address = element_address(m, &buffer, fetched_element(m, location, lane));
        uint32_t rgba[5] = {0};
        read_element(m, &buffer, address, rgba);
        const struct undefined *cause =
            address ? reference_undefined_at(reference, address,
                                             format_layout_of(buffer.format.data)->bytes)
                    : NULL;
        for (const struct port *port = first; port < end; port++)
            set_lane(&m->columns[port->place], lane,
                     bits_from_words(port->type, &rgba[port->word % 4]),
                     address ? cause : flaw_of(m, port, UNDEFINED_OUT_OF_BOUNDS));
    }
    return (uint32_t)(end - first);
}

/* Those of the hardware's second and third vertex. */
struct weights {
    float i, j;
};

static float interpolated(const float values[3], struct weights weights)
{
    return fmaf(values[2] - values[0], weights.j,
                fmaf(values[1] - values[0], weights.i, values[0]));
}

static enum ps_input weights_input(const struct port *port, enum pixel_location location)
{
    static const enum ps_input inputs[][2] = {
        [PIXEL_CENTER] = {PS_INPUT_PERSP_CENTER, PS_INPUT_LINEAR_CENTER},
        [PIXEL_CENTROID] = {PS_INPUT_PERSP_CENTROID, PS_INPUT_LINEAR_CENTROID},
        [PIXEL_SAMPLE] = {PS_INPUT_PERSP_SAMPLE, PS_INPUT_LINEAR_SAMPLE},
    };
    return inputs[location][port->is_linear || port->built_in == SpvBuiltInBaryCoordNoPerspKHR];
}

static struct weights weights_at(const struct machine *m, const struct port *port,
                                 enum pixel_location location, uint32_t lane)
{
    const enum ps_input input = weights_input(port, location);
    return (struct weights){float_from_bits(pixel_input(m, input, 0, lane)),
                            float_from_bits(pixel_input(m, input, 1, lane))};
}

/* For an input that is linear on the screen, so that its differences across the quad are exact. */
static double moved(const struct machine *m, enum ps_input input, uint32_t component, uint32_t lane,
                    const double offset[2])
{
    double corners[4];
    for (uint32_t i = 0; i < 4; i++)
        corners[i] = float_from_bits(pixel_input(m, input, component, (lane & ~3u) + i));
    return corners[lane % 4] + offset[0] * (corners[1] - corners[0]) +
           offset[1] * (corners[2] - corners[0]);
}

static struct weights weights_off_centre(const struct machine *m, const struct port *port,
                                         const double offset[2], uint32_t lane)
{
    const bool is_linear = port->is_linear || port->built_in == SpvBuiltInBaryCoordNoPerspKHR;
    const enum ps_input input = is_linear ? PS_INPUT_LINEAR_CENTER : PS_INPUT_PERSP_PULL_MODEL;
    const double inverse_w = is_linear ? 1 : moved(m, input, 2, lane, offset);
    return (struct weights){(float)(moved(m, input, 0, lane, offset) / inverse_w),
                            (float)(moved(m, input, 1, lane, offset) / inverse_w)};
}

static const struct primitive *primitive_of(const struct machine *m, uint32_t lane)
{
    return primitive_of_quad(&m->launch->pixel, lane / 4);
}

/* Where a vertex holds the port's value, in words; NOWHERE if the vertex shader has none. */
static uint32_t word_in_vertex(const struct machine *m, const struct port *port)
{
    const uint32_t number = m->launch->draw->vertex.user_sgprs[ARGUMENT_PROGRAM];
    const struct program *writer = m->program->reference->programs.items[number];
    if (port->built_in == NOT_BUILT_IN)
        return writer->writes_varying[port->word] ? port->word : NOWHERE;
    const struct shader_registers *registers = &writer->shader.registers;
    const uint32_t distances = enabled_distances(writer, port->built_in);
    const uint32_t parameters = register_get(registers, VS_OUT_VS_EXPORT_COUNT) + 1;
    return port->word < count_bits(distances) ? 4 * parameters + lowest_bit(distances) + port->word
                                              : NOWHERE;
}

static bool is_barycentric(const struct port *port)
{
    return port->built_in == SpvBuiltInBaryCoordKHR ||
           port->built_in == SpvBuiltInBaryCoordNoPerspKHR;
}

static float barycentric(const struct primitive *primitive, uint32_t vertex, struct weights weights)
{
    const float of_hardware[] = {1 - weights.i - weights.j, weights.i, weights.j};
    if (vertex >= primitive->vertex_count)
        return 0;
    if (primitive->vertex_count < 3)
        return primitive->vertex_count == 1 ? 1 : vertex ? weights.i + weights.j : of_hardware[0];
    return of_hardware[(vertex + primitive->rotation) % 3];
}

/* Takes the value of the vertex `only`, or else interpolates as the hardware does. */
static void read_varying(const struct machine *m, const struct port *port, uint32_t lane,
                         const struct vertex *only, struct weights weights, struct column *to)
{
    const struct primitive *primitive = primitive_of(m, lane);
    if (is_barycentric(port)) {
        set_lane(to, lane, float_bits(barycentric(primitive, port->word, weights)), NULL);
        return;
    }
    const uint32_t word = word_in_vertex(m, port);
    if (word == NOWHERE) {
        set_lane(to, lane, 0, flaw_of(m, port, UNDEFINED_UNWRITTEN_INPUT));
        return;
    }
    if (!only && (port->is_flat || port->is_per_vertex))
        only = primitive->vertices[port->is_per_vertex ? port->vertex % 3 : primitive->provoking];
    if (only) {
        set_lane(to, lane, bits_from_words(port->type, &only->slots[word / 4][word % 4]),
                 undefined_varying(m, only, word));
        return;
    }
    const struct undefined *cause = NULL;
    float values[3];
    for (uint32_t i = 0; i < 3; i++) {
        const struct vertex *vertex = hardware_vertex(primitive, i);
        values[i] = float_from_bits(vertex->slots[word / 4][word % 4]);
        cause = either(cause, undefined_varying(m, vertex, word));
    }
    set_lane(to, lane, real_bits(port->type, interpolated(values, weights)), cause);
}

static bool is_interpolated(const struct port *port)
{
    return port->built_in == NOT_BUILT_IN || port->built_in == SpvBuiltInClipDistance ||
           port->built_in == SpvBuiltInCullDistance || is_barycentric(port);
}

const struct undefined *possible_input_flaw(const struct machine *m, const struct port *port)
{
    if (m->launch->id.stage != STAGE_FRAGMENT || is_barycentric(port))
        return NULL;
    if (port->built_in == SpvBuiltInPointCoord && !draws_points(m->launch->draw))
        return flaw_of(m, port, UNDEFINED_POINT_COORD);
    if (!is_interpolated(port))
        return NULL;
    const uint32_t word = word_in_vertex(m, port);
    return word == NOWHERE        ? flaw_of(m, port, UNDEFINED_UNWRITTEN_INPUT)
           : word < VARYING_WORDS ? m->program->reference->undefined_varyings[word]
                                  : NULL;
}

/* The usual varying, which no vertex has left undefined: a quad's lanes share their vertices. */
static void interpolate_plainly(const struct machine *m, const struct port *port,
                                enum pixel_location location, struct column *to)
{
    const uint32_t word = word_in_vertex(m, port);
    const enum ps_input input = weights_input(port, location);
    const uint32_t *i = pixel_inputs(m, input, 0), *j = pixel_inputs(m, input, 1);
    FOR_EACH_BIT (first, whole_quads(m->present) & UINT64_C(0x1111111111111111)) {
        float values[3];
        for (uint32_t slot = 0; slot < 3; slot++)
            values[slot] = float_from_bits(
                hardware_vertex(primitive_of(m, first), slot)->slots[word / 4][word % 4]);
        for (uint32_t lane = first; lane < first + 4; lane++) {
            const struct weights weights = {float_from_bits(i[lane]), float_from_bits(j[lane])};
            set_lane(to, lane, real_bits(port->type, interpolated(values, weights)), NULL);
        }
    }
}

static void load_input(struct machine *m, const struct port *port)
{
    const struct undefined *flaw = possible_input_flaw(m, port);
    struct column *to = &m->columns[port->place];
    if (is_passed(m->program, port)) {
        load_passed_input(m, port);
    } else if (!is_interpolated(port)) {
        FOR_EACH_BIT (lane, m->present)
            set_lane(to, lane, built_in_input(m, port->built_in, port->word, lane), flaw);
    } else {
        /* Under sample shading any place in the pixel will do; drivers take the sample. */
        const enum pixel_location location =
            draw_shades_per_sample(m->launch->draw) ? PIXEL_SAMPLE : port->location;
        if (flaw || port->is_flat || port->is_per_vertex || is_barycentric(port))
            FOR_EACH_BIT (lane, m->present)
                read_varying(m, port, lane, NULL, weights_at(m, port, location, lane), to);
        else
            interpolate_plainly(m, port, location, to);
        if (m->program->reference->perturbation && !port->is_flat && !port->is_per_vertex)
            perturb_input(m, port);
    }
}

void load_inputs(struct machine *m)
{
    for (uint32_t i = 0; i < m->program->inputs.count;) {
        const struct port *port = &m->program->inputs.items[i];
        if (is_attribute(m, port)) {
            i += fetch_attribute(m, port);
        } else {
            load_input(m, port);
            i++;
        }
    }
}

void refresh_helper_inputs(struct machine *m)
{
    FOR_EACH (port, m->program->inputs)
        if (port->built_in == SpvBuiltInHelperInvocation)
            load_input(m, port);
}

static const struct port *port_at(const struct machine *m, uint64_t pointer)
{
    FOR_EACH (port, m->program->inputs)
        if (port->place == pointer_from_bits(pointer).offset / SCALAR_BYTES)
            return port;
    return NULL;
}

enum interpolation { AT_CENTROID, AT_SAMPLE, AT_OFFSET, AT_VERTEX };

/* Reads the second operand, and returns why it will not do, or null. */
static const struct undefined *find_offset(const struct machine *m, uint32_t lane, double offset[2])
{
    if (variant(m) == AT_CENTROID)
        return NULL;
    const struct column *given = operand(m, 1);
    if (variant(m) == AT_OFFSET) {
        for (uint32_t i = 0; i < 2; i++)
            offset[i] = real_from_bits(operand_type(m, 1), given[i].bits[lane]);
        return either(given[0].undefined[lane], given[1].undefined[lane]);
    }
    const struct pixel_plan *plan = &m->launch->plan->pixel;
    if (variant(m) == AT_SAMPLE && plan->samples > 1) {
        if (given->bits[lane] >= plan->samples)
            return either(given->undefined[lane], undefined_here(m, UNDEFINED_INDEX));
        offset[0] = (double)plan->sample_offsets[given->bits[lane]].x / SUBPIXELS;
        offset[1] = (double)plan->sample_offsets[given->bits[lane]].y / SUBPIXELS;
    }
    return given->undefined[lane];
}

static void interpolate_at(struct machine *m)
{
    const struct column *pointers = operand(m, 0);
    FOR_EACH_BIT (lane, m->active) {
        double offset[2] = {0, 0};
        const struct undefined *cause =
            either(pointers->undefined[lane], find_offset(m, lane, offset));
        const struct port *port = port_at(m, pointers->bits[lane]);
        const struct vertex *only =
            variant(m) == AT_VERTEX
                ? hardware_vertex(primitive_of(m, lane), (uint32_t)(operand(m, 1)->bits[lane] % 3))
                : NULL;
        for (uint32_t i = 0; port && is_interpolated(port) && i < m->instruction->type->columns;
             i++)
            read_varying(m, port + i, lane, only,
                         variant(m) == AT_CENTROID ? weights_at(m, port, PIXEL_CENTROID, lane)
                                                   : weights_off_centre(m, port, offset, lane),
                         result(m) + i);
        if (!cause && !(port && is_interpolated(port)))
            cause = undefined_here(m, UNDEFINED_DOMAIN);
        copy_lane(result(m), result(m), m->instruction->type->columns, lane, cause);
    }
}

const struct operation input_operations[] = {
    {GLSL + GLSLstd450InterpolateAtCentroid, interpolate_at, TAKES_POINTER | UNPROVABLE,
     AT_CENTROID},
    {GLSL + GLSLstd450InterpolateAtSample, interpolate_at, TAKES_POINTER | UNPROVABLE, AT_SAMPLE},
    {GLSL + GLSLstd450InterpolateAtOffset, interpolate_at, TAKES_POINTER | UNPROVABLE, AT_OFFSET},
    {AMD_VERTEX + 1, interpolate_at, TAKES_POINTER | UNPROVABLE,
     AT_VERTEX}, /* the set's one instruction */
    {0},
};
