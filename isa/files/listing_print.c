/* Prints a whole shader: its description, labelled code with offsets and words, and data. */
#include "base/bits.h"
#include "isa/encoding/instruction.h"
#include "isa/files/assembler.h"
#include "isa/state/registers.h"

enum { COMMENT_COLUMN = 64, DATA_WORDS_PER_LINE = 4, QUOTE_LIMIT = 100 };

#define DATA_LABEL ".Ldata"

static const char statement_prefix[] = ";! ";

struct printer {
    struct text *out;
    const struct gcn_shader *shader;
    uint32_t *labels;                      /* by word: the number of its label, or 0 */
    const struct relocation **relocations; /* by word; null for most */
    ARRAY(const char *) source_lines;
    bool shows_lines;
    uint32_t next_entry, quoted_line;
};

/* A word that is no instruction decodes as OP_INVALID, of size 1. */
static struct gcn_inst decode_at(const struct gcn_shader *shader, uint32_t at)
{
    struct gcn_inst inst;
    if (!gcn_decode(shader->target, shader->words + at, shader->code_words - at, &inst))
        inst = (struct gcn_inst){.size = 1};
    return inst;
}

static uint32_t branch_word(const struct gcn_shader *shader, const struct gcn_inst *inst,
                            uint32_t at)
{
    const uint32_t target = gcn_branch_target(inst, 4 * at) / 4;
    return gcn_op_is(inst->op, GCN_BRANCH) && target < shader->code_words ? target
                                                                          : shader->code_words;
}

/* A branch that leaves the code or lands inside an instruction keeps its number. */
static uint32_t *number_labels(struct arena *arena, const struct gcn_shader *shader)
{
    enum { STARTS = 1, IS_TARGET = 2 };
    uint32_t *labels = NEW_ARRAY(arena, uint32_t, shader->code_words + 1);
    for (uint32_t at = 0; at < shader->code_words;) {
        const struct gcn_inst inst = decode_at(shader, at);
        labels[at] |= STARTS;
        labels[branch_word(shader, &inst, at)] |= IS_TARGET;
        at += inst.size;
    }
    for (uint32_t at = 0, count = 0; at <= shader->code_words; at++)
        labels[at] = labels[at] == (STARTS | IS_TARGET) ? ++count : 0;
    return labels;
}

static void print_line_entries(struct printer *printer, uint32_t offset)
{
    const struct gcn_shader *shader = printer->shader;
    const struct line_entry *entry = NULL;
    while (printer->next_entry < shader->lines.count &&
           shader->lines.items[printer->next_entry].offset <= offset)
        entry = &shader->lines.items[printer->next_entry++];
    if (!entry && offset == 0)
        text_printf(printer->out, "%sline 0\n", statement_prefix);
    if (!entry)
        return;

    text_printf(printer->out, "%sline %u", statement_prefix, entry->line);
    if (entry->spirv_id)
        text_printf(printer->out, " %%%u", entry->spirv_id);
    if (entry->line != printer->quoted_line && entry->line - 1 < printer->source_lines.count) {
        const char *quote = printer->source_lines.items[entry->line - 1];
        quote += strspn(quote, " \t");
        text_printf(printer->out, " ; %.*s", (int)MIN(strcspn(quote, "\r\n"), QUOTE_LIMIT), quote);
        printer->quoted_line = entry->line;
    }
    text_append(printer->out, "\n");
}

/* What stands in the text for a branch's offset or a relocated literal; null for nothing. */
static const char *symbol_in(const struct printer *printer, const struct gcn_inst *inst,
                             uint32_t at)
{
    const struct gcn_shader *shader = printer->shader;
    struct arena *arena = printer->out->arena;
    const uint32_t label = printer->labels[branch_word(shader, inst, at)],
                   last = at + inst->size - 1;
    if (label)
        return arena_printf(arena, "BB%u", label);
    const struct relocation *relocation = printer->relocations[last];
    if (!relocation)
        return NULL;
    return relocation->is_high
               ? DATA_LABEL "@abs32@hi"
               : arena_printf(arena, DATA_LABEL "@abs32@lo%+d",
                              (int32_t)(shader->words[last] - 4 * shader->code_words));
}

static uint32_t print_instruction(struct printer *printer, uint32_t at)
{
    struct text *out = printer->out;
    const struct gcn_shader *shader = printer->shader;
    const struct gcn_inst inst = decode_at(shader, at);
    const size_t start = out->length;
    text_append(out, "        ");
    if (inst.op == OP_INVALID)
        text_printf(out, ".long 0x%08x", shader->words[at]);
    else
        gcn_print_labelled(out, shader->target, &inst, symbol_in(printer, &inst, at));

    const size_t width = out->length - start;
    text_printf(out, "%*s ; %04x:", (int)(COMMENT_COLUMN - MIN(width, COMMENT_COLUMN)), "", 4 * at);
    for (uint32_t i = 0; i < inst.size; i++)
        text_printf(out, " %08x", shader->words[at + i]);
    text_append(out, "\n");
    return inst.size;
}

static void print_code(struct printer *printer)
{
    const struct gcn_shader *shader = printer->shader;
    printer->labels = number_labels(printer->out->arena, shader);
    printer->relocations =
        NEW_ARRAY(printer->out->arena, const struct relocation *, shader->code_words + 1);
    FOR_EACH (relocation, shader->relocations)
        printer->relocations[relocation->word] = relocation;
    for (uint32_t at = 0; at < shader->code_words; at += print_instruction(printer, at)) {
        if (printer->labels[at])
            text_printf(printer->out, "BB%u:\n", printer->labels[at]);
        if (printer->shows_lines)
            print_line_entries(printer, 4 * at);
    }
    if (shader->relocations.count)
        text_append(printer->out, DATA_LABEL ":\n");
    for (uint32_t at = shader->code_words; at < shader->word_count; at++) {
        const uint32_t column = (at - shader->code_words) % DATA_WORDS_PER_LINE;
        const bool ends_line = column == DATA_WORDS_PER_LINE - 1 || at + 1 == shader->word_count;
        text_printf(printer->out, "%s0x%08x%s", column ? ", " : "        .long ", shader->words[at],
                    ends_line ? "\n" : "");
    }
}

void listing_print(struct text *out, const struct gcn_shader *shader, const char *source)
{
    struct printer printer = {.out = out, .shader = shader, .shows_lines = shader->lines.count > 0};
    for (const char *line = source; line && *line; line = *line ? line + 1 : line) {
        PUSH(out->arena, printer.source_lines, line);
        line += strcspn(line, "\n");
    }
    describe_identity(out, statement_prefix, shader);
    text_printf(out, "%sabi %s\n", statement_prefix, abi_preset_names[ABI_EXPLICIT]);
    describe_registers(out, statement_prefix, shader);
    describe_abi(out, statement_prefix, shader);
    text_printf(out, "%s:\n", entry_point_name(shader->stage));
    print_code(&printer);
}

void listing_print_draft(struct text *out, const struct shader_draft *draft)
{
    const struct gcn_shader *shader = &draft->shader;
    if (draft->preset == ABI_EXPLICIT) {
        listing_print(out, shader, NULL);
        return;
    }
    text_printf(out, "%starget %s\n", statement_prefix, shader->target->name);
    if (draft->has_stage)
        text_printf(out, "%sstage %s\n", statement_prefix, shader_stage_names[shader->stage]);
    describe_draft(out, statement_prefix, draft);
    if (draft->other_stage)
        text_printf(out, "%s:\n", draft->other_stage);
    print_code(&(struct printer){.out = out, .shader = shader});
}
