/* Checks the control flow of long functions, which takes SPIRV-Tools a time that grows with the
 * square of their blocks.
 *
 * This only ever accepts. It knows the form that compilers emit, in which each construct lies in
 * one piece between its header and its merge block. A function in that form, whose values dominate
 * their uses, loses its edges, and SPIRV-Tools checks the rest of it. Any other keeps them, and
 * gets the verdict and the message of SPIRV-Tools. */
#include "compiler/source/spirv_tools.h"
#include "compiler/source/steps.h"

enum { LONG_FUNCTION = 64 /* blocks */ };

struct block {
    const uint32_t *label, *merge, *terminator;
    ARRAY(struct block *) predecessors;
    bool is_reached;
    bool is_claimed; /* as a merge block, a continue target or a case */
    bool is_fallen_into;
    const struct block *switch_header, *falls_to; /* of a case */
    const uint32_t *awaited_by; /* the phi that has yet to name this predecessor */

    /* The dominator tree. `skip` is an ancestor, so chosen that any is reached in log steps. */
    struct block *dominator, *skip;
    uint32_t depth;
};

struct definition {
    const uint32_t *inst;
    struct block *block; /* null outside functions */
};

struct survey {
    struct arena *arena;
    spirv_words module;
    bool *is_id; /* for each word: it names an operand */
    uint32_t parsed_words;
    struct definition *definitions; /* by id */

    struct block *first, *next, *end; /* of the function at hand; `next` is yet to be entered */
};

/* Where a block may branch to, besides the next. */
struct exits {
    const struct block *follow; /* the merge block of the innermost construct, if that is an if */
    const struct block *loop_merge, *loop_continue, *switch_merge;
    struct block *own_case;          /* at the top level of it */
    const struct block *loop_header; /* at the top level of its continue construct */
    bool in_continue;
    uint32_t nesting;
};

static struct definition definition_of(const struct survey *survey, uint32_t id)
{
    return id < survey->module.items[SPIRV_BOUND_WORD] ? survey->definitions[id]
                                                       : (struct definition){0};
}

/* Null unless it is a label of the function at hand. */
static struct block *block_of(const struct survey *survey, uint32_t id)
{
    const struct definition label = definition_of(survey, id);
    const bool is_label = label.inst && spirv_opcode(label.inst) == SpvOpLabel;
    return is_label && label.block >= survey->first && label.block < survey->end ? label.block
                                                                                 : NULL;
}

/* Dominators */

static struct block *ancestor_at(struct block *block, uint32_t depth)
{
    while (block->depth > depth)
        block = block->skip->depth >= depth ? block->skip : block->dominator;
    return block;
}

static struct block *common_dominator(struct block *a, struct block *b)
{
    a = ancestor_at(a, b->depth);
    b = ancestor_at(b, a->depth);
    while (a != b) {
        const bool skips = a->skip != b->skip;
        a = skips ? a->skip : a->dominator;
        b = skips ? b->skip : b->dominator;
    }
    return a;
}

/* Every edge to the block has been seen by now, but for a back edge or a fall from a later
 * case, which change nothing. */
static struct block *enter_next(struct survey *survey)
{
    struct block *block = survey->next++, *parent = block->dominator;
    if (block == survey->first) {
        block->skip = block;
        block->is_reached = true;
        return block;
    }
    struct block *skip = parent->skip;
    block->depth = parent->depth + 1;
    block->skip =
        parent->depth - skip->depth == skip->depth - skip->skip->depth ? skip->skip : parent;
    return block;
}

static void add_edge(struct survey *survey, struct block *from, struct block *to)
{
    if (!to->predecessors.count || LAST(to->predecessors) != from)
        PUSH(survey->arena, to->predecessors, from);
    if (to <= from || (!from->is_reached && to->dominator))
        return;
    const bool has_other_way = to->dominator && to->is_reached;
    to->dominator = has_other_way ? common_dominator(to->dominator, from) : from;
    to->is_reached = from->is_reached;
}

