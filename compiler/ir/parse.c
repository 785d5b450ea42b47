/* Reads the text form that print.c describes, so that a test of a pass is a few lines. Nothing is
 * simplified on the way. A block's final leave or continue, and an empty else, may be left out. */
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/names.h"
#include "isa/files/description.h"

/* A phi's operands are resolved at the end, as they may name later values. */
struct pending_phi {
    struct ir_inst *phi;
    ir_inst_list operands;
};

struct parser {
    struct arena *arena;
    struct ir_builder b;
    const char *next;
    const char *word; /* the current one; a line's end is a word, and the text's end is empty */
    uint32_t line;
    struct map values; /* a name is given its instruction when first seen */
    ARRAY(struct pending_phi) phis;
};

static _Noreturn void reject(const struct parser *parser, const char *wanted)
{
    diag_throw(parser->arena->diag, STATUS_BAD_INPUT, "line %u: expected %s, found '%s'",
               parser->line, wanted, parser->word);
}

/* Moves on, and returns the word passed. */
static const char *advance(struct parser *parser)
{
    const char *passed = parser->word;
    parser->line += *passed == '\n';
    parser->next += strspn(parser->next, " \t,");
    if (*parser->next == ';')
        parser->next += strcspn(parser->next, "\n");
    size_t length = strcspn(parser->next, " \t,\n:=;");
    length += length == 0 && *parser->next;
    parser->word = arena_copy(parser->arena, parser->next, length);
    parser->next += length;
    return passed;
}

static bool accept(struct parser *parser, const char *word)
{
    if (strcmp(parser->word, word) != 0)
        return false;
    advance(parser);
    return true;
}

static void expect(struct parser *parser, const char *word)
{
    if (!accept(parser, word))
        reject(parser, word);
}

static bool accept_one_of(struct parser *parser, const char *const *names, uint32_t *index)
{
    for (*index = 0; names[*index]; ++*index)
        if (accept(parser, names[*index]))
            return true;
    return false;
}

static uint32_t read_one_of(struct parser *parser, const char *const *names)
{
    uint32_t index;
    if (!accept_one_of(parser, names, &index))
        reject(parser, arena_printf(parser->arena, "a word such as %s", names[0]));
    return index;
}

static bool at_number(const struct parser *parser)
{
    return *parser->word && strchr("-0123456789", *parser->word);
}

static uint32_t read_number(struct parser *parser)
{
    if (!at_number(parser))
        reject(parser, "a number");
    return (uint32_t)strtoul(advance(parser), NULL, 0);
}

static void skip_blank_lines(struct parser *parser)
{
    while (accept(parser, "\n"))
        continue;
}

static struct ir_inst *read_constant(struct parser *parser)
{
    const char *text = advance(parser);
    const uint32_t bits = accept(parser, ":") ? read_number(parser) : 32;
    if (strcmp(text, "undefined") == 0)
        return ir_undefined(parser->b.shader, bits);
    if (!strchr(text, 'x') && strpbrk(text, ".e"))
        return ir_float(&parser->b, bits, strtod(text, NULL));
    return ir_int(&parser->b, bits, strtoull(text, NULL, 0));
}

/* A name seen before its definition gets a stand-in, which the definition replaces. */
static struct ir_inst *value_named(struct parser *parser, const char *name)
{
    void **slot = map_slot(&parser->values, name, strlen(name));
    if (!*slot)
        *slot = ir_new_inst(parser->b.shader, IR_PHI, 0);
    return *slot;
}

static ir_inst_list read_operands(struct parser *parser)
{
    ir_inst_list operands = {0};
    for (;;) {
        struct ir_inst *operand = NULL;
        if (*parser->word == '%')
            operand = ir_resolve(value_named(parser, advance(parser)));
        else if (at_number(parser) || strcmp(parser->word, "undefined") == 0)
            operand = read_constant(parser);
        else if (strcmp(parser->word, "true") == 0 || strcmp(parser->word, "false") == 0)
            operand = ir_bool(&parser->b, *advance(parser) == 't');
        else if (!accept(parser, "_"))
            return operands;
        PUSH(parser->arena, operands, operand);
    }
}

static void read_attributes(struct parser *parser, struct ir_inst *inst)
{
    for (uint32_t bit;;) {
        uint32_t *field = accept(parser, "index")    ? &inst->index
                          : accept(parser, "offset") ? &inst->offset
                          : accept(parser, "line")   ? &inst->line
                                                     : NULL;
        if (field) {
            expect(parser, "=");
            *field = at_number(parser) ? read_number(parser)
                                       : read_one_of(parser, ir_system_value_names);
        } else if (accept_one_of(parser, ir_flag_names, &bit)) {
            inst->flags |= (uint16_t)(1u << bit);
        } else if (accept(parser, "divergent")) {
            inst->divergent = true;
        } else {
            return;
        }
    }
}

static enum ir_op read_op(struct parser *parser)
{
    for (enum ir_op op = 0; op < IR_OP_COUNT; op++)
        if (accept(parser, ir_ops[op].name))
            return op;
    reject(parser, "an operation");
}

