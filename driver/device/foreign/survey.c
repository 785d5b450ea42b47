/* Follows launch registers through the code, to see what each is taken for. */
#include "driver/device/foreign/survey.h"

#include <stdlib.h>

enum origin_kind {
    FROM_ELSEWHERE,
    FROM_LAUNCH,     /* `sgpr` itself, or that plus `offset` */
    FROM_MEMORY,     /* what `sgpr` points to, at `offset` */
    FROM_LIVE_MASK,  /* EXEC as it was at entry */
    FROM_WHOLE_MASK, /* that, widened to whole quads */
};

struct origin {
    enum origin_kind kind;
    uint32_t sgpr, offset;
    bool offset_varies;
};

struct surveyor {
    struct arena *arena;
    const struct gcn_target *target;
    struct code_survey survey;
    struct origin sgprs[GCN_SCALAR_CODES];
    struct origin vgprs[GCN_VGPR_COUNT]; /* a waterfall loop takes its pointers through them */
    uint64_t written_vgprs;
};

static uint64_t bit(uint32_t index)
{
    return index < 64 ? UINT64_C(1) << index : 0;
}

static struct origin origin_of(const struct surveyor *surveyor, struct gcn_operand operand,
                               uint32_t dword)
{
    if (operand.kind == GCN_OPERAND_VGPR)
        return surveyor->vgprs[operand.index];
    const bool known = operand.kind == GCN_OPERAND_SGPR && operand.index != GCN_NULL;
    return known ? surveyor->sgprs[operand.index + dword] : (struct origin){FROM_ELSEWHERE};
}

static uint64_t launch_sgpr(struct origin origin)
{
    return origin.kind == FROM_LAUNCH ? bit(origin.sgpr) : 0;
}

static uint64_t launch_vgpr(const struct surveyor *surveyor, struct gcn_operand operand)
{
    return operand.kind == GCN_OPERAND_VGPR ? bit(operand.index) & ~surveyor->written_vgprs : 0;
}

static bool is_constant(struct gcn_operand operand)
{
    return operand.kind == GCN_OPERAND_INLINE || operand.kind == GCN_OPERAND_LITERAL;
}

static bool has_constant(const struct gcn_inst *inst, uint64_t value)
{
    return (is_constant(inst->src[0]) && gcn_constant_value(inst, 0) == value) ||
           (is_constant(inst->src[1]) && gcn_constant_value(inst, 1) == value);
}

/* Uses */

static void note_descriptor(struct surveyor *surveyor, const struct gcn_inst *inst, uint32_t slot,
                            enum descriptor_kind kind)
{
    const struct gcn_operand operand = inst->src[slot];
    uint64_t launched = 0;
    for (uint32_t dword = 0; dword < operand.dwords; dword++) {
        const struct origin origin = origin_of(surveyor, operand, dword);
        launched |= launch_sgpr(origin);
        if (origin.kind == FROM_MEMORY && origin.offset >= 4 * dword) {
            PUSH(surveyor->arena, surveyor->survey.descriptors,
                 (struct descriptor_use){origin.sgpr, origin.offset - 4 * dword,
                                         origin.offset_varies, kind, inst->memory.idxen});
            return;
        }
    }
    if (count_bits(launched) == operand.dwords)
        surveyor->survey.descriptor_sgprs |= launched;
}

static void note_memory(struct surveyor *surveyor, const struct gcn_inst *inst)
{
    struct code_survey *survey = &surveyor->survey;
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    const struct gcn_operand resource = inst->src[GCN_SRC_RESOURCE];
    survey->uses_flat_scratch |= info->format == GCN_FORMAT_SCRATCH;
    survey->writes_memory |=
        info->format != GCN_FORMAT_SCRATCH && gcn_op_is(inst->op, GCN_STORE | GCN_ATOMIC);
    if (info->format == GCN_FORMAT_MIMG) {
        note_descriptor(surveyor, inst, GCN_SRC_RESOURCE, DESCRIPTOR_IMAGE);
        note_descriptor(surveyor, inst, GCN_SRC_SAMPLER, DESCRIPTOR_SAMPLER);
    } else if (resource.dwords == 4) {
        note_descriptor(surveyor, inst, GCN_SRC_RESOURCE,
                        inst->memory.idxen ? DESCRIPTOR_TEXEL_BUFFER : DESCRIPTOR_BUFFER);
    } else if (resource.dwords == 2) {
        survey->pointer_sgprs |= launch_sgpr(origin_of(surveyor, resource, 0));
        survey->address_high_sgprs |= launch_sgpr(origin_of(surveyor, resource, 1));
    }
}