/* Until an edge reaches it, it counts as dominated by the header. */
static struct block *claim(struct survey *survey, struct block *header, uint32_t id)
{
    struct block *block = block_of(survey, id);
    if (!block || block <= header || block->is_claimed)
        return NULL;
    block->is_claimed = true;
    block->dominator = header;
    return block;
}

/* Constructs. Each function gives whether its part is in the known form. */

static bool walk(struct survey *survey, struct exits exits);

static bool is_exit(const struct block *target, struct exits exits)
{
    return target == exits.follow || target == exits.loop_continue ||
           target == exits.switch_merge || (target == exits.loop_merge && !exits.loop_header);
}

static bool goes_to_next(const struct survey *survey, const struct block *target)
{
    return target == survey->next && !target->is_claimed;
}

/* Adds the edges of an OpBranch or an OpBranchConditional. A lone target is given twice. */
static bool find_targets(struct survey *survey, struct block *block, struct block *targets[2])
{
    const uint32_t *branch = block->terminator;
    const bool has_two = spirv_opcode(branch) == SpvOpBranchConditional;
    if (has_two ? spirv_length(branch) != 4 || branch[2] == branch[3]
                : spirv_opcode(branch) != SpvOpBranch)
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        targets[i] = block_of(survey, branch[has_two ? 2 + i : 1]);
        if (!targets[i])
            return false;
        add_edge(survey, block, targets[i]);
    }
    return true;
}

static bool falls_into(struct block *own_case, struct block *target)
{
    if (!own_case || target == own_case || target->switch_header != own_case->switch_header ||
        target->is_fallen_into)
        return false;
    own_case->falls_to = target;
    target->is_fallen_into = true;
    return true;
}

enum outcome { UNKNOWN_FORM, ENDS, GOES_ON };

/* A terminator that opens no construct may leave, go on to the next block, or choose between
 * those. */
static enum outcome follow_terminator(struct survey *survey, struct block *block,
                                      struct exits exits)
{
    const uint32_t opcode = spirv_opcode(block->terminator);
    if (opcode != SpvOpBranch && opcode != SpvOpBranchConditional)
        return opcode == SpvOpSwitch || exits.in_continue ? UNKNOWN_FORM : ENDS;
    struct block *targets[2];
    if (!find_targets(survey, block, targets))
        return UNKNOWN_FORM;

    enum outcome outcome = ENDS;
    for (uint32_t i = 0; i < 2; i++) {
        struct block *target = targets[i], *other = targets[!i];
        if (target == exits.loop_header)
            return other == target || other == exits.loop_merge ? ENDS : UNKNOWN_FORM;
        if (is_exit(target, exits) || other == exits.loop_header)
            continue;
        if (!goes_to_next(survey, target))
            return (other == target || is_exit(other, exits)) && falls_into(exits.own_case, target)
                       ? ENDS
                       : UNKNOWN_FORM;
        outcome = GOES_ON;
    }
    return outcome;
}

static bool walk_if(struct survey *survey, struct block *header, struct exits exits)
{
    struct block *arms[2];
    if (!find_targets(survey, header, arms) || arms[0] == arms[1])
        return false;
    const uint32_t earlier = arms[1] < arms[0];
    bool is_claimed[2];
    for (uint32_t i = 0; i < 2; i++)
        is_claimed[i] = !is_exit(arms[i], exits) && claim(survey, header, arms[i]->label[1]);
    for (uint32_t turn = 0; turn < 2; turn++) {
        const uint32_t i = turn ^ earlier;
        if (!is_exit(arms[i], exits) &&
            !(is_claimed[i] && arms[i] == survey->next && walk(survey, exits)))
            return false;
    }
    return true;
}