static struct ir_inst *add_phi(struct parser *parser, uint32_t bits, ir_inst_list operands)
{
    const struct ir_block *block = parser->b.block;
    struct ir_join *join = NULL;
    if (block->last && ir_block_count(block->last))
        join = &block->last->flow->exit;
    else if (!block->last && block->owner && block->owner->op == IR_LOOP)
        join = &block->owner->flow->head;
    else
        reject(parser, "a phi only at the start of a loop, or after a closing brace");
    struct ir_inst *phi = ir_add_phi(parser->b.shader, join, bits);
    PUSH(parser->arena, parser->phis, (struct pending_phi){phi, operands});
    return phi;
}

static struct ir_inst *add_inst(struct parser *parser, enum ir_op op, ir_inst_list operands)
{
    const int32_t wanted = ir_ops[op].arg_count;
    if (wanted >= 0 && operands.count > (uint32_t)wanted)
        reject(parser, "fewer operands");
    if ((ir_ops[op].traits & IR_ENDS_BLOCK) != 0)
        return ir_jump(&parser->b, op);
    struct ir_inst *inst =
        ir_new_inst(parser->b.shader, op, wanted < 0 ? operands.count : (uint32_t)wanted);
    for (uint32_t i = 0; i < operands.count; i++)
        inst->args[i] = operands.items[i];
    ir_insert(parser->b.block, NULL, inst);
    return inst;
}

static void read_block(struct parser *parser);

static void read_blocks_of(struct parser *parser, struct ir_inst *inst)
{
    expect(parser, "{");
    parser->b.block = &inst->flow->blocks[0];
    read_block(parser);
    expect(parser, "}");
    if (inst->op == IR_LOOP) {
        ir_end_loop(&parser->b, inst);
        return;
    }
    ir_begin_else(&parser->b, inst);
    if (accept(parser, "else")) {
        expect(parser, "{");
        read_block(parser);
        expect(parser, "}");
    }
    ir_end_if(&parser->b, inst);
}

static void read_inst(struct parser *parser)
{
    struct ir_inst *stand_in = NULL;
    unsigned long bits = 0, components = 1;
    if (*parser->word == '%') {
        char *end;
        stand_in = value_named(parser, advance(parser));
        expect(parser, ":");
        bits = strtoul(advance(parser), &end, 10);
        components = *end == 'x' ? strtoul(end + 1, NULL, 10) : 1;
        expect(parser, "=");
    }
    const enum ir_op op = read_op(parser);
    const ir_inst_list operands = read_operands(parser);
    struct ir_inst *inst =
        op == IR_PHI ? add_phi(parser, (uint32_t)bits, operands) : add_inst(parser, op, operands);
    inst->bits = (uint8_t)bits;
    inst->components = (uint8_t)components;
    if (stand_in)
        stand_in->replacement = inst;
    read_attributes(parser, inst);
    if (ir_block_count(inst))
        read_blocks_of(parser, inst);
}

static void read_block(struct parser *parser)
{
    for (skip_blank_lines(parser); *parser->word && *parser->word != '}'; skip_blank_lines(parser))
        read_inst(parser);
}

static void read_local(struct parser *parser)
{
    struct ir_shader *shader = parser->b.shader;
    const uint32_t bits = read_number(parser), length = read_number(parser);
    ir_add_local(shader, bits, length);
    if (!at_number(parser))
        return;
    uint32_t *table = NEW_ARRAY(parser->arena, uint32_t, length);
    for (uint32_t i = 0; i < length; i++)
        table[i] = read_number(parser);
    LAST(shader->locals).table = table;
}

static void read_binding(struct parser *parser)
{
    struct descriptor_slot slot = {.count = 1};
    slot.set = read_number(parser);
    slot.binding = read_number(parser);
    slot.kind = read_one_of(parser, ir_descriptor_names);
    if (slot.kind == DESCRIPTOR_IMAGE)
        slot.dimension = read_one_of(parser, ir_dimension_names);
    slot.arrayed = accept(parser, "arrayed");
    slot.written = accept(parser, "written");
    PUSH(parser->arena, parser->b.shader->descriptors, slot);
}

static void read_declarations(struct parser *parser)
{
    skip_blank_lines(parser);
    enum shader_stage stage = 0;
    while (!accept(parser, shader_stage_names[stage]))
        if (++stage == STAGE_COUNT)
            reject(parser, "a stage");
    struct ir_shader *shader = ir_create(parser->arena, stage);
    parser->b = ir_builder_at_end(shader, &shader->body);
    for (uint32_t axis = 0; shader->stage == STAGE_COMPUTE && axis < 3; axis++)
        shader->modes.workgroup_size[axis] = read_number(parser);
    for (;;) {
        skip_blank_lines(parser);
        if (accept(parser, "local"))
            read_local(parser);
        else if (accept(parser, "binding"))
            read_binding(parser);
        else
            return;
    }
}

struct ir_shader *ir_parse(struct arena *arena, const char *text)
{
    struct parser parser = {
        .arena = arena, .next = text, .word = "", .line = 1, .values = {.arena = arena}};
    advance(&parser);
    read_declarations(&parser);
    read_block(&parser);
    if (*parser.word)
        reject(&parser, "the end");
    FOR_EACH (pending, parser.phis) {
        if (pending->operands.count != pending->phi->arg_count)
            reject(&parser, "each phi to have an operand per edge");
        for (uint32_t i = 0; i < pending->operands.count; i++)
            pending->phi->args[i] =
                pending->operands.items[i] ? ir_resolve(pending->operands.items[i]) : NULL;
    }
    ir_finish(&parser.b);
    ir_validate(parser.b.shader);
    return parser.b.shader;
}
