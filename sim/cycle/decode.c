/* Works out, once for each instruction, what the clock needs to know of it. */
#include "sim/cycle/machine.h"
#include "sim/wave/liveness.h"

enum { SLEEP_CYCLES = 64, FURTHEST_WAIT = 64 /* that is looked for, in instructions */ };

struct timed_program *timed_program_of(struct cycle_engine *engine, const struct wave_program *code,
                                       const struct gcn_target *target, uint32_t address)
{
    void **slot = map_slot(&engine->programs, &code, sizeof code);
    if (!*slot) {
        struct timed_program *program = NEW(&engine->arena, struct timed_program);
        *program =
            (struct timed_program){.code = code,
                                   .target = target,
                                   .address = address,
                                   .vmcnt_in_order = wave_program_grant(code)->vmcnt_in_order};
        const struct gcn_inst *inst;
        for (uint32_t pc = 0; (inst = wave_program_inst(code, pc)); pc += 4u * inst->size) {
            program->sets_priority |= inst->op == OP_s_setprio;
            program->may_index |= may_index_registers(inst->op);
        }
        *slot = program;
    }
    return *slot;
}

const struct instruction_profile *cycle_engine_profile(const struct cycle_engine *engine,
                                                       const struct wave_program *program,
                                                       uint32_t pc)
{
    const struct timed_program *timed = map_find(&engine->programs, &program, sizeof program);
    if (!timed || pc / 4 >= timed->by_word.count || !timed->by_word.items[pc / 4])
        return NULL;
    return &timed->by_word.items[pc / 4]->profile;
}

static void classify(const struct timing_model *model, struct timed_inst *timed)
{
    const uint32_t turn = model->issue_interval;
    const struct {
        enum port port;
        uint32_t cycles;
    } classes[GCN_COST_COUNT] = {
        [GCN_COST_SALU] = {PORT_SCALAR, turn},
        [GCN_COST_SALU_SLOW] = {PORT_SCALAR, model->slow_salu_cycles},
        [GCN_COST_BRANCH] = {PORT_BRANCH, turn},
        [GCN_COST_INTERNAL] = {PORT_NONE, turn},
        [GCN_COST_MESSAGE] = {PORT_BRANCH, turn},
        [GCN_COST_SMEM] = {PORT_SCALAR, turn},
        [GCN_COST_VALU] = {PORT_VALU, model->valu_cycles},
        [GCN_COST_CONVERT] = {PORT_VALU, model->convert_cycles},
        [GCN_COST_FMA32] = {PORT_VALU, model->fma_cycles},
        [GCN_COST_TRANSCENDENTAL] = {model->side_unit_cycles ? PORT_SIDE_UNIT : PORT_VALU,
                                     model->transcendental_cycles},
        [GCN_COST_QUARTER_RATE] = {PORT_VALU, model->multiply_cycles},
        [GCN_COST_INT64] = {PORT_VALU, model->int64_cycles},
        [GCN_COST_F64_ADD] = {PORT_VALU, model->f64_add_cycles},
        [GCN_COST_F64_MUL] = {PORT_VALU, model->f64_multiply_cycles},
        [GCN_COST_F64_TRANSCENDENTAL] = {PORT_VALU, model->f64_multiply_cycles},
        [GCN_COST_INTERP] = {PORT_VALU, model->interp_cycles},
        [GCN_COST_LDS_DIRECT] = {PORT_LDS, turn},
        [GCN_COST_LDS] = {PORT_LDS, turn},
        [GCN_COST_VMEM] = {PORT_VMEM, turn},
        [GCN_COST_EXPORT] = {PORT_EXPORT, turn},
    };
    const struct gcn_inst *inst = timed->inst;
    enum gcn_cost cost = gcn_op_info(inst->op)->cost;
    timed->port = classes[cost].port;
    timed->cycles = round_up(classes[cost].cycles, turn);
    if (inst->op == OP_s_nop)
        timed->cycles *= bit_field(inst->immediate, 0, 4) + 1;
    if (inst->op == OP_s_sleep)
        timed->cycles += bit_field(inst->immediate, 0, 7) * SLEEP_CYCLES;

    if (timed->port == PORT_VALU)
        timed->latency = model->valu_latency + timed->cycles - 1;
    else if (timed->port == PORT_SIDE_UNIT)
        timed->latency = model->side_unit_latency;
    else if (timed->port == PORT_SCALAR)
        timed->latency = model->salu_latency;
}