/* A case may fall only into the one that OpSwitch lists next, by way of the default or not. */
static bool falls_in_order(const struct survey *survey, const uint32_t *inst)
{
    const struct block *otherwise = block_of(survey, inst[2]);
    for (uint32_t word = 4; word < spirv_length(inst); word += 2)
        if (inst[word] == inst[2])
            otherwise = NULL;
    for (uint32_t word = 4; word < spirv_length(inst); word += 2) {
        const uint32_t next = word + 2 < spirv_length(inst) ? inst[word + 2] : 0;
        const struct block *target = block_of(survey, inst[word])->falls_to;
        if (target && target == otherwise)
            target = target->falls_to;
        if (target && next != inst[word] && next != target->label[1])
            return false;
    }
    return true;
}

static const uint32_t *type_of_value(const struct survey *survey, uint32_t id)
{
    const uint32_t *inst = definition_of(survey, id).inst;
    return inst && spirv_opcode(inst) != SpvOpFunction
               ? definition_of(survey, spirv_result_type(inst)).inst
               : NULL;
}

static bool walk_switch(struct survey *survey, struct block *header, struct exits exits)
{
    const uint32_t *inst = header->terminator, *type = type_of_value(survey, inst[1]);
    if (!type || spirv_opcode(type) != SpvOpTypeInt || type[2] != 32)
        return false;
    exits.switch_merge = exits.follow;
    uint32_t cases = 0;
    for (uint32_t word = 2; word < spirv_length(inst); word += 2) {
        struct block *target = block_of(survey, inst[word]);
        if (!target)
            return false;
        if (target != exits.follow && target->switch_header != header) {
            if (!claim(survey, header, inst[word]))
                return false;
            target->switch_header = header;
            cases++;
        }
        add_edge(survey, header, target);
    }
    for (; cases; cases--) {
        exits.own_case = survey->next;
        if (survey->next->switch_header != header || !walk(survey, exits))
            return false;
    }
    return falls_in_order(survey, inst);
}

static bool walk_loop(struct survey *survey, struct block *header, const struct block *merge,
                      struct exits outer)
{
    const uint32_t control = header->merge[3];
    if (header == survey->first || outer.in_continue ||
        (control && control != SpvLoopControlUnrollMask && control != SpvLoopControlDontUnrollMask))
        return false;
    const struct exits latch = {
        .loop_merge = merge, .loop_header = header, .in_continue = true, .nesting = outer.nesting};
    if (header->merge[2] == header->label[1])
        return follow_terminator(survey, header, latch) == ENDS;

    const struct exits body = {.loop_merge = merge,
                               .loop_continue = claim(survey, header, header->merge[2]),
                               .nesting = outer.nesting};
    const uint32_t opcode = spirv_opcode(header->terminator);
    if (!body.loop_continue || (opcode != SpvOpBranch && opcode != SpvOpBranchConditional))
        return false;
    const enum outcome outcome = follow_terminator(survey, header, body);
    return (outcome == ENDS || (outcome == GOES_ON && walk(survey, body))) &&
           survey->next == body.loop_continue && walk(survey, latch);
}

static bool walk_construct(struct survey *survey, struct block *header, struct exits exits)
{
    const struct block *merge = claim(survey, header, header->merge[1]);
    if (!merge || !header->is_reached || ++exits.nesting > SOURCE_NESTING_LIMIT ||
        header->merge + spirv_length(header->merge) != header->terminator)
        return false;
    if (spirv_opcode(header->merge) == SpvOpLoopMerge)
        return walk_loop(survey, header, merge, exits) && survey->next == merge;

    exits.follow = merge;
    exits.loop_merge = exits.in_continue ? NULL : exits.loop_merge;
    exits.loop_header = exits.own_case = NULL;
    const bool is_switch = spirv_opcode(header->terminator) == SpvOpSwitch;
    return (is_switch ? walk_switch : walk_if)(survey, header, exits) && survey->next == merge;
}

