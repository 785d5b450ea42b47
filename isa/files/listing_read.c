/* Finds the shaders in a pasted listing.
 *
 * A line is an instruction if it looks like one, so a misspelling is an error and not prose. Other
 * text is allowed only where no code is running on. After code that has ended, with every branch
 * resolved, such text separates one shader from the next. */
#include <ctype.h>
#include <stdlib.h>

#include "base/bits.h"
#include "isa/files/assembly.h"

enum { MAX_LINES = 1 << 20, MAX_REPEAT_DEPTH = 16 };

enum section {
    SECTION_CODE,
    SECTION_CONFIG, /* LLVM's pairs of register address and value */
    SECTION_OTHER,
    SECTION_COMPILER_IR, /* ACO's, in which lines may start like instructions */
};

struct statement {
    const char *text;
    uint32_t line;
};

struct register_value {
    uint32_t number, value;
};

struct unit {
    struct shader_draft draft;
    struct assembly assembly;
    ARRAY(struct statement) statements; /* applied at the end, when the stage is known */
    bool has_own_lines;
    struct line_entry own_line;
};

/* A .rept block that is being read. */
struct repeat {
    const char *body;
    uint32_t line, left;
};

struct reader {
    struct arena *arena;
    const char *name;
    const char *rest;
    uint32_t line;
    struct repeat repeats[MAX_REPEAT_DEPTH];
    uint32_t repeat_depth;

    const struct gcn_target *target;
    struct inst_parser parsers[GCN_GENERATION_COUNT];
    enum section section;

    ARRAY(struct unit *) units; /* the last is being filled */
    bool separated;
    uint32_t earlier_words;
    ARRAY(struct register_value) registers; /* for the whole file */
    bool has_pal_metadata;
    uint32_t config_address;
};

/* Shaders */

static struct unit *start_unit(struct reader *reader)
{
    reader->separated = false;
    if (reader->units.count && LAST(reader->units)->assembly.code_words == 0)
        return LAST(reader->units);
    reader->earlier_words += reader->units.count ? LAST(reader->units)->assembly.words.count : 0;
    if (reader->units.count > MAX_SHADERS_IN_FILE || reader->earlier_words > MAX_SHADER_WORDS)
        diag_throw(reader->arena->diag, STATUS_BAD_INPUT,
                   "there are more than %d shaders, or %d MiB of them", MAX_SHADERS_IN_FILE,
                   MAX_SHADER_WORDS >> 18);
    struct unit *unit = NEW(reader->arena, struct unit);
    unit->assembly = (struct assembly){.arena = reader->arena, .labels.arena = reader->arena};
    return *PUSH(reader->arena, reader->units, unit);
}

static bool code_is_running(struct reader *reader)
{
    const struct assembly *assembly = &LAST(reader->units)->assembly;
    return assembly->code_words && !assembly->ended;
}

static struct unit *current_unit(struct reader *reader)
{
    struct unit *unit = LAST(reader->units);
    if (reader->separated && !code_is_running(reader) && !assembly_resolve(&unit->assembly))
        return start_unit(reader);
    reader->separated = false;
    return unit;
}

static void start_stage(struct reader *reader, enum shader_stage stage)
{
    struct shader_draft *draft = &start_unit(reader)->draft;
    draft->shader.stage = stage;
    draft->has_stage = true;
}

/* Notes where the next instruction comes from. */
static struct assembly *prepare_instruction(struct reader *reader)
{
    struct unit *unit = current_unit(reader);
    struct gcn_shader *shader = &unit->draft.shader;
    reader->section = SECTION_CODE;
    if (!unit->assembly.code_words) {
        shader->target = reader->target;
        unit->draft.first_line = reader->line;
    }
    unit->draft.last_line = reader->line;
    struct line_entry entry =
        unit->has_own_lines ? unit->own_line : (struct line_entry){.line = reader->line};
    entry.offset = unit->assembly.words.count * 4;
    if (!shader->lines.count || LAST(shader->lines).line != entry.line ||
        LAST(shader->lines).spirv_id != entry.spirv_id)
        PUSH(reader->arena, shader->lines, entry);
    return &unit->assembly;
}