static uint32_t traits_of_writes(const struct gcn_target *target, const struct timed_inst *timed)
{
    const uint8_t dwords = (uint8_t)mask_dwords(target);
    uint32_t traits = 0;
    for (uint32_t i = 0; i < timed->accesses.write_count; i++) {
        struct gcn_range range = timed->accesses.writes[i];
        if (gcn_ranges_overlap(range, (struct gcn_range){.first = GCN_VCC, .count = dwords}) ||
            gcn_ranges_overlap(range, (struct gcn_range){.first = GCN_EXEC, .count = dwords}))
            traits |= TRAIT_WRITES_MASK;
        if (range.first == GCN_SCC)
            traits |= TRAIT_WRITES_SCC;
        if (range.first < GCN_SCALAR_CODES && target->wave_size == WAVE_LANES)
            traits |= TRAIT_ALL_PASSES;
    }
    return traits;
}

static bool is_sgpr(struct gcn_operand operand, uint32_t code)
{
    return operand.kind == GCN_OPERAND_SGPR && operand.index == code;
}

static uint32_t traits_of_mask_op(const struct gcn_target *target, const struct gcn_inst *inst)
{
    switch (mask_op_of(target, inst->op)) {
    case MASK_MOV: return is_sgpr(inst->src[0], GCN_EXEC) ? TRAIT_COPIES_MASK : 0;
    case MASK_ANDN2:
        return is_sgpr(inst->src[0], inst->dst[0].index) && inst->dst[0].index != GCN_EXEC
                   ? TRAIT_CLEARS_LANES
                   : 0;
    case MASK_WQM: return TRAIT_WAKES_QUADS;
    default: return 0;
    }
}

static uint32_t traits_of_opcode(const struct gcn_inst *inst)
{
    switch (inst->op) {
    case OP_s_cbranch_vccz:
    case OP_s_cbranch_vccnz:
    case OP_s_cbranch_execz:
    case OP_s_cbranch_execnz: return TRAIT_TESTS_MASK;
    case OP_s_cbranch_scc0:
    case OP_s_cbranch_scc1: return TRAIT_TESTS_MASK | TRAIT_TESTS_SCC;
    case OP_s_setprio: return TRAIT_SETS_PRIORITY;
    case OP_v_add_co_u32:
    case OP_v_sub_co_u32:
    case OP_v_subrev_co_u32:
    case OP_v_addc_co_u32:
    case OP_v_subb_co_u32:
    case OP_v_subbrev_co_u32:
    case OP_v_readlane_b32:
    case OP_v_readfirstlane_b32: return TRAIT_DELAYS_SALU;
    default: return 0;
    }
}

/* A 16-bit load leaves the other half alone, which another load may be filling. */
static uint32_t loaded_bits_of(const struct gcn_inst *inst)
{
    if (!gcn_op_is(inst->op, GCN_D16) || !gcn_op_is(inst->op, GCN_READS_DST))
        return UINT32_MAX;
    return strstr(gcn_op_info(inst->op)->name, "_hi") ? 0xffff0000 : 0xffff;
}

static void describe(const struct timing_model *model, const struct gcn_target *target,
                     struct timed_inst *timed)
{
    const struct gcn_inst *inst = timed->inst;
    classify(model, timed);
    gcn_list_accesses(target, inst, &timed->accesses);
    timed->queue = gcn_queue_of(target, inst);
    timed->wait = inst->op == OP_s_endpgm ? (struct gcn_wait){{0}} : gcn_wait_of(target, inst);
    timed->loaded_bits = loaded_bits_of(inst);

    timed->traits =
        traits_of_writes(target, timed) | traits_of_mask_op(target, inst) | traits_of_opcode(inst);
    if (timed->port == PORT_SCALAR && timed->queue == GCN_QUEUE_NONE)
        timed->traits |= TRAIT_WAITS_FOR_VALU;
    if (timed->queue != GCN_QUEUE_NONE || timed->port == PORT_VMEM)
        timed->traits |= TRAIT_COUNTED;
    if (gcn_op_is_valu(inst->op) && gcn_op_supported(model->target, OP_s_delay_alu))
        timed->traits |= TRAIT_STALLS_ALU;