static void note_interpolation(struct surveyor *surveyor, const struct gcn_inst *inst)
{
    struct code_survey *survey = &surveyor->survey;
    const uint32_t attribute = inst->interp.attribute % MAX_PARAMETERS;
    survey->attribute_channels[attribute] |= (uint8_t)(1 << inst->interp.channel);
    if (surveyor->sgprs[GCN_M0].kind == FROM_LAUNCH)
        survey->primitive_mask_sgpr = surveyor->sgprs[GCN_M0].sgpr;
    if (inst->op != OP_v_interp_mov_f32)
        survey->interpolated_attributes |= 1U << attribute;
    else if (inst->interp.parameter != GCN_INTERP_P0)
        survey->per_vertex_attributes |= 1U << attribute;
    if (inst->op == OP_v_interp_p1_f32 || inst->op == OP_v_interp_p1ll_f16 ||
        inst->op == OP_v_interp_p1lv_f16)
        survey->barycentric_vgprs |= launch_vgpr(surveyor, inst->src[0]);
}

static void note_export(struct surveyor *surveyor, const struct gcn_export *fields)
{
    struct code_survey *survey = &surveyor->survey;
    survey->exports = true;
    survey->may_kill |= fields->valid_mask && surveyor->sgprs[GCN_EXEC].kind < FROM_LIVE_MASK;
    if (fields->target <= GCN_EXP_MRTZ) {
        survey->pixel_channels[fields->target] |= fields->enable;
        survey->compressed_targets |= (uint32_t)fields->compressed << fields->target;
    } else if (fields->target >= GCN_EXP_PARAM0) {
        survey->parameter_channels[fields->target - GCN_EXP_PARAM0] |= fields->enable;
    } else if (fields->target == GCN_EXP_PRIM) {
        survey->is_primitive_shader = true;
    } else if (fields->target >= GCN_EXP_POS0) {
        survey->positions = MAX(survey->positions, fields->target - GCN_EXP_POS0 + 1U);
    }
}

static void note_idioms(struct surveyor *surveyor, const struct gcn_inst *inst)
{
    enum { WAVE_INDEX_MASK = 0xfc0, WAVE_INDEX_FIELD = 0x60006 };
    struct code_survey *survey = &surveyor->survey;
    const uint64_t vgprs =
        launch_vgpr(surveyor, inst->src[0]) | launch_vgpr(surveyor, inst->src[1]);
    const uint64_t sgprs = launch_sgpr(origin_of(surveyor, inst->src[0], 0)) |
                           launch_sgpr(origin_of(surveyor, inst->src[1], 0));
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    if (inst->op == OP_v_rcp_f32)
        survey->inverted_vgprs |= vgprs;
    if (info->format == GCN_FORMAT_VOPC && has_constant(inst, 0))
        *(gcn_type_is_float(info->src[0]) ? &survey->sign_tested_vgprs
                                          : &survey->zero_tested_vgprs) |= vgprs;
    if (sgprs && ((inst->op == OP_s_and_b32 && has_constant(inst, WAVE_INDEX_MASK)) ||
                  (inst->op == OP_s_bfe_u32 && has_constant(inst, WAVE_INDEX_FIELD))))
        survey->workgroup_info_sgpr = lowest_bit(sgprs);
    survey->packs_normalised |=
        inst->op == OP_v_cvt_pknorm_u16_f32 || inst->op == OP_v_cvt_pknorm_i16_f32;
    survey->is_wave32 |= gcn_op_is(inst->op, GCN_WRITES_EXEC) && info->dst[0] == GCN_TYPE_B32;
    survey->is_wave32 |= inst->op == OP_s_wqm_b32 && inst->dst[0].index == GCN_EXEC;
}

static void note_range(struct code_survey *survey, struct gcn_range range)
{
    const uint32_t end = range.first + (uint32_t)range.count;
    if (range.first >= GCN_FIRST_VGPR)
        survey->vgprs = MAX(survey->vgprs, end - GCN_FIRST_VGPR);
    else if (range.first < GCN_FLAT_SCRATCH)
        survey->sgprs = MAX(survey->sgprs, end);
}