/* Headers */

static void take_target(struct reader *reader, struct word name)
{
    static const char *const chips[GCN_GENERATION_COUNT] = {"polaris10", "vega10", "navi10",
                                                            "navi21"};
    for (enum gcn_generation generation = 0; generation < GCN_GENERATION_COUNT; generation++)
        if (word_is(name, chips[generation]) || word_is(name, gcn_target_of(generation)->name))
            reader->target = gcn_target_of(generation);
}

/* Only a command line or a directive counts as naming the target; prose may mention any. */
static void look_for_target(struct reader *reader, const char *text)
{
    if (!strstr(text, "-mcpu=") && !strstr(text, "aco-compile") && !strstr(text, "amdgcn-"))
        return;
    for (struct scanner scanner = {text, NULL}; scan_peek(&scanner);) {
        const struct word word = scan_word(&scanner);
        take_target(reader, word);
        scanner.at += !word.length;
    }
}

static void read_header(struct reader *reader, const char *text)
{
    static const char *const titles[STAGE_COUNT][3] = {
        {"vertex: ", "Vertex Shader as VS:", "shader: MESA_SHADER_VERTEX"},
        {"fragment: ", "Pixel Shader:", "shader: MESA_SHADER_FRAGMENT"},
        {"compute: ", "Compute Shader:", "shader: MESA_SHADER_COMPUTE"},
    };
    look_for_target(reader, text);
    text += strspn(text, " \t-");
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        for (size_t i = 0; i < COUNT_OF(titles[stage]); i++)
            if (strncmp(text, titles[stage][i], strlen(titles[stage][i])) == 0)
                start_stage(reader, stage);
}

static void add_register(struct reader *reader, uint32_t number, int64_t value)
{
    enum { MAX_REGISTERS = 1024 };
    FOR_EACH (entry, reader->registers) {
        if (entry->number == number) {
            entry->value = (uint32_t)value;
            return;
        }
    }
    if (reader->registers.count == MAX_REGISTERS)
        diag_throw(reader->arena->diag, STATUS_BAD_INPUT,
                   "there are more than %d different registers", MAX_REGISTERS);
    PUSH(reader->arena, reader->registers, (struct register_value){number, (uint32_t)value});
}

/* Takes "NAME = 0x2", "NAME 0x2" and LLVM's "0xa1b3 (NAME): 0x2". */
static bool read_register_value(struct reader *reader, struct scanner scanner)
{
    int64_t value;
    scan_char(&scanner, '\'');
    if (scan_try_integer(&scanner, &value) && !scan_char(&scanner, '('))
        return false;
    const uint32_t number = register_number_of(scan_word(&scanner));
    scanner.at += strspn(scanner.at, " \t)':=");
    if (!number || !scan_try_integer(&scanner, &value))
        return false;
    add_register(reader, number, value);
    return true;
}

static void read_prose(struct reader *reader, struct scanner *scanner)
{
    if (read_register_value(reader, *scanner))
        return;
    if (code_is_running(reader) && !strpbrk(scanner->at, "*=") && !strstr(scanner->at, ": "))
        diag_throw(scanner->diag, STATUS_BAD_INPUT, "unknown instruction '%.60s'", scanner->at);
    reader->separated = !code_is_running(reader);
    read_header(reader, scanner->at);
}

/* Our own statements */

static void read_statement(struct reader *reader, struct scanner scanner)
{
    const struct statement statement = {scanner.at, reader->line};
    if (scan_keyword(&scanner, "line")) {
        struct unit *unit = current_unit(reader);
        unit->has_own_lines = true;
        unit->own_line.line = scan_unsigned(&scanner, UINT32_MAX);
        unit->own_line.spirv_id =
            scan_char(&scanner, '%') ? scan_unsigned(&scanner, UINT32_MAX) : 0;
        return;
    }
    if (scan_keyword(&scanner, "stage")) {
        start_stage(reader, scan_name(&scanner, shader_stage_names, STAGE_COUNT,
                                      "vertex, fragment or compute"));
    } else if (scan_keyword(&scanner, "target")) {
        start_unit(reader);
        take_target(reader, scan_word(&scanner));
    }
    struct unit *unit = current_unit(reader);
    PUSH(reader->arena, unit->statements, statement);
}