    /* A counter that is full holds up the next instruction that it would count. */
    if (timed->queue != GCN_QUEUE_NONE) {
        enum gcn_counter counter = gcn_queues[timed->queue].counter;
        timed->wait.counts[counter] = (uint8_t)(gcn_counter_capacity(target, counter) - 1);
    }
    if (gcn_op_info(inst->op)->format == GCN_FORMAT_FLAT) {
        timed->traits |= TRAIT_ALSO_LGKMCNT;
        timed->wait.counts[GCN_LGKMCNT] = (uint8_t)(target->max_lgkmcnt - 1);
    }
    for (enum gcn_counter counter = 0; counter < GCN_COUNTER_COUNT; counter++)
        if (timed->wait.counts[counter] != GCN_NO_WAIT)
            timed->traits |= TRAIT_WAITS;
}

/* An instruction that an s_delay_alu speaks for is taken to wait just as long as it must. */
static void announce(struct cycle_engine *engine, struct timed_program *program,
                     const struct timed_inst *delay)
{
    const uint32_t fields = delay->inst->immediate,
                   skip = bit_field(fields, GCN_DELAY_SKIP_SHIFT, 3);
    uint32_t pc = delay->next_pc;
    for (uint32_t i = 0; i <= skip; i++) {
        const struct gcn_inst *inst = wave_program_inst(program->code, pc);
        if (!inst || inst->op == OP_s_delay_alu)
            return;
        struct timed_inst *timed = timed_inst_at(engine, program, pc);
        if ((i == 0 && bit_field(fields, 0, 4)) ||
            (i == skip && bit_field(fields, GCN_DELAY_SECOND_SHIFT, 4)))
            timed->traits &= ~(uint32_t)TRAIT_STALLS_ALU;
        pc = timed->next_pc;
    }
}

static bool uses_registers(const struct gcn_target *target, const struct gcn_inst *inst,
                           struct gcn_range range)
{
    struct gcn_accesses accesses;
    gcn_list_accesses(target, inst, &accesses);
    return may_be_image_address(inst, range) ||
           gcn_range_meets_any(range, accesses.reads, accesses.read_count) ||
           gcn_range_meets_any(range, accesses.writes, accesses.write_count);
}

/* It looks only along straight code. */
static bool is_awaited(const struct timed_program *program, const struct timed_inst *load)
{
    if (program->may_index || !gcn_op_is(load->inst->op, GCN_LOAD) ||
        load->queue == GCN_QUEUE_NONE || load->accesses.write_count != 1)
        return false;
    uint32_t pc = load->next_pc, later = 0;
    for (uint32_t i = 0; i < FURTHEST_WAIT; i++) {
        const struct gcn_inst *inst = wave_program_inst(program->code, pc);
        if (!inst || gcn_op_is(inst->op, GCN_BRANCH | GCN_NO_FALLTHROUGH) || is_call(inst->op) ||
            uses_registers(program->target, inst, load->accesses.writes[0]))
            return false;
        const struct gcn_wait wait = gcn_wait_of(program->target, inst);
        if (wait.counts[gcn_queues[load->queue].counter] <= later)
            return true;
        later +=
            gcn_queues[load->queue].ordered && gcn_queue_of(program->target, inst) == load->queue;
        pc += 4u * inst->size;
    }
    return false;
}

static bool is_only_cycles(const struct timed_inst *timed)
{
    return timed && timed->port == PORT_VALU && !timed->traits;
}

/* With a scoreboard, or in another line of the instruction cache, the next may have to wait. */
static void find_follower(struct cycle_engine *engine, struct timed_program *program,
                          struct timed_inst *timed, uint32_t pc)
{
    const uint32_t next = timed->next_pc;
    if (!is_only_cycles(timed) || engine->model.valu_latency ||
        (program->address + pc) / SCALAR_LINE_BYTES !=
            (program->address + next) / SCALAR_LINE_BYTES)
        return;
    struct timed_inst *follower = timed_inst_at(engine, program, next);
    timed->follower = is_only_cycles(follower) ? follower : NULL;
}

struct timed_inst *decode_timed_inst(struct cycle_engine *engine, struct timed_program *program,
                                     uint32_t pc)
{
    const struct gcn_inst *inst = wave_program_inst(program->code, pc);
    if (!inst)
        return NULL;
    while (program->by_word.count <= pc / 4)
        PUSH(&engine->arena, program->by_word, NULL);
    struct timed_inst *timed = NEW(&engine->arena, struct timed_inst);
    timed->inst = inst;
    timed->next_pc = pc + 4u * inst->size;
    describe(&engine->model, program->target, timed);
    if (is_awaited(program, timed))
        timed->traits |= TRAIT_IS_AWAITED;
    program->by_word.items[pc / 4] = timed;
    if (inst->op == OP_s_delay_alu)
        announce(engine, program, timed);
    find_follower(engine, program, timed, pc);
    return timed;
}
