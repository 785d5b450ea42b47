#include "sim/check/facts.h"

#include <string.h>

#include "isa/state/registers.h"
#include "isa/state/stages.h"
#include "sim/check/finding.h"
#include "sim/check/paths/discards.h"
#include "sim/check/paths/paths.h"
#include "sim/check/runs.h"
#include "sim/wave/liveness.h"

/* How far ahead the idioms of compilers are looked for. */
enum { IDIOM_LENGTH = 12 };

#define BOTH_WIDTHS(name, table) [OP_s_##name##_b32] = (table), [OP_s_##name##_b64] = (table)
#define WITH_SAVEEXEC(name, table) BOTH_WIDTHS(name, table), BOTH_WIDTHS(name##_saveexec, table)

static const uint8_t truth_tables[OP_COUNT] = {
    BOTH_WIDTHS(mov, LOGIC_A),
    BOTH_WIDTHS(not, LOGIC_NOT_A),
    WITH_SAVEEXEC(and, LOGIC_AND),
    WITH_SAVEEXEC(or, LOGIC_OR),
    WITH_SAVEEXEC(xor, LOGIC_XOR),
    WITH_SAVEEXEC(andn2, LOGIC_ANDN2),
    WITH_SAVEEXEC(orn2, LOGIC_ORN2),
    WITH_SAVEEXEC(nand, LOGIC_NAND),
    WITH_SAVEEXEC(nor, LOGIC_NOR),
    WITH_SAVEEXEC(xnor, LOGIC_XNOR),
    BOTH_WIDTHS(andn1_saveexec, LOGIC_ANDN1),
    BOTH_WIDTHS(orn1_saveexec, LOGIC_ORN1),
};

static bool writes_pair(const struct inst_facts *facts, uint16_t first)
{
    for (uint32_t i = 0; i < facts->accesses.write_count; i++) {
        if (gcn_ranges_overlap(facts->accesses.writes[i], (struct gcn_range){first, 2, true}))
            return true;
    }
    return false;
}

uint32_t successor_of(const struct program_facts *program, uint32_t pc, bool is_taken)
{
    const struct inst_facts *facts = facts_at(program, pc);
    const enum gcn_op op = facts->inst->op;
    if (facts->leaves_code ||
        (is_taken ? !gcn_op_is(op, GCN_BRANCH) : gcn_op_is(op, GCN_NO_FALLTHROUGH)))
        return NO_PC;
    const uint32_t next = is_taken ? gcn_branch_target(facts->inst, pc) : pc_after(facts, pc);
    return facts_at(program, next) ? next : NO_PC;
}

/* Only its descriptor tells a buffer from scratch memory. */
bool writes_shared_memory(const struct program_facts *program, const struct gcn_inst *inst)
{
    const enum gcn_format format = gcn_op_info(inst->op)->format;
    return gcn_op_is_vmem(inst->op) && gcn_op_is(inst->op, GCN_STORE | GCN_ATOMIC) &&
           format != GCN_FORMAT_SCRATCH && !(format == GCN_FORMAT_MUBUF && program->has_scratch);
}

bool is_destination(const struct gcn_accesses *accesses, struct gcn_range range)
{
    for (uint32_t i = 0; i < accesses->write_count; i++) {
        if (range.implicit && gcn_ranges_overlap(accesses->writes[i], range))
            return true;
    }
    return false;
}

bool only_exits(const struct program_facts *program, uint32_t pc)
{
    const struct inst_facts *facts;
    for (uint32_t i = 0; i < IDIOM_LENGTH && (facts = facts_at(program, pc)); i++) {
        const struct gcn_inst *inst = facts->inst;
        if (inst->op == OP_s_endpgm)
            return true;
        const bool empty_export = inst->op == OP_exp && !inst->exp.enable;
        const bool zeroes = facts->mask_op == MASK_MOV && inst->src[0].kind == GCN_OPERAND_INLINE;
        if (!empty_export && !zeroes && inst->op != OP_s_branch &&
            gcn_op_info(inst->op)->cost != GCN_COST_INTERNAL)
            return false;
        pc = inst->op == OP_s_branch ? gcn_branch_target(inst, pc) : pc_after(facts, pc);
    }
    return false;
}

static void find_idioms(const struct program_facts *program, struct inst_facts *facts, uint32_t pc)
{
    pc = pc_after(facts, pc);
    const struct inst_facts *next = facts_at(program, pc);
    facts->guards_early_exit = next && next->inst->op == OP_s_cbranch_scc0 &&
                               only_exits(program, gcn_branch_target(next->inst, pc));
    bool scalar_so_far = true, same_exec = true;
    for (uint32_t i = 0; i < IDIOM_LENGTH && (next = facts_at(program, pc)); i++) {
        const enum gcn_op op = next->inst->op;
        scalar_so_far &= gcn_op_is_salu(op);
        same_exec &= !next->writes_exec && facts->next_store == NO_PC;
        facts->rewakes_quads |= scalar_so_far && next->mask_op == MASK_WQM;
        if (same_exec && gcn_op_is_vmem(op) && gcn_op_is(op, GCN_STORE | GCN_ATOMIC))
            facts->next_store = pc;
        pc = pc_after(next, pc);
    }
}