/* Directives */

static void read_data(struct reader *reader, struct scanner *scanner)
{
    struct assembly *assembly = &LAST(reader->units)->assembly;
    do {
        const uint32_t word = (uint32_t)scan_integer(scanner, INT32_MIN, UINT32_MAX);
        if (reader->section == SECTION_CODE) {
            assembly_add_words(assembly->ended ? assembly : prepare_instruction(reader), &word, 1,
                               !assembly->ended);
        } else if (reader->config_address) {
            add_register(reader, reader->config_address / 4, word);
            reader->config_address = 0;
        } else {
            reader->config_address = word;
        }
    } while (scan_char(scanner, ','));
    scan_expect_end(scanner);
}

static void read_section(struct reader *reader, struct scanner *scanner)
{
    scan_char(scanner, '"');
    struct word name = scan_word(scanner);
    if (word_is(name, ".AMDGPU.config"))
        reader->section = SECTION_CONFIG;
    else
        reader->section = word_strip_prefix(&name, ".text") ? SECTION_CODE : SECTION_OTHER;
}

static void read_register_pairs(struct reader *reader, struct scanner *scanner)
{
    do {
        const uint32_t number = scan_unsigned(scanner, UINT32_MAX);
        scan_expect(scanner, ',');
        add_register(reader, number, scan_unsigned(scanner, UINT32_MAX));
    } while (scan_char(scanner, ','));
}

static void begin_repeat(struct reader *reader, struct scanner *scanner)
{
    if (reader->repeat_depth == MAX_REPEAT_DEPTH)
        diag_throw(scanner->diag, STATUS_BAD_INPUT, ".rept is nested more than %d deep",
                   MAX_REPEAT_DEPTH);
    const uint32_t times = (uint32_t)scan_integer(scanner, 1, MAX_LINES);
    scan_expect_end(scanner);
    reader->repeats[reader->repeat_depth++] = (struct repeat){reader->rest, reader->line, times};
}

static void end_repeat(struct reader *reader)
{
    if (!reader->repeat_depth)
        diag_throw(reader->arena->diag, STATUS_BAD_INPUT, ".endr has no .rept");
    struct repeat *repeat = &reader->repeats[reader->repeat_depth - 1];
    if (--repeat->left) {
        reader->rest = repeat->body;
        reader->line = repeat->line;
    } else {
        reader->repeat_depth--;
    }
}

static void read_directive(struct reader *reader, struct scanner *scanner)
{
    static const char *const word_directives[] = {".long", ".int", ".4byte"};
    static const char *const refused[] = {".macro",   ".irp",    ".if",   ".ifdef", ".ifndef",
                                          ".include", ".incbin", ".byte", ".short", ".quad",
                                          ".float",   ".zero",   ".space"};
    const struct word name = scan_peek_word(scanner);
    const bool in_code = reader->section == SECTION_CODE;
    if (scan_try_name(scanner, word_directives, COUNT_OF(word_directives)) != NOT_LISTED) {
        if (in_code || reader->section == SECTION_CONFIG)
            read_data(reader, scanner);
        return;
    }
    if (in_code && scan_try_name(scanner, refused, COUNT_OF(refused)) != NOT_LISTED)
        diag_throw(scanner->diag, STATUS_UNSUPPORTED, "the directive %.*s is not supported",
                   name.length, name.chars);

    if (scan_keyword(scanner, ".rept")) {
        begin_repeat(reader, scanner);
        return;
    }
    if (scan_keyword(scanner, ".endr")) {
        end_repeat(reader);
        return;
    }
    if (scan_keyword(scanner, ".p2align")) {
        const uint32_t bytes = 1U << scan_unsigned(scanner, 16);
        if (in_code && code_is_running(reader))
            assembly_align(&LAST(reader->units)->assembly, reader->target, OP_s_nop, 0,
                           divide_up(bytes, 4));
        return;
    }
    reader->separated = !code_is_running(reader);
    reader->has_pal_metadata |= strstr(scanner->at, "amdgpu_pal_metadata") != NULL;
    if (scan_keyword(scanner, ".text"))
        reader->section = SECTION_CODE;
    else if (scan_keyword(scanner, ".section"))
        read_section(reader, scanner);
    else if (scan_keyword(scanner, ".amd_amdgpu_pal_metadata"))
        read_register_pairs(reader, scanner);
    else
        look_for_target(reader, scanner->at);
}

