/* Checks that look at values rather than at definedness: mip seams, inputs interpolated
 * outside their primitive, and the order of its vertices. */
#include <math.h>

#include "isa/state/registers.h"
#include "sim/check/state.h"
#include "sim/wave/lds.h"

static const uint32_t *lanes_of(const struct checker *checker, struct gcn_operand vgpr)
{
    return checker->wave->state.vgpr[vgpr.index];
}

/* The lanes of quads whose values span at least a half. */
static uint64_t jumping_quads(const uint32_t values[WAVE_LANES])
{
    uint64_t lanes = 0;
    for (uint32_t first = 0; first < WAVE_LANES; first += 4) {
        float low = float_from_bits(values[first]), high = low;
        for (uint32_t lane = first + 1; lane < first + 4; lane++) {
            low = MIN(low, float_from_bits(values[lane]));
            high = MAX(high, float_from_bits(values[lane]));
        }
        lanes |= (uint64_t)(high - low >= 0.5f ? 0xf : 0) << first;
    }
    return lanes;
}

bool may_wrap(const struct gcn_inst *inst)
{
    return (inst->op == OP_v_fract_f32 || inst->op == OP_v_floor_f32) &&
           inst->src[0].kind == GCN_OPERAND_VGPR;
}

static bool can_wrap(const struct checker *checker)
{
    return may_wrap(checker->facts->inst) && is_pixel_wave(checker) && !checker->was_exact;
}

static void note_mip_seam(struct checker *checker)
{
    const struct access_log *log = checker->wave->memory_unit->log;
    const uint64_t wrapped = checker->sampled_wrap.lanes & log->sampled;
    const uint64_t smooth = log->sampled & ~checker->sampled_wrap.lanes;
    if (!smooth)
        return;
    uint64_t seam = 0;
    const float usual = log->level[lowest_bit(smooth)];
    FOR_EACH_BIT (lane, wrapped & live_lanes(checker))
        seam |= (uint64_t)(log->level[lane] >= usual + 1) << lane;
    struct finding *finding =
        report(checker, NOTE_MIP_SEAM, checker->pc, checker->sampled_wrap.pc, seam);
    if (finding) {
        finding->seam.level = log->level[finding->lane];
        finding->seam.usual_level = usual;
    }
}

static void note_extrapolation(struct checker *checker, uint32_t samples)
{
    enum { P10 = 16, P20 = 32 };
    const struct gcn_inst *inst = checker->facts->inst;
    const struct gcn_interp interp = checker->facts->parameter.interp;
    const struct wave *wave = checker->wave;
    FOR_EACH_BIT (lane, checker->exec & live_lanes(checker)) {
        const uint32_t covered = count_bits(samples_of_lane(checker->launch.pixel->covered, lane));
        const uint32_t address =
            parameter_address(wave, interp.attribute, lane) + 4u * interp.channel;
        if (covered == samples || (uint64_t)address + P20 + 4 > wave->lds_size)
            continue;
        float p0, p10, p20;
        memcpy(&p0, wave->lds + address, sizeof p0);
        memcpy(&p10, wave->lds + address + P10, sizeof p10);
        memcpy(&p20, wave->lds + address + P20, sizeof p20);
        const float low = p0 + MIN(0, MIN(p10, p20)), high = p0 + MAX(0, MAX(p10, p20));
        const float value = float_from_bits(lanes_of(checker, inst->dst[0])[lane]);
        const float rounding = 1e-5f * MAX(fabsf(low), fabsf(high));
        if (!(value < low - rounding || value > high + rounding))
            continue;
        struct finding *finding =
            report(checker, NOTE_EXTRAPOLATED_INPUT, checker->pc, NO_PC, lane_bit(lane));
        if (finding) {
            static const char *const channels[] = {"x", "y", "z", "w"};
            finding->phrase = channels[interp.channel & 3];
            finding->input = (struct extrapolated_input){.attribute = interp.attribute,
                                                         .covered = covered,
                                                         .samples = samples,
                                                         .value = value,
                                                         .low = low,
                                                         .high = high};
        }
    }
}

