/* An instruction that is replaced keeps its id, so no use of it has to be found. */
#include "debugger/reduce/edits.h"

#include "base/bits.h"

struct editable_module edits_open(struct arena *arena, const struct spirv_binary *spirv)
{
    struct editable_module module = {
        spirv, .definitions = NEW_ARRAY(arena, const uint32_t *, spirv->words[SPIRV_BOUND_WORD])};
    FOR_EACH_SPIRV (inst, spirv->words, spirv->word_count) {
        const uint32_t opcode = spirv_opcode(inst);
        if (spirv_result_id(inst))
            module.definitions[spirv_result_id(inst)] = inst;
        if ((module.body.count || opcode == SpvOpFunction) && opcode != SpvOpLine &&
            opcode != SpvOpNoLine)
            PUSH(arena, module.body, inst);
    }
    return module;
}

static bool only_gives_structure(const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
    case SpvOpVariable:
    case SpvOpLabel:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpBranch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable: return true;
    default: return false;
    }
}

static bool is_control_flow(const uint32_t *inst)
{
    const uint32_t opcode = spirv_opcode(inst);
    return only_gives_structure(inst) || opcode == SpvOpBranchConditional ||
           opcode == SpvOpSwitch || opcode == SpvOpKill || opcode == SpvOpTerminateInvocation;
}

uint32_t edits_count_operations(const struct editable_module *module)
{
    uint32_t count = 0;
    FOR_EACH (inst, module->body)
        count += !only_gives_structure(*inst);
    return count;
}

/* Null if the word is no id. */
static const uint32_t *definition_of(const struct editable_module *module, uint32_t word)
{
    return word < module->spirv->words[SPIRV_BOUND_WORD] ? module->definitions[word] : NULL;
}

/* The opcode of its result's type; OpTypeVoid if it has no result. */
static uint32_t type_kind(const struct editable_module *module, const uint32_t *inst)
{
    const uint32_t type = spirv_result_type(inst);
    return type ? spirv_opcode(module->definitions[type]) : SpvOpTypeVoid;
}

static bool gives_plain_value(const struct editable_module *module, const uint32_t *inst)
{
    const uint32_t kind = type_kind(module, inst);
    return (kind >= SpvOpTypeBool && kind <= SpvOpTypeMatrix) || kind == SpvOpTypeArray ||
           kind == SpvOpTypeStruct;
}

/* A module on its way to being written again. */
struct rewrite {
    struct arena *arena;
    const struct editable_module *module;
    spirv_words constants;      /* to add */
    spirv_words **replacements; /* by an instruction's first word; null to keep it */
    bool has_changes;
    uint32_t new_ids;
};

static struct rewrite start_rewrite(struct arena *arena, const struct editable_module *module)
{
    return (struct rewrite){
        arena, module, .replacements = NEW_ARRAY(arena, spirv_words *, module->spirv->word_count)};
}

/* Returns the words that take its place, which start empty. */
static spirv_words *replace(struct rewrite *rewrite, const uint32_t *inst)
{
    rewrite->has_changes = true;
    return rewrite->replacements[inst - rewrite->module->spirv->words] =
               NEW(rewrite->arena, spirv_words);
}

static uint32_t new_id(struct rewrite *rewrite)
{
    return rewrite->module->spirv->words[SPIRV_BOUND_WORD] + rewrite->new_ids++;
}

static void replace_by_zero(struct rewrite *rewrite, const uint32_t *inst)
{
    replace(rewrite, inst);
    SPIRV_WRITE(rewrite->arena, &rewrite->constants, SpvOpConstantNull, inst[1], inst[2]);
}

static bool describes_replaced(const struct rewrite *rewrite, const uint32_t *inst)
{
    const struct editable_module *module = rewrite->module;
    const bool describes = spirv_opcode(inst) == SpvOpDecorate || spirv_opcode(inst) == SpvOpName;
    const uint32_t *target = describes ? definition_of(module, inst[1]) : NULL;
    return target && rewrite->replacements[target - module->spirv->words];
}