/* Code */

static bool scan_hex_word(struct scanner *scanner, uint32_t *value)
{
    const struct word word = scan_peek_word(scanner);
    if (word.length != 8 || strspn(word.chars, "0123456789abcdefABCDEF") != 8)
        return false;
    *value = (uint32_t)strtoul(scan_word(scanner).chars, NULL, 16);
    return true;
}

static struct shown_words read_shown_words(const char *comment)
{
    struct scanner scanner = {comment, NULL};
    scan_word(&scanner);
    struct shown_words shown = {.has_address = scan_char(&scanner, ':')};
    if (!shown.has_address)
        scanner.at = comment;
    while (shown.count < GCN_MAX_INST_WORDS && scan_hex_word(&scanner, &shown.words[shown.count]))
        shown.count++;
    return shown;
}

/* ACO prints "[000020] 3f800000 ...", and leaves out the padding that it puts in front on GFX10. */
static bool read_aco_data(struct reader *reader, struct scanner scanner)
{
    enum { PADDING_WORDS = 48, LINE_WORDS = 16 };
    struct assembly *assembly = &LAST(reader->units)->assembly;
    uint32_t word;
    if (!assembly->ended || !scan_char(&scanner, '[') || scan_word(&scanner).length != 6 ||
        !scan_char(&scanner, ']'))
        return false;
    if (assembly->words.count == assembly->code_words)
        assembly_align(assembly, reader->target, OP_s_code_end, PADDING_WORDS, LINE_WORDS);
    while (scan_hex_word(&scanner, &word))
        assembly_add_words(assembly, &word, 1, false);
    return true;
}

static bool looks_like_instruction(struct scanner scanner)
{
    static const char *const families[] = {"s_",     "v_",    "ds_",     "buffer_", "tbuffer_",
                                           "image_", "flat_", "global_", "scratch_"};
    struct word word = scan_word(&scanner);
    if (!word.length || scan_peek(&scanner) == ':' || scan_peek(&scanner) == '=')
        return false;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (word_strip_prefix(&word, families[i]))
            return true;
    if (word_is(word, "exp"))
        return true;

    /* Something like "vmov v0, v1". */
    const struct word operand = scan_word(&scanner);
    uint32_t number;
    if (word_is(operand, "v") || word_is(operand, "s"))
        return scan_char(&scanner, '[');
    return scan_char(&scanner, ',') &&
           (word_is_numbered(operand, "v", &number) || word_is_numbered(operand, "s", &number) ||
            word_is(operand, "exec") || word_is(operand, "vcc") || word_is(operand, "m0"));
}

static void read_instruction(struct reader *reader, struct scanner *scanner,
                             const struct shown_words *shown)
{
    struct assembly *assembly = prepare_instruction(reader);
    const struct gcn_target *target = LAST(reader->units)->draft.shader.target;
    struct inst_parser *parser = &reader->parsers[target->generation];
    if (!parser->target)
        *parser = inst_parser_create(reader->arena, target);
    if (shown->count && !shown->has_address)
        LAST(reader->units)->draft.preset = ABI_RADV;
    assembly_add_instruction(assembly, parser, scanner, shown, reader->line);
}

/* Takes "name:" or llvm-objdump's "0000000000000100 <name>:", unless prose follows. */
static bool scan_label(struct scanner *scanner, struct word *label, bool *is_symbol)
{
    struct scanner ahead = *scanner;
    *label = scan_word(&ahead);
    *is_symbol = scan_char(&ahead, '<');
    if (*is_symbol || (label->length == 16 && scan_peek_word(&ahead).length))
        *label = scan_word(&ahead);
    if (!label->length || (*is_symbol && !scan_char(&ahead, '>')) || !scan_char(&ahead, ':'))
        return false;
    if (scan_peek(&ahead) && !looks_like_instruction(ahead) &&
        !word_is(scan_peek_word(&ahead), ".long"))
        return false;
    *scanner = ahead;
    return true;
}