/* Takes blocks and constructs in turn, until one leads on to no other. */
static bool walk(struct survey *survey, struct exits exits)
{
    enum outcome outcome = GOES_ON;
    while (outcome == GOES_ON) {
        struct block *block = enter_next(survey);
        if (!block->terminator)
            return false;
        if (block->merge)
            outcome = walk_construct(survey, block, exits) ? GOES_ON : UNKNOWN_FORM;
        else
            outcome = follow_terminator(survey, block, exits);
    }
    return outcome == ENDS;
}

/* Values */

static bool is_available(const struct survey *survey, uint32_t id, struct block *user)
{
    const struct definition value = definition_of(survey, id);
    return value.inst && (!value.block || (value.block >= survey->first && value.block <= user &&
                                           ancestor_at(user, value.block->depth) == value.block));
}

static bool phi_is_sound(const struct survey *survey, const struct block *block,
                         const uint32_t *phi)
{
    const uint32_t *type = definition_of(survey, phi[1]).inst;
    const uint32_t kind = type ? spirv_opcode(type) : SpvOpNop;
    const bool is_plain = (kind >= SpvOpTypeBool && kind <= SpvOpTypeMatrix) ||
                          kind == SpvOpTypeArray || kind == SpvOpTypeStruct;
    if (!is_plain || !block->predecessors.count ||
        spirv_length(phi) != 3 + 2 * block->predecessors.count)
        return false;
    FOR_EACH (predecessor, block->predecessors)
        (*predecessor)->awaited_by = phi;
    for (uint32_t word = 3; word < spirv_length(phi); word += 2) {
        struct block *parent = block_of(survey, phi[word + 1]);
        if (!parent || parent->awaited_by != phi || type_of_value(survey, phi[word]) != type ||
            !is_available(survey, phi[word], parent))
            return false;
        parent->awaited_by = NULL;
    }
    return true;
}

static bool has_edges(uint32_t opcode)
{
    return opcode == SpvOpBranch || opcode == SpvOpBranchConditional || opcode == SpvOpSwitch;
}

static bool is_merge(uint32_t opcode)
{
    return opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge;
}

static bool operands_are_sound(const struct survey *survey, struct block *block,
                               const uint32_t *inst)
{
    const uint32_t opcode = spirv_opcode(inst);
    if (is_merge(opcode))
        return inst == block->merge;
    if (opcode == SpvOpBranch)
        return true;
    if (has_edges(opcode)) {
        const uint32_t *type = type_of_value(survey, inst[1]);
        return type && (opcode == SpvOpSwitch || spirv_opcode(type) == SpvOpTypeBool) &&
               is_available(survey, inst[1], block);
    }
    for (const uint32_t *word = inst + 1; word < inst + spirv_length(inst); word++)
        if (survey->is_id[word - survey->module.items] && !is_available(survey, *word, block))
            return false;
    return true;
}

static bool values_are_sound(const struct survey *survey, struct block *block)
{
    bool phis_may_follow = true;
    for (const uint32_t *inst = block->label; inst != block->terminator;) {
        inst += spirv_length(inst);
        const uint32_t opcode = spirv_opcode(inst);
        if (opcode == SpvOpPhi ? !phis_may_follow || !phi_is_sound(survey, block, inst)
                               : !operands_are_sound(survey, block, inst))
            return false;
        phis_may_follow &= opcode == SpvOpPhi || opcode == SpvOpLine || opcode == SpvOpNoLine;
    }
    return true;
}

/* The module */

static spv_result_t note_operands(void *context, const spv_parsed_instruction_t *inst)
{
    struct survey *survey = context;
    for (uint32_t i = 0; i < inst->num_operands; i++) {
        const spv_operand_type_t type = inst->operands[i].type;
        survey->is_id[survey->parsed_words + inst->operands[i].offset] =
            type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
            type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
    }
    survey->parsed_words += inst->num_words;
    return SPV_SUCCESS;
}