static spirv_words finish_rewrite(const struct rewrite *rewrite)
{
    const struct spirv_binary *spirv = rewrite->module->spirv;
    spirv_words out = {0};
    if (!rewrite->has_changes)
        return out;
    spirv_append(rewrite->arena, &out, spirv->words, SPIRV_HEADER_WORDS);
    out.items[SPIRV_BOUND_WORD] += rewrite->new_ids;
    FOR_EACH_SPIRV (inst, spirv->words, spirv->word_count) {
        const spirv_words *replacement = rewrite->replacements[inst - spirv->words];
        if (inst == rewrite->module->body.items[0] && rewrite->constants.count)
            spirv_append(rewrite->arena, &out, rewrite->constants.items, rewrite->constants.count);
        if (replacement && replacement->count)
            spirv_append(rewrite->arena, &out, replacement->items, replacement->count);
        else if (!replacement && !describes_replaced(rewrite, inst))
            spirv_append(rewrite->arena, &out, inst, spirv_length(inst));
    }
    return out;
}

spirv_words edit_remove(struct arena *arena, const struct editable_module *module, uint32_t first,
                        uint32_t count)
{
    struct rewrite rewrite = start_rewrite(arena, module);
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t *inst = module->body.items[i];
        if (is_control_flow(inst))
            continue;
        if (gives_plain_value(module, inst))
            replace_by_zero(&rewrite, inst);
        else if (type_kind(module, inst) == SpvOpTypeVoid || count == 1)
            replace(&rewrite, inst);
    }
    return finish_rewrite(&rewrite);
}

/* Variant 0 is the function's first value of the type, which cuts the most. The others are the
 * nearest that the instruction is computed from. A literal may pass for an id, which does no harm.
 */
static uint32_t earlier_value(struct arena *arena, const struct editable_module *module,
                              uint32_t place, uint32_t variant)
{
    enum { FIRST_OPERAND = 3, MOST_VISITED = 64 };
    const uint32_t *inst = module->body.items[place];
    uint32_t first = 0;
    for (; spirv_opcode(module->body.items[place]) != SpvOpFunction; place--) {
        const uint32_t *earlier = module->body.items[place];
        first = earlier < inst && spirv_result_type(earlier) == inst[1] ? earlier[2] : first;
    }
    if (variant == 0)
        return first;
    ARRAY(const uint32_t *) queue = {0};
    PUSH(arena, queue, inst);
    for (uint32_t next = 0; next < MIN(queue.count, MOST_VISITED); next++) {
        const uint32_t *user = queue.items[next];
        for (uint32_t word = FIRST_OPERAND; word < spirv_length(user); word++) {
            const uint32_t *operand = definition_of(module, user[word]);
            if (!operand || operand >= user || operand <= module->body.items[place])
                continue;
            if (spirv_result_type(operand) == inst[1] && user[word] != first && --variant == 0)
                return user[word];
            PUSH(arena, queue, operand);
        }
    }
    return 0;
}

static void forward_value(struct rewrite *rewrite, uint32_t place, uint32_t variant)
{
    const uint32_t *const *body = rewrite->module->body.items, *inst = body[place];
    const uint32_t value = earlier_value(rewrite->arena, rewrite->module, place, variant);
    if (!value)
        return;
    spirv_words *out = replace(rewrite, inst);

    /* Phis must come first in their block. */
    const uint32_t *last_phi = inst;
    while (spirv_opcode(body[++place]) == SpvOpPhi)
        last_phi = body[place];
    if (last_phi != inst) {
        out = replace(rewrite, last_phi);
        spirv_append(rewrite->arena, out, last_phi, spirv_length(last_phi));
    }
    SPIRV_WRITE(rewrite->arena, out, SpvOpCopyObject, inst[1], inst[2], value);
}

static void fix_branch(struct rewrite *rewrite, const uint32_t *branch, bool is_taken)
{
    const uint32_t id = new_id(rewrite);
    SPIRV_WRITE(rewrite->arena, &rewrite->constants,
                is_taken ? SpvOpConstantTrue : SpvOpConstantFalse,
                spirv_result_type(rewrite->module->definitions[branch[1]]), id);
    SPIRV_WRITE(rewrite->arena, replace(rewrite, branch), SpvOpBranchConditional, id, branch[2],
                branch[3]);
}

/* Each phi of a loop's header keeps the value that comes from before the loop. Returns the header.
 */
static uint32_t enter_loop_once(struct rewrite *rewrite, uint32_t place)
{
    const struct editable_module *module = rewrite->module;
    for (; spirv_opcode(module->body.items[place]) != SpvOpLabel; place--) {
        const uint32_t *phi = module->body.items[place];
        for (uint32_t i = 3; spirv_opcode(phi) == SpvOpPhi && i < spirv_length(phi); i += 2)
            if (module->definitions[phi[i + 1]] < phi)
                SPIRV_WRITE(rewrite->arena, replace(rewrite, phi), SpvOpPhi, phi[1], phi[2], phi[i],
                            phi[i + 1]);
    }
    return module->body.items[place][1];
}