static void read_label(struct reader *reader, struct word label, bool is_symbol)
{
    struct shader_draft probe = {0};
    if (draft_take_entry_point(&probe, label))
        draft_take_entry_point(&start_unit(reader)->draft, label);

    /* A function's name, or the first block's, as opposed to a later block's. */
    struct word rest = label;
    const bool is_block = word_strip_prefix(&rest, "BB") || word_strip_prefix(&rest, ".L");
    if (word_is(label, "main") || word_is(label, "BB0") || (is_symbol && !is_block)) {
        if (is_symbol && !assembly_resolve(&LAST(reader->units)->assembly))
            start_unit(reader);
        reader->separated = true;
    }
    if (!assembly_define_label(&current_unit(reader)->assembly, label)) {
        reader->separated = true;
        if (!assembly_define_label(&current_unit(reader)->assembly, label))
            diag_throw(reader->arena->diag, STATUS_BAD_INPUT, "the label %.*s is defined twice",
                       label.length, label.chars);
    }
}

/* Lines */

/* Ends the line at its comment and returns that. Block comments and the no-break spaces of web
 * pages become blanks. */
static const char *cut_comment(char *line)
{
    for (char *c = line; *c; c++) {
        if (*c == ';' || *c == '#' || (c[0] == '/' && c[1] == '/')) {
            const char *comment = c + (*c == '/' ? 2 : 1);
            *c = '\0';
            return comment;
        }
        if (c[0] == '/' && c[1] == '*') {
            const char *end = strstr(c + 2, "*/");
            memset(c, ' ', end ? (size_t)(end + 2 - c) : strlen(c));
        } else if (c[0] == '\xc2' && c[1] == '\xa0') {
            c[0] = c[1] = ' ';
        }
    }
    return "";
}

static bool read_aco_remark(struct reader *reader, struct scanner scanner,
                            const struct shown_words *shown)
{
    static const char repeated[] = "(then repeated ";
    if (strncmp(scanner.at, repeated, sizeof repeated - 1) == 0) {
        scanner.at += sizeof repeated - 1;
        assembly_repeat_last(&LAST(reader->units)->assembly,
                             scan_unsigned(&scanner, MAX_SHADER_WORDS));
        return true;
    }
    /* Its words for what LLVM's disassembler could not read. */
    if (shown->count &&
        (strstr(scanner.at, "(invalid instruction)") || strstr(scanner.at, " + "))) {
        assembly_add_words(prepare_instruction(reader), shown->words, shown->count, true);
        return true;
    }
    return read_aco_data(reader, scanner);
}

static void read_line(struct reader *reader, char *line)
{
    if (strstr(line, "/* logical preds:"))
        reader->section = SECTION_COMPILER_IR;
    const char *comment = cut_comment(line);
    struct scanner scanner = {line + strspn(line, " \t>"), reader->arena->diag};
    if (!scan_peek(&scanner) || strncmp(scanner.at, "```", 3) == 0) {
        if (*comment == '!')
            read_statement(reader, (struct scanner){comment + 1, scanner.diag});
        else if (!code_is_running(reader))
            read_header(reader, comment);
        return;
    }

    struct word label;
    bool is_symbol;
    if (scan_label(&scanner, &label, &is_symbol)) {
        if (reader->section == SECTION_COMPILER_IR &&
            (word_is(label, "BB0") || word_is(label, "disasm")))
            reader->section = SECTION_CODE;
        if (reader->section == SECTION_CODE)
            read_label(reader, label, is_symbol);
    }
    const struct shown_words shown = read_shown_words(comment);
    if (!scan_peek(&scanner) || (reader->section == SECTION_COMPILER_IR && !shown.count) ||
        read_aco_remark(reader, scanner, &shown))
        return;
    if (*scanner.at == '.')
        read_directive(reader, &scanner);
    else if (looks_like_instruction(scanner))
        read_instruction(reader, &scanner, &shown);
    else
        read_prose(reader, &scanner);
}

