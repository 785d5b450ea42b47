#include "isa/hazards/errata.h"

const struct gcn_errata *gcn_errata_of(const struct gcn_target *target)
{
    static const struct gcn_errata errata[GCN_GENERATION_COUNT] = {
        [GCN_GFX8] = {.lds_needs_alignment = true},
        [GCN_GFX9] = {.negative_scratch_offset_faults = true},
        [GCN_GFX10_1] = {.faulty_branch_offset = 0x3f,
                         .most_nsa_addresses = 5,
                         .prefetch_hangs = true,
                         .nsa_fails_in_clauses = true,
                         .flat_ignores_offset = true,
                         .dlc_breaks_stores = true,
                         .unaligned_scratch_offset_strays = true,
                         .scalar_loads_pass_stores = true,
                         .lds_needs_alignment_in_wgp_mode = true},
        [GCN_GFX10_3] = {.dlc_breaks_stores = true},
    };
    return &errata[target->generation];
}

static const struct gcn_erratum faulty_branch = {"Offset3fBug", "a branch has the offset 0x3f"};
static const struct gcn_erratum prefetch = {"InstFwdPrefetchBug", "s_inst_prefetch can hang"};
static const struct gcn_erratum long_nsa = {
    "NSAMaxSize5", "an NSA image instruction has more than five address registers"};
static const struct gcn_erratum nsa_in_clause = {"NSAClauseBug",
                                                 "an NSA image instruction is in a hard clause"};
static const struct gcn_erratum flat_offset = {
    "FlatSegmentOffsetBug", "a flat instruction has an offset, which the hardware ignores"};
static const struct gcn_erratum dlc_store = {"ACO's README-ISA",
                                             "a store or an atomic has dlc set"};
static const struct gcn_erratum negative_scratch = {
    "NegativeScratchOffsetBug", "a scratch instruction adds a negative offset to an SGPR"};
static const struct gcn_erratum unaligned_scratch = {
    "NegativeUnalignedScratchOffsetBug",
    "a scratch instruction adds to a VGPR a negative offset that is not a multiple of 4"};

static const struct gcn_erratum *scratch_erratum(const struct gcn_errata *errata,
                                                 const struct gcn_inst *inst)
{
    if (inst->memory.offset >= 0)
        return NULL;
    if (inst->src[GCN_SRC_ADDRESS].kind != GCN_OPERAND_VGPR)
        return errata->negative_scratch_offset_faults ? &negative_scratch : NULL;
    return errata->unaligned_scratch_offset_strays && inst->memory.offset % 4 ? &unaligned_scratch
                                                                              : NULL;
}

const struct gcn_erratum *gcn_erratum_of(const struct gcn_target *target,
                                         const struct gcn_inst *inst, bool in_clause)
{
    const struct gcn_errata *errata = gcn_errata_of(target);
    const enum gcn_format format = gcn_op_info(inst->op)->format;
    if (errata->faulty_branch_offset && gcn_op_is(inst->op, GCN_BRANCH) &&
        inst->immediate == errata->faulty_branch_offset)
        return &faulty_branch;
    if (errata->prefetch_hangs && inst->op == OP_s_inst_prefetch)
        return &prefetch;
    if (!gcn_op_is_vmem(inst->op))
        return NULL;
    if (inst->memory.nsa && errata->most_nsa_addresses &&
        inst->src[GCN_SRC_ADDRESS].dwords > errata->most_nsa_addresses)
        return &long_nsa;
    if (inst->memory.nsa && errata->nsa_fails_in_clauses && in_clause)
        return &nsa_in_clause;
    if (errata->flat_ignores_offset && format == GCN_FORMAT_FLAT && inst->memory.offset)
        return &flat_offset;
    if (errata->dlc_breaks_stores && inst->memory.dlc &&
        gcn_op_is(inst->op, GCN_STORE | GCN_ATOMIC))
        return &dlc_store;
    return format == GCN_FORMAT_SCRATCH ? scratch_erratum(errata, inst) : NULL;
}