/* The back edge becomes the only way out. */
static void run_loop_once(struct rewrite *rewrite, uint32_t place)
{
    const uint32_t *const *body = rewrite->module->body.items;
    const uint32_t header = enter_loop_once(rewrite, place), merge = body[place][1];
    replace(rewrite, body[place]);
    for (bool is_in_merge = false; spirv_opcode(body[++place]) != SpvOpFunctionEnd;) {
        const uint32_t *inst = body[place], opcode = spirv_opcode(inst);
        is_in_merge = opcode == SpvOpLabel ? inst[1] == merge : is_in_merge;
        if (opcode == SpvOpPhi && is_in_merge)
            replace_by_zero(rewrite, inst);
        const bool leaves =
            opcode == SpvOpBranchConditional && (inst[2] == merge || inst[3] == merge);
        const uint32_t target = leaves                  ? inst[inst[2] == merge ? 3 : 2]
                                : opcode == SpvOpBranch ? inst[1]
                                                        : 0;
        if (leaves || target == header)
            SPIRV_WRITE(rewrite->arena, replace(rewrite, inst), SpvOpBranch,
                        target == header ? merge : target);
    }
}

spirv_words edit_simplify(struct arena *arena, const struct editable_module *module, uint32_t place,
                          uint32_t variant)
{
    struct rewrite rewrite = start_rewrite(arena, module);
    const uint32_t *inst = module->body.items[place];
    if (spirv_opcode(inst) == SpvOpBranchConditional && variant < 2)
        fix_branch(&rewrite, inst, variant);
    else if (spirv_opcode(inst) == SpvOpLoopMerge && variant == 0)
        run_loop_once(&rewrite, place);
    else if (!is_control_flow(inst) && gives_plain_value(module, inst))
        forward_value(&rewrite, place, variant);
    return finish_rewrite(&rewrite);
}

/* Of a scalar or a vector of 32-bit floats, the scalar's type; otherwise null. */
static const uint32_t *float_type_within(const struct editable_module *module, uint32_t type_id)
{
    const uint32_t *type = module->definitions[type_id];
    if (spirv_opcode(type) == SpvOpTypeVector)
        type = module->definitions[type[2]];
    return spirv_opcode(type) == SpvOpTypeFloat && type[2] == 32 ? type : NULL;
}

/* The function's first load of floats from an input, before `place`; null if there is none. */
static const uint32_t *first_input(const struct editable_module *module, uint32_t place)
{
    const uint32_t *first = NULL;
    for (; spirv_opcode(module->body.items[place]) != SpvOpFunction; place--) {
        const uint32_t *inst = module->body.items[place];
        if (spirv_opcode(inst) != SpvOpLoad || !float_type_within(module, inst[1]))
            continue;
        const uint32_t *pointer_type =
            module->definitions[spirv_result_type(module->definitions[inst[3]])];
        first = pointer_type[2] == SpvStorageClassInput ? inst : first;
    }
    return first;
}

spirv_words edit_condition(struct arena *arena, const struct editable_module *module,
                           uint32_t place, struct input_test test)
{
    const uint32_t *branch = module->body.items[place];
    const uint32_t *input =
        spirv_opcode(branch) == SpvOpBranchConditional ? first_input(module, place) : NULL;
    if (!input)
        return (spirv_words){0};
    struct rewrite rewrite = start_rewrite(arena, module);
    const uint32_t type = float_type_within(module, input[1])[1];
    const uint32_t limit = new_id(&rewrite), condition = new_id(&rewrite);
    const uint32_t value = type == input[1] ? input[2] : new_id(&rewrite);
    SPIRV_WRITE(arena, &rewrite.constants, SpvOpConstant, type, limit, float_bits(test.limit));
    spirv_words *out = replace(&rewrite, input);
    spirv_append(arena, out, input, spirv_length(input));
    if (value != input[2])
        SPIRV_WRITE(arena, out, SpvOpCompositeExtract, type, value, input[2], test.component);
    SPIRV_WRITE(arena, out, SpvOpFOrdLessThan, spirv_result_type(module->definitions[branch[1]]),
                condition, value, limit);
    SPIRV_WRITE(arena, replace(&rewrite, branch), SpvOpBranchConditional, condition, branch[2],
                branch[3]);
    return finish_rewrite(&rewrite);
}