static void finish_unit(struct reader *reader, struct unit *unit)
{
    struct shader_draft *draft = &unit->draft;
    const struct branch *lost = assembly_resolve(&unit->assembly);
    if (lost) {
        reader->line = lost->line;
        diag_throw(reader->arena->diag, STATUS_BAD_INPUT, "there is no label %.*s",
                   lost->label.length, lost->label.chars);
    }
    draft->shader.words = unit->assembly.words.items;
    draft->shader.word_count = unit->assembly.words.count;
    draft->shader.code_words = unit->assembly.code_words;
    if (!draft->shader.target)
        draft->shader.target = reader->target;
    draft_guess_stage(draft);
    if (!draft->has_stage)
        draft->shader.stage = STAGE_COMPUTE;

    draft->has_pal_metadata = reader->has_pal_metadata;
    FOR_EACH (entry, reader->registers)
        draft_set_register(draft, entry->number, entry->value);
    FOR_EACH (statement, unit->statements) {
        reader->line = statement->line;
        draft_apply(reader->arena, draft, &(struct scanner){statement->text, reader->arena->diag});
    }
    if (!unit->has_own_lines)
        draft->shader.source_name = reader->name;
}

static void read_lines(struct reader *reader)
{
    enum { MAX_REPEATED_BYTES = 16 << 20 };
    size_t repeated = 0;
    for (reader->line = 1; *reader->rest; reader->line++) {
        const size_t length = strcspn(reader->rest, "\n");
        char *line = arena_copy(reader->arena, reader->rest, length);
        reader->rest += length + (reader->rest[length] == '\n');
        /* Short lines count for more, since the time goes by lines as well. */
        repeated += reader->repeat_depth ? MAX(length, 32U) : 0;
        if (repeated > MAX_REPEATED_BYTES)
            diag_throw(reader->arena->diag, STATUS_BAD_INPUT,
                       ".rept makes more than the limit of %d MiB of text",
                       MAX_REPEATED_BYTES >> 20);
        read_line(reader, line);
    }
    if (reader->repeat_depth) {
        reader->line = reader->repeats[reader->repeat_depth - 1].line;
        diag_throw(reader->arena->diag, STATUS_BAD_INPUT, ".rept has no .endr");
    }
}

static void read_listing(void *context)
{
    struct reader *reader = context;
    start_unit(reader);

    /* llc names the target below the code. */
    const char *triple = strstr(reader->rest, "\"amdgcn-");
    if (triple)
        look_for_target(reader, arena_copy(reader->arena, triple, strcspn(triple, "\n")));
    read_lines(reader);

    /* Statements below the last shader are about it. */
    const struct unit *last = LAST(reader->units);
    if (!last->assembly.code_words && --reader->units.count) {
        FOR_EACH (statement, last->statements)
            PUSH(reader->arena, LAST(reader->units)->statements, *statement);
    }
    FOR_EACH (unit, reader->units)
        finish_unit(reader, *unit);
}

draft_list listing_read(struct arena *arena, const struct gcn_target *target, const char *name,
                        const char *text)
{
    uint32_t lines = 0;
    for (const char *end = text; (end = strchr(end, '\n')); end++)
        lines++;
    if (lines > MAX_LINES)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "%s: longer than the limit of %d lines", name,
                   MAX_LINES);
    struct reader reader = {
        .arena = arena, .name = arena_string(arena, name), .rest = text, .target = target};
    if (!diag_guard(arena->diag, read_listing, &reader)) {
        diag_prefix(arena->diag, "%s:%u: ", name, reader.line);
        diag_rethrow(arena->diag);
    }
    if (!reader.units.count)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "%s: there are no GCN instructions in it", name);

    draft_list drafts = {0};
    FOR_EACH (unit, reader.units)
        PUSH(arena, drafts, (*unit)->draft);
    return drafts;
}

struct gcn_shader *gcn_assemble(struct arena *arena, const struct gcn_target *target,
                                const char *name, const char *text)
{
    const draft_list drafts = listing_read(arena, target, name, text);
    if (drafts.count > 1)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "%s:%u: a second shader starts here", name,
                   drafts.items[1].first_line);
    return &drafts.items[0].shader;
}
