/* Collects a shader's words, and resolves its labels. */
#include "isa/files/assembly.h"

#include "base/bits.h"
#include "isa/hazards/errata.h"

void assembly_add_words(struct assembly *assembly, const uint32_t *words, uint32_t count,
                        bool as_code)
{
    if (assembly->words.count + count > MAX_SHADER_WORDS)
        diag_throw(assembly->arena->diag, STATUS_BAD_INPUT, "the shader is larger than %d MiB",
                   MAX_SHADER_WORDS >> 18);
    if (as_code) {
        assembly->last_start = assembly->words.count;
        assembly->code_words = assembly->words.count + count;
    }
    for (uint32_t i = 0; i < count; i++)
        PUSH(assembly->arena, assembly->words, words[i]);
}

/* RADV shows LLVM's block .LBB0_2 as BB0_2, and leaves the branches to it alone. */
static struct word plain_label(struct word label)
{
    struct word rest = label;
    return word_strip_prefix(&rest, ".LBB") ? (struct word){label.length - 2, label.chars + 2}
                                            : label;
}

static bool says_the_same(struct assembly *assembly, const struct gcn_target *target,
                          const struct gcn_inst *inst, struct scanner text)
{
    assembly->scratch.arena = assembly->arena;
    text_clear(&assembly->scratch);
    gcn_print(&assembly->scratch, target, inst);
    struct scanner printed = {assembly->scratch.chars, text.diag};
    while (scan_peek(&printed) && scan_char(&text, *printed.at))
        printed.at++;
    return !scan_peek(&printed) && !scan_peek(&text);
}

/* Older disassemblers print a small literal like an inline constant. Dropping it would move the
 * code after it, which offsets from s_getpc count on. */
static void keep_literal(struct gcn_inst *inst, const struct gcn_inst *shown)
{
    for (uint32_t i = 0; i < GCN_MAX_SRC && inst->op == shown->op; i++)
        if (inst->src[i].kind == GCN_OPERAND_INLINE && shown->src[i].kind == GCN_OPERAND_LITERAL &&
            gcn_constant_value(inst, i) == gcn_constant_value(shown, i))
            gcn_set_literal(inst, i, shown->literal);
}

/* llvm-objdump assumes 32 lanes on GFX10, and so shows half of each mask. */
static void widen_mask(struct diag *diag, struct gcn_operand *operand, enum gcn_type type,
                       bool words_agree)
{
    if (type != GCN_TYPE_MASK || operand->kind != GCN_OPERAND_SGPR || operand->dwords != 1 ||
        operand->index == GCN_NULL)
        return;
    if (!words_agree)
        diag_throw(diag, STATUS_UNSUPPORTED, "a 32-bit lane mask: wave32 code is not supported");
    operand->dwords = 2;
}

void assembly_add_instruction(struct assembly *assembly, const struct inst_parser *parser,
                              struct scanner *scanner, const struct shown_words *shown,
                              uint32_t line)
{
    const struct gcn_target *target = parser->target;
    struct gcn_inst decoded;
    const bool decodes =
        gcn_decode(target, shown->words, shown->count, &decoded) && decoded.size == shown->count;
    if (decodes && says_the_same(assembly, target, &decoded, *scanner)) {
        assembly_add_words(assembly, shown->words, shown->count, true);
        assembly->ended =
            gcn_op_is(decoded.op, GCN_NO_FALLTHROUGH) || (assembly->ended && !shown->words[0]);
        return;
    }

    struct word label;
    struct gcn_inst inst = scan_instruction(scanner, parser, &label);
    if (decodes)
        keep_literal(&inst, &decoded);
    if (target->generation >= GCN_GFX10_1) {
        const struct gcn_op_info *info = gcn_op_info(inst.op);
        for (uint32_t i = 0; i < GCN_MAX_DST; i++)
            widen_mask(scanner->diag, &inst.dst[i], info->dst[i], decodes);
        widen_mask(scanner->diag, &inst.src[2], info->src[2], decodes);
    }
    uint32_t words[GCN_MAX_INST_WORDS];
    const char *why;
    const uint32_t size = gcn_encode(target, &inst, words, &why);
    if (!size)
        diag_throw(scanner->diag, STATUS_BAD_INPUT, "%s: %s", gcn_op_name(target, inst.op), why);
    if (label.length)
        PUSH(assembly->arena, assembly->branches,
             (struct branch){plain_label(label), assembly->words.count, line, target});
    assembly_add_words(assembly, words, size, true);
    assembly->ended = gcn_op_is(inst.op, GCN_NO_FALLTHROUGH);
}

void assembly_repeat_last(struct assembly *assembly, uint32_t times)
{
    const uint32_t size = assembly->code_words - assembly->last_start;
    for (uint32_t i = 0; i < times && size; i++)
        assembly_add_words(assembly, assembly->words.items + assembly->last_start, size, true);
}

void assembly_align(struct assembly *assembly, const struct gcn_target *target, enum gcn_op filler,
                    uint32_t at_least, uint32_t words)
{
    uint32_t encoded[GCN_MAX_INST_WORDS];
    const char *why;
    const uint32_t end = round_up(assembly->words.count + at_least, words);
    if (gcn_encode(target, &(struct gcn_inst){.op = filler}, encoded, &why))
        while (assembly->words.count < end)
            assembly_add_words(assembly, encoded, 1, false);
}

/* LLVM prints its code before its assembler pads the branches that have a faulty offset, so that is
 * done here for its blocks, which it names like BB0_2. */
static void pad_branches_to(struct assembly *assembly, struct word label)
{
    enum { FARTHEST_FAULTY_OFFSET = 0x3f };
    struct word rest = label;
    if (!word_strip_prefix(&rest, "BB") || !memchr(rest.chars, '_', (size_t)rest.length))
        return;
    for (uint32_t i = assembly->branches.count; i--;) {
        const struct branch *branch = &assembly->branches.items[i];
        const uint32_t offset = assembly->words.count - branch->at - 1;
        if (offset > FARTHEST_FAULTY_OFFSET)
            return;
        if (offset && offset == gcn_errata_of(branch->target)->faulty_branch_offset &&
            branch->label.length == label.length &&
            memcmp(branch->label.chars, label.chars, (size_t)label.length) == 0)
            assembly_align(assembly, branch->target, OP_s_nop, 1, 1);
    }
}

bool assembly_define_label(struct assembly *assembly, struct word label)
{
    label = plain_label(label);
    pad_branches_to(assembly, label);
    void **slot = map_slot(&assembly->labels, label.chars, (size_t)label.length);
    if (*slot)
        return *(const uint32_t *)*slot == assembly->words.count;
    *slot = arena_copy(assembly->arena, &assembly->words.count, sizeof assembly->words.count);
    return true;
}

const struct branch *assembly_resolve(struct assembly *assembly)
{
    for (; assembly->resolved_branches < assembly->branches.count; assembly->resolved_branches++) {
        const struct branch *branch = &assembly->branches.items[assembly->resolved_branches];
        const uint32_t *position =
            map_find(&assembly->labels, branch->label.chars, (size_t)branch->label.length);
        if (!position)
            return branch;
        const int64_t distance = (int64_t)*position - branch->at - 1;
        if (distance < INT16_MIN || distance > INT16_MAX)
            diag_throw(assembly->arena->diag, STATUS_BAD_INPUT,
                       "the branch on line %u cannot reach %.*s", branch->line,
                       branch->label.length, branch->label.chars);
        assembly->words.items[branch->at] |= (uint16_t)distance;
    }
    return NULL;
}