static void note_reads(struct surveyor *surveyor, const struct gcn_inst *inst,
                       const struct gcn_accesses *accesses)
{
    for (const struct gcn_range *read = accesses->reads;
         read < accesses->reads + accesses->read_count; read++) {
        note_range(&surveyor->survey, *read);
        /* No input is 64 bits wide, and LLVM fills the idle half of a pair with any register. */
        if (gcn_op_is_valu(inst->op) && read->first >= GCN_FIRST_VGPR && read->count == 2)
            continue;
        if (read->implicit &&
            (inst->op == OP_v_writelane_b32 || !gcn_op_is(inst->op, GCN_READS_DST)))
            continue;
        for (uint32_t code = read->first; code < read->first + read->count; code++) {
            if (code >= GCN_FIRST_VGPR)
                surveyor->survey.read_vgprs |=
                    bit(code - GCN_FIRST_VGPR) & ~surveyor->written_vgprs;
            else if (code < GCN_SCALAR_CODES)
                surveyor->survey.read_sgprs |= launch_sgpr(surveyor->sgprs[code]);
        }
    }
}

/* Results */

static struct origin combine_masks(struct origin a, struct origin b, bool is_union)
{
    if (is_union)
        return a.kind > b.kind ? a : b; /* what was saved on entering a branch holds all of it */
    return a.kind < b.kind ? a : b;
}

static struct origin sum_origin(const struct surveyor *surveyor, const struct gcn_inst *inst)
{
    for (uint32_t slot = 0; slot < 2; slot++) {
        struct origin sum = origin_of(surveyor, inst->src[slot], 0);
        if (sum.kind != FROM_LAUNCH)
            continue;
        if (is_constant(inst->src[!slot]))
            sum.offset += (uint32_t)gcn_constant_value(inst, !slot);
        else
            sum.offset_varies = true;
        return sum;
    }
    return (struct origin){FROM_ELSEWHERE};
}

/* Only what may be a pointer plus an offset is followed through vector instructions. */
static struct origin vector_origin(const struct surveyor *surveyor, const struct gcn_inst *inst)
{
    struct origin result = {FROM_ELSEWHERE};
    switch (inst->op) {
    case OP_v_mov_b32:
    case OP_v_readfirstlane_b32: result = origin_of(surveyor, inst->src[0], 0); break;
    case OP_v_add_u32:
    case OP_v_add_co_u32: result = sum_origin(surveyor, inst); break;
    case OP_v_lshl_add_u32:
    case OP_v_mad_u32_u24:
    case OP_v_mad_i32_i24:
    case OP_v_mad_u64_u32:
        result = origin_of(surveyor, inst->src[2], 0);
        result.offset_varies = true;
        break;
    default: break;
    }
    return result.kind == FROM_LAUNCH ? result : (struct origin){FROM_ELSEWHERE};
}

static struct origin result_origin(const struct surveyor *surveyor, const struct gcn_inst *inst,
                                   uint32_t dword)
{
    if (gcn_op_is_valu(inst->op))
        return vector_origin(surveyor, inst);
    if (gcn_op_info(inst->op)->format == GCN_FORMAT_SMEM) {
        const struct origin base = origin_of(surveyor, inst->src[GCN_SRC_RESOURCE], 0);
        if (base.kind != FROM_LAUNCH || inst->src[GCN_SRC_RESOURCE].dwords != 2)
            return (struct origin){FROM_ELSEWHERE};
        return (struct origin){FROM_MEMORY, base.sgpr,
                               base.offset + (uint32_t)inst->memory.offset + 4 * dword,
                               base.offset_varies || inst->src[GCN_SRC_SOFFSET].kind};
    }

    const struct origin first =
        origin_of(surveyor, inst->src[0], dword % MAX(inst->src[0].dwords, 1U));
    const struct origin second =
        origin_of(surveyor, inst->src[1], dword % MAX(inst->src[1].dwords, 1U));
    struct origin result = {FROM_ELSEWHERE};
    switch (inst->op) {
    case OP_s_mov_b32:
    case OP_s_mov_b64: return first;
    case OP_s_add_u32:
    case OP_s_add_i32: return sum_origin(surveyor, inst);
    case OP_s_wqm_b64:
        return (struct origin){.kind =
                                   first.kind >= FROM_LIVE_MASK ? FROM_WHOLE_MASK : FROM_ELSEWHERE};
    case OP_s_and_b64:
    case OP_s_or_b64:
        result = combine_masks(first, second, inst->op == OP_s_or_b64);
        return result.kind >= FROM_LIVE_MASK ? result : (struct origin){FROM_ELSEWHERE};
    default:
        return gcn_op_info(inst->op)->cost == GCN_COST_SALU_SLOW && dword < 2
                   ? surveyor->sgprs[GCN_EXEC + dword]
                   : result;
    }
}

