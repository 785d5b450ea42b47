#include "sim/check/runs.h"

#include "sim/check/finding.h"
#include "sim/wave/guarded.h"

/* A shorter one saves nothing. */
enum { LEAST_INSTRUCTIONS = 2 };

/* What a run has done to each register so far, by operand code. */
struct register_use {
    bool is_input;
    uint32_t last_writers[2]; /* their indices plus one, the latest first */
};

struct run_builder {
    struct plain_run run;
    struct register_use uses[GCN_FIRST_VGPR + GCN_VGPR_COUNT];
};

static bool can_join(const struct program_facts *program, const struct wave_program *code,
                     uint32_t pc)
{
    const struct inst_facts *facts = facts_at(program, pc);
    return !(facts->plain.obstacles & OBSTACLE_ALWAYS) &&
           (!facts->waits || program->misses_no_wait) && wave_program_can_guard(code, pc);
}

static bool has_room(const struct plain_run *run, const struct plain_facts *plain)
{
    return run->vgprs.count + plain->vgpr_count <= MAX_RUN_INPUTS &&
           run->sgprs.count + plain->sgpr_count <= MAX_RUN_INPUTS;
}

static void note_read(struct run_builder *builder, struct run_inputs *inputs, uint32_t first_code,
                      uint8_t number)
{
    struct register_use *use = &builder->uses[first_code + number];
    if (!use->is_input && !use->last_writers[0]) {
        use->is_input = true;
        inputs->numbers[inputs->count++] = number;
    }
}

static void add_instruction(struct run_builder *builder, const struct inst_facts *facts)
{
    struct plain_run *run = &builder->run;
    const struct plain_facts *plain = &facts->plain;
    for (uint32_t i = 0; i < plain->vgpr_count; i++)
        note_read(builder, &run->vgprs, GCN_FIRST_VGPR, plain->vgprs[i]);
    for (uint32_t i = 0; i < plain->sgpr_count; i++)
        note_read(builder, &run->sgprs, 0, plain->sgprs[i]);
    run->instructions++;
    for (uint32_t i = 0; i < facts->accesses.write_count; i++) {
        const struct gcn_range range = facts->accesses.writes[i];
        for (uint32_t code = range.first; code < range.first + range.count; code++) {
            uint32_t *writers = builder->uses[code].last_writers;
            writers[1] = writers[0];
            writers[0] = run->instructions;
        }
    }
    run->obstacles |= plain->obstacles;
    run->has_vector_work |= !plain->is_scalar;
    join_summaries(&run->touched, facts->touched);
}

static void put_overwritten_first(struct run_inputs *inputs, const struct register_use *uses)
{
    for (uint32_t i = 0; i < inputs->count; i++) {
        const uint8_t number = inputs->numbers[i];
        if (uses[number].last_writers[0]) {
            inputs->numbers[i] = inputs->numbers[inputs->overwritten];
            inputs->numbers[inputs->overwritten++] = number;
        }
    }
}

/* The last write but one of a VGPR decides whether the last leaves sleeping helpers stale. */
static bool has_lasting_write(const struct run_builder *builder, const struct inst_facts *facts,
                              uint32_t index)
{
    for (uint32_t i = 0; i < facts->accesses.write_count; i++) {
        const struct gcn_range range = facts->accesses.writes[i];
        for (uint32_t code = range.first; code < range.first + range.count; code++) {
            const uint32_t *writers = builder->uses[code].last_writers;
            if (writers[0] == index + 1 || (code >= GCN_FIRST_VGPR && writers[1] == index + 1))
                return true;
        }
    }
    return false;
}

static const struct plain_run *finish_run(struct arena *arena, struct run_builder *builder,
                                          const struct inst_facts *facts, uint32_t pc)
{
    struct plain_run *run = &builder->run;
    put_overwritten_first(&run->vgprs, &builder->uses[GCN_FIRST_VGPR]);
    put_overwritten_first(&run->sgprs, builder->uses);
    for (uint32_t index = 0; facts && index < run->instructions; index++) {
        if (has_lasting_write(builder, facts, index))
            PUSH(arena, run->results, (struct run_result){facts, pc, index});
        pc = pc_after(facts, pc);
        facts = facts->next;
    }
    run->end_pc = pc;
    return arena_copy(arena, run, sizeof *run);
}

static bool *find_branch_targets(struct arena *arena, const struct program_facts *program)
{
    bool *targets = NEW_ARRAY(arena, bool, program->words + 1);
    for (uint32_t word = 0; word < program->words; word++) {
        const uint32_t target = program->at[word] ? successor_of(program, 4 * word, true) : NO_PC;
        if (target != NO_PC)
            targets[target / 4] = true;
    }
    return targets;
}

void find_plain_runs(struct arena *arena, struct program_facts *program, struct inst_facts **at,
                     const struct wave_program *code)
{
    bool *breaks = find_branch_targets(arena, program);
    program->run_breaks = breaks;
    for (uint32_t first = 0, pc = 0; first < 4 * program->words; first = pc = MAX(pc, first + 4)) {
        const struct inst_facts *facts = at[first / 4];
        if (!facts || !can_join(program, code, first))
            continue;
        struct run_builder builder = {0};
        do {
            add_instruction(&builder, facts);
            pc = pc_after(facts, pc);
            facts = facts->next;
        } while (facts && !breaks[pc / 4] && can_join(program, code, pc) &&
                 has_room(&builder.run, &facts->plain));
        breaks[first / 4] = breaks[pc / 4] = true;
        if (builder.run.instructions >= LEAST_INSTRUCTIONS)
            at[first / 4]->run = finish_run(arena, &builder, at[first / 4], first);
    }
}