/* A discard updates several masks, in a run of scalar instructions around its early exit. */
static void mark_run_around(struct inst_facts *const *at, uint32_t words, uint32_t centre)
{
    for (int32_t direction = -1; direction <= 1; direction += 2) {
        for (uint32_t word = centre, left = IDIOM_LENGTH; word < words && left;
             word += (uint32_t)direction, left--) {
            if (at[word] && !gcn_op_is_salu(at[word]->inst->op))
                break;
            if (at[word])
                at[word]->near_early_exit = true;
        }
    }
}

static void note_attribute(struct program_facts *program, struct parameter_use use)
{
    if (use.interp.attribute >= MAX_PARAMETERS)
        return;
    if (use.role == PARAMETER_MOVED)
        program->slots_read[use.interp.attribute] |= (uint8_t)(1u << (use.interp.parameter & 3));
    else if (use.role >= PARAMETER_TIMES_I)
        program->interpolated |= 1u << use.interp.attribute;
}

/* With no compr bit, the format alone says so. */
static bool packs_export(const struct gcn_shader *shader, const struct gcn_export *export)
{
    const uint32_t slot = gcn_is_dual_source_export(export) ? 0 : export->target;
    if (shader->target->has_export_flags || slot > GCN_EXP_MRTZ)
        return export->compressed;
    return export_format_is_compressed(
        slot == GCN_EXP_MRTZ ? nibble_at(shader->registers.spi_shader_z_format, 0)
                             : nibble_at(shader->registers.spi_shader_col_format, slot));
}

/* Of an instruction that writes EXEC. */
static bool is_plain_clear(const struct inst_facts *facts)
{
    const struct gcn_operand first = facts->inst->src[0];
    return gcn_op_is_valu(facts->inst->op) ||
           (facts->logic == LOGIC_ANDN2 && first.index == GCN_EXEC) ||
           (facts->logic && first.kind == GCN_OPERAND_INLINE &&
            !gcn_constant_value(facts->inst, 0));
}

/* The decoder cannot always tell how many address registers an image instruction has. */
static struct register_summary summary_of(const struct inst_facts *facts)
{
    if (gcn_op_info(facts->inst->op)->format == GCN_FORMAT_MIMG)
        return EVERY_REGISTER;
    struct register_summary summary = {0};
    for (uint32_t i = 0; i < facts->accesses.read_count; i++)
        summarise_range(&summary, facts->accesses.reads[i]);
    for (uint32_t i = 0; i < facts->accesses.write_count; i++)
        summarise_range(&summary, facts->accesses.writes[i]);
    return summary;
}

static struct inst_facts *facts_of(struct arena *arena, const struct gcn_target *target,
                                   const struct gcn_inst *inst)
{
    static const struct gcn_wait no_wait = {{GCN_NO_WAIT, GCN_NO_WAIT, GCN_NO_WAIT, GCN_NO_WAIT}};
    struct inst_facts *facts = NEW(arena, struct inst_facts);
    *facts = (struct inst_facts){
        .inst = inst,
        .queue = gcn_queue_of(target, inst),
        .wait = gcn_wait_of(target, inst),
        .mask_op = mask_op_of(target, inst->op),
        .logic = truth_tables[inst->op],
        .combines_exec = truth_tables[inst->op] && gcn_op_is(inst->op, GCN_WRITES_EXEC),
        .next_store = NO_PC,
    };
    facts->waits = memcmp(&facts->wait, &no_wait, sizeof no_wait) != 0;
    gcn_list_accesses(target, inst, &facts->accesses);
    facts->touched = summary_of(facts);
    facts->writes_exec = writes_pair(facts, GCN_EXEC);
    facts->only_clears_exec = facts->writes_exec && is_plain_clear(facts);
    /* All but the plain branches name a register. */
    facts->leaves_code = gcn_op_info(inst->op)->cost == GCN_COST_BRANCH &&
                         gcn_op_info(inst->op)->format != GCN_FORMAT_SOPP;
    return facts;
}

static bool overruns(const struct program_facts *program, const struct gcn_accesses *accesses)
{
    bool holds = true;
    for (uint32_t i = 0; i < accesses->read_count; i++)
        holds &= wave_grant_holds(&program->grant, program->target, accesses->reads[i]);
    for (uint32_t i = 0; i < accesses->write_count; i++)
        holds &= wave_grant_holds(&program->grant, program->target, accesses->writes[i]);
    return !holds;
}