static void note_writes(struct surveyor *surveyor, const struct gcn_inst *inst,
                        const struct gcn_accesses *accesses)
{
    struct origin results[16], exec = {FROM_ELSEWHERE};
    const uint32_t count = inst->dst[0].kind == GCN_OPERAND_SGPR && inst->dst[0].index != GCN_NULL
                               ? inst->dst[0].dwords
                               : 0;
    for (uint32_t i = 0; i < count; i++)
        results[i] = result_origin(surveyor, inst, i);
    const struct origin vector = vector_origin(surveyor, inst);
    if (inst->op == OP_s_and_saveexec_b64 &&
        origin_of(surveyor, inst->src[0], 0).kind >= FROM_LIVE_MASK)
        exec =
            combine_masks(origin_of(surveyor, inst->src[0], 0), surveyor->sgprs[GCN_EXEC], false);

    for (const struct gcn_range *write = accesses->writes;
         write < accesses->writes + accesses->write_count; write++) {
        note_range(&surveyor->survey, *write);
        for (uint32_t code = write->first; code < write->first + write->count; code++) {
            if (code >= GCN_FIRST_VGPR) {
                surveyor->written_vgprs |= bit(code - GCN_FIRST_VGPR);
                surveyor->vgprs[code - GCN_FIRST_VGPR] =
                    code == write->first ? vector : (struct origin){FROM_ELSEWHERE};
            } else if (code < GCN_SCALAR_CODES) {
                surveyor->sgprs[code] = code >= GCN_EXEC ? exec : (struct origin){FROM_ELSEWHERE};
            }
        }
    }
    memcpy(&surveyor->sgprs[inst->dst[0].index % GCN_SCALAR_CODES], results,
           count * sizeof *results);
}

static void survey_instruction(struct surveyor *surveyor, const struct gcn_inst *inst)
{
    const enum gcn_format format = gcn_op_info(inst->op)->format;
    if (format == GCN_FORMAT_SMEM || gcn_op_is_vmem(inst->op))
        note_memory(surveyor, inst);
    else if (format == GCN_FORMAT_VINTRP)
        note_interpolation(surveyor, inst);
    else if (format == GCN_FORMAT_EXP)
        note_export(surveyor, &inst->exp);
    else if (format == GCN_FORMAT_DS)
        surveyor->survey.uses_lds |= gcn_op_is(inst->op, GCN_LOAD | GCN_STORE | GCN_ATOMIC);
    else
        note_idioms(surveyor, inst);

    struct gcn_accesses accesses;
    gcn_list_accesses(surveyor->target, inst, &accesses);
    note_reads(surveyor, inst, &accesses);
    note_writes(surveyor, inst, &accesses);
}

static int compare_uses(const void *left, const void *right)
{
    const struct descriptor_use *a = left, *b = right;
    if (a->pointer != b->pointer)
        return a->pointer < b->pointer ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->offset_varies - b->offset_varies;
}

static void sort_descriptors(struct code_survey *survey)
{
    if (!survey->descriptors.count)
        return;
    qsort(survey->descriptors.items, survey->descriptors.count, sizeof *survey->descriptors.items,
          compare_uses);
    uint32_t kept = 1;
    FOR_EACH (use, survey->descriptors)
        if (compare_uses(use, &survey->descriptors.items[kept - 1]) != 0)
            survey->descriptors.items[kept++] = *use;
    survey->descriptors.count = kept;
}

struct code_survey survey_code(struct arena *arena, const struct gcn_shader *shader)
{
    struct surveyor surveyor = {
        arena, shader->target,
        .survey = {.primitive_mask_sgpr = NO_SGPR, .workgroup_info_sgpr = NO_SGPR}};
    for (uint32_t i = 0; i < 64; i++)
        surveyor.sgprs[i] = (struct origin){.kind = FROM_LAUNCH, .sgpr = i};
    surveyor.sgprs[GCN_EXEC].kind = surveyor.sgprs[GCN_EXEC_HI].kind = FROM_LIVE_MASK;

    for (uint32_t at = 0; at < shader->code_words;) {
        struct gcn_inst inst;
        const bool decodes =
            gcn_decode(shader->target, shader->words + at, shader->code_words - at, &inst);
        if (decodes)
            survey_instruction(&surveyor, &inst);
        at += decodes ? inst.size : 1;
    }
    sort_descriptors(&surveyor.survey);
    return surveyor.survey;
}