/* Code can learn the rotation from the hardware, or by reading one parameter both ways. */
static bool knows_rotation(const struct shader_registers *registers, uint32_t control)
{
    const uint32_t count = MIN(register_get(registers, PS_IN_NUM_INTERP), MAX_PARAMETERS);
    for (uint32_t flat = 0; flat < count; flat++) {
        for (uint32_t raw = 0; raw < count; raw++) {
            const uint32_t a = registers->spi_ps_input_cntl[flat],
                           b = registers->spi_ps_input_cntl[raw];
            if (field_get(a, INPUT_CNTL_FLAT_SHADE) && field_get(b, INPUT_CNTL_FLAT_SHADE) &&
                field_get(a, INPUT_CNTL_OFFSET) + INPUT_OFFSET_SPECIAL ==
                    field_get(b, INPUT_CNTL_OFFSET))
                return true;
        }
    }
    return field_get(control, INPUT_CNTL_ROTATE_PC_PTR);
}

static void check_vertex_order(struct checker *checker, uint32_t attribute)
{
    const struct check_launch *launch = &checker->launch;
    const uint32_t control = launch->registers->spi_ps_input_cntl[attribute];
    const bool flat = field_get(control, INPUT_CNTL_FLAT_SHADE);
    const bool special = field_get(control, INPUT_CNTL_OFFSET) & INPUT_OFFSET_SPECIAL;
    const bool passthrough = flat && special;
    if (flat != special || (passthrough && knows_rotation(launch->registers, control)))
        return;
    const bool only_p0 = launch->facts->slots_read[attribute] == 1u << GCN_INTERP_P0 &&
                         !(launch->facts->interpolated >> attribute & 1);
    if (checker->facts->parameter.interp.parameter != GCN_INTERP_P0 || (!passthrough && !only_p0))
        return;
    FOR_EACH_BIT (lane, checker->exec & live_lanes(checker)) {
        const struct primitive *primitive = primitive_of_quad(launch->pixel, lane / 4);
        const struct vertex *first = hardware_vertex(primitive, 0);
        const struct vertex *provoking = primitive->vertices[primitive->provoking];
        if (passthrough ? !primitive->rotation : first == provoking)
            continue;
        struct finding *finding =
            report(checker, passthrough ? NOTE_VERTEX_ORDER : FINDING_WRONG_FLAT_VERTEX,
                   checker->pc, NO_PC, lane_bit(lane));
        if (finding)
            finding->order = (struct vertex_order){.attribute = attribute,
                                                   .primitive = primitive->number,
                                                   .p0 = first->index,
                                                   .p10 = hardware_vertex(primitive, 1)->index,
                                                   .p20 = hardware_vertex(primitive, 2)->index,
                                                   .provoking = provoking->index};
    }
}

void note_inputs(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    if (can_wrap(checker))
        checker->wrap_inputs_close = ~jumping_quads(lanes_of(checker, inst->src[0]));
    const struct parameter_use *use = &checker->facts->parameter;
    if (use->role == PARAMETER_MOVED && checker->launch.pixel &&
        use->interp.attribute < MAX_PARAMETERS)
        check_vertex_order(checker, use->interp.attribute);
}

void note_results(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    if (checker->sampled_wrap.lanes)
        note_mip_seam(checker);
    if (inst->dst[0].kind != GCN_OPERAND_VGPR || gcn_op_info(inst->op)->dst[0] != GCN_TYPE_F32)
        return;

    struct vector_shadow *shadow = &checker->vectors[inst->dst[0].index];
    const uint32_t *values = lanes_of(checker, inst->dst[0]);
    if (can_wrap(checker))
        add_mark(shadow, MARK_WRAPPED,
                 jumping_quads(values) & checker->wrap_inputs_close & checker->exec, checker->pc);
    if (checker->facts->parameter.role == PARAMETER_TIMES_J && checker->launch.pixel &&
        checker->launch.framebuffer->samples > 1)
        note_extrapolation(checker, checker->launch.framebuffer->samples);
}