static uint32_t sgprs_named(const struct inst_facts *facts)
{
    uint32_t end = may_index_registers(facts->inst->op) ? GCN_SCALAR_CODES : 0;
    for (uint32_t i = 0; i < facts->accesses.write_count; i++) {
        const struct gcn_range range = facts->accesses.writes[i];
        const bool is_special =
            range.count <= 2 && (range.first == GCN_VCC || range.first >= GCN_M0);
        if (!is_special && range.first < GCN_SCALAR_CODES)
            end = MAX(end, MIN(range.first + range.count, (uint32_t)GCN_SCALAR_CODES));
    }
    return end;
}

/* The VGPRs that the launch fills, a bit each. */
static uint64_t input_vgprs_of(const struct gcn_shader *shader)
{
    const struct shader_registers *registers = &shader->registers;
    switch (shader->stage) {
    case STAGE_FRAGMENT: break;
    case STAGE_COMPUTE: return low_bits(local_id_vgprs(shader->target, registers));
    default: return launched_vgprs(shader->stage, registers);
    }
    uint64_t filled = 0;
    FOR_EACH_BIT (input, registers->spi_ps_input_ena & low_bits(PS_INPUT_COUNT))
        filled |= low_bits(ps_input_size(input))
                  << ps_input_vgpr(registers->spi_ps_input_addr, input);
    return filled;
}

const struct program_facts *gather_facts(struct arena *arena, const struct gcn_shader *shader,
                                         const struct wave_program *program)
{
    struct inst_facts **at = NEW_ARRAY(arena, struct inst_facts *, shader->code_words);
    struct program_facts *facts = NEW(arena, struct program_facts);
    *facts = (struct program_facts){
        .target = shader->target,
        .at = (const struct inst_facts **)at,
        .words = shader->code_words,
        .grant = *wave_program_grant(program),
        .stage = shader->stage,
        .may_kill = register_get(&shader->registers, DB_KILL_ENABLE),
        .has_scratch = register_get(&shader->registers, RSRC2_SCRATCH_EN),
        .in_wgp_mode =
            shader->stage == STAGE_COMPUTE && register_get(&shader->registers, RSRC1_WGP_MODE),
        .input_sgprs = system_sgprs_of(shader->target, shader->stage, &shader->registers).end,
        .input_vgprs = input_vgprs_of(shader),
        .screen = SIMD_SELECT(program->path, lanes_of_magnitude),
        .only_demotes = shader->only_demotes,
        .unwritten_colors = shader->abi.unwritten_colors};
    bool uses_vcc = false;
    struct parameter_registers parameters = {0};
    for (uint32_t word = 0, clause_left = 0; word < facts->words; word++) {
        const struct gcn_inst *inst = wave_program_inst(program, 4 * word);
        if (!inst)
            continue;
        at[word] = facts_of(arena, shader->target, inst);
        at[word]->erratum = gcn_erratum_of(shader->target, inst, clause_left > 0);
        clause_left = inst->op == OP_s_clause ? bit_field(inst->immediate, 0, 6) + 1
                                              : MAX(clause_left, 1u) - 1;
        facts->may_index |= may_index_registers(inst->op);
        facts->named_sgprs = MAX(facts->named_sgprs, sgprs_named(at[word]));
        uses_vcc |= writes_pair(at[word], GCN_VCC);
        at[word]->packs_export = inst->op == OP_exp && packs_export(shader, &inst->exp);
        at[word]->parameter = follow_parameters(&parameters, inst);
        note_attribute(facts, at[word]->parameter);
    }
    /* Where SGPRs come from a pool, VCC is the last two of the allocation. */
    if (uses_vcc && shader->target->sgpr_pool)
        facts->grant.sgprs -= 2;

    for (uint32_t word = 0; word < facts->words; word++) {
        if (!at[word])
            continue;
        at[word]->next = facts_at(facts, pc_after(at[word], 4 * word));
        at[word]->may_overrun = overruns(facts, &at[word]->accesses);
        if (at[word]->logic)
            find_idioms(facts, at[word], 4 * word);
        if (at[word]->guards_early_exit)
            mark_run_around(at, facts->words, word);
    }
    facts->is_free_of_hazards = !facts->may_index && proves_no_hazard(arena, facts);
    facts->misses_no_wait = !facts->may_index && find_awaited_accesses(arena, facts, at);
    /* A bare listing has no registers to say whether it discards. */
    if (shader->stage == STAGE_FRAGMENT &&
        (facts->may_kill || !shader->registers.spi_ps_input_ena)) {
        facts->paths = path_graph_of(arena, facts);
        find_discards(arena, facts->paths, at);
    }
    for (uint32_t word = 0; word < facts->words; word++)
        if (at[word])
            at[word]->plain = plain_facts_of(at[word]);
    find_plain_runs(arena, facts, at, program);
    return facts;
}