/* If it parses, every instruction has the operands that its opcode calls for. */
static bool parse(struct survey *survey)
{
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = NULL;
    const spv_result_t result =
        spvBinaryParse(context, survey, survey->module.items, survey->module.count, NULL,
                       note_operands, &diagnostic);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

static bool ends_block(uint32_t opcode)
{
    return has_edges(opcode) || opcode == SpvOpReturn || opcode == SpvOpReturnValue ||
           opcode == SpvOpKill || opcode == SpvOpTerminateInvocation || opcode == SpvOpUnreachable;
}

/* Parameters belong to the first block. */
static void note_instruction(struct survey *survey, const uint32_t *inst)
{
    const uint32_t opcode = spirv_opcode(inst), id = spirv_result_id(inst);
    if (opcode == SpvOpFunction)
        survey->first = survey->end;
    if (opcode == SpvOpLabel)
        survey->end++->label = inst;
    struct block *block = survey->end > survey->first ? survey->end - 1 : NULL;
    if (id && id < survey->module.items[SPIRV_BOUND_WORD])
        survey->definitions[id] =
            (struct definition){inst, opcode == SpvOpFunctionParameter ? survey->first : block};
    if (block && !block->terminator && is_merge(opcode))
        block->merge = inst;
    if (block && !block->terminator && ends_block(opcode))
        block->terminator = inst;
}

static bool function_is_sound(struct survey *survey)
{
    survey->next = survey->first;
    if (!walk(survey, (struct exits){0}) || survey->next != survey->end)
        return false;
    for (struct block *block = survey->first; block < survey->end; block++)
        if (!values_are_sound(survey, block))
            return false;
    return true;
}

/* Each instruction gives way to exactly one, so that a message's position still holds. */
static void write_without_edges(struct arena *arena, spirv_words *out, const uint32_t *inst,
                                const uint32_t *end)
{
    for (; inst < end; inst += spirv_length(inst)) {
        const uint32_t opcode = spirv_opcode(inst);
        if (opcode == SpvOpPhi)
            SPIRV_WRITE(arena, out, SpvOpUndef, inst[1], inst[2]);
        else if (has_edges(opcode))
            spirv_write(arena, out, SpvOpUnreachable, NULL, 0, NULL);
        else if (is_merge(opcode) && has_edges(spirv_opcode(inst + spirv_length(inst))))
            spirv_write(arena, out, SpvOpNoLine, NULL, 0, NULL);
        else
            spirv_append(arena, out, inst, spirv_length(inst));
    }
}

spirv_words source_check_long_functions(struct arena *arena, spirv_words module)
{
    uint32_t labels = 0;
    FOR_EACH_SPIRV (inst, module.items, module.count)
        labels += spirv_opcode(inst) == SpvOpLabel;
    if (labels < LONG_FUNCTION)
        return module;

    struct survey survey = {
        .arena = arena,
        .module = module,
        .is_id = NEW_ARRAY(arena, bool, module.count),
        .parsed_words = SPIRV_HEADER_WORDS,
        .definitions = NEW_ARRAY(arena, struct definition, module.items[SPIRV_BOUND_WORD]),
    };
    survey.first = survey.end = NEW_ARRAY(arena, struct block, labels + 1);
    if (!parse(&survey))
        return module;

    /* A function may call one that comes later. */
    FOR_EACH_SPIRV (inst, module.items, module.count)
        if (spirv_opcode(inst) == SpvOpFunction && inst[2] < module.items[SPIRV_BOUND_WORD])
            survey.definitions[inst[2]].inst = inst;

    spirv_words out = {0};
    ARRAY_RESERVE(arena, out, module.count);
    const uint32_t *written = module.items;
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        note_instruction(&survey, inst);
        if (spirv_opcode(inst) != SpvOpFunctionEnd)
            continue;
        if (survey.end - survey.first >= LONG_FUNCTION && function_is_sound(&survey)) {
            spirv_append(arena, &out, written, (size_t)(survey.first->label - written));
            write_without_edges(arena, &out, survey.first->label, written = inst);
        }
        survey.first = survey.end;
    }
    spirv_append(arena, &out, written, (size_t)(module.items + module.count - written));
    return out;
}
