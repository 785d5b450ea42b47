/* The assembler's directives. One that could change the code or its data is obeyed or refused. */
#include "base/bits.h"
#include "isa/files/amdgpu_elf.h"
#include "isa/files/listing_reader.h"

static _Noreturn void refuse_directive(const struct reader *reader, struct word name)
{
    diag_throw(reader->arena->diag, STATUS_UNSUPPORTED, "the directive %.*s is not supported here",
               MIN(name.length, 60), name.chars);
}

/* Data */

static void add_bytes(struct reader *reader, uint64_t value, uint32_t size, uint64_t times)
{
    struct text *bytes = &reader->data.bytes;
    if (bytes->length + size * times > 4 * (uint64_t)MAX_SHADER_WORDS)
        diag_throw(reader->arena->diag, STATUS_BAD_INPUT, "there is more than %d MiB of data",
                   MAX_SHADER_WORDS >> 18);
    for (uint64_t i = 0; i < times; i++)
        text_append_bytes(bytes, &value, size);
}

/* Inside the code a word is an instruction's, and after it constant data. */
static void add_word_to_code(struct reader *reader, uint32_t word)
{
    struct assembly *assembly = &LAST(reader->units)->assembly;
    const bool is_code = !assembly->ended;
    assembly_add_words(is_code ? reader_prepare_instruction(reader) : assembly, &word, 1, is_code);
}

static void add_word_to_config(struct reader *reader, uint32_t word)
{
    if (reader->config_address)
        reader_add_note(reader, NOTE_CONFIG,
                        (struct note){.number = reader->config_address, .value = word});
    reader->config_address = reader->config_address ? 0 : word;
}

static void read_numbers(struct reader *reader, struct scanner *scanner, struct word name,
                         uint32_t size)
{
    if (reader->section == SECTION_OTHER || reader->section == SECTION_COMPILER_IR)
        return;
    if (reader->section != SECTION_DATA && size != 4)
        refuse_directive(reader, name);
    const int64_t highest = size == 8 ? INT64_MAX : (int64_t)low_bits(8 * size);
    do {
        const int64_t value =
            scan_integer(scanner, size == 8 ? INT64_MIN : -highest / 2 - 1, highest);
        if (reader->section == SECTION_DATA)
            add_bytes(reader, (uint64_t)value, size, 1);
        else if (reader->section == SECTION_CODE)
            add_word_to_code(reader, (uint32_t)value);
        else
            add_word_to_config(reader, (uint32_t)value);
    } while (scan_char(scanner, ','));
    scan_expect_end(scanner);
}

static uint8_t scan_escape(struct scanner *scanner)
{
    static const char names[] = "bfnrt\"\\", meanings[] = "\b\f\n\r\t\"\\";
    const char *name = *scanner->at ? strchr(names, *scanner->at) : NULL;
    const size_t digits = MIN(strspn(scanner->at, "01234567"), 3U);
    if (!name && !digits)
        scan_fail(scanner, "an escape, such as \\n or \\012,");
    uint32_t value = name ? (uint8_t)meanings[name - names] : 0;
    for (size_t i = 0; i < digits; i++)
        value = value * 8 + (uint32_t)(scanner->at[i] - '0');
    scanner->at += name ? 1 : digits;
    return (uint8_t)value;
}

static void read_string(struct reader *reader, struct scanner *scanner, struct word name,
                        uint32_t zeros)
{
    if (reader->section == SECTION_CODE)
        refuse_directive(reader, name);
    if (reader->section != SECTION_DATA)
        return;
    scan_expect(scanner, '"');
    while (*scanner->at && *scanner->at != '"') {
        const uint8_t byte = (uint8_t)*scanner->at++;
        add_bytes(reader, byte == '\\' ? scan_escape(scanner) : byte, 1, 1);
    }
    scan_expect(scanner, '"');
    if (scan_peek(scanner) == ',')
        scan_fail(scanner, "one string on a line");
    add_bytes(reader, 0, 1, zeros);
}

bool is_string_directive(const char *line)
{
    const struct word name = scan_word(&(struct scanner){line, NULL});
    return word_is(name, ".ascii") || word_is(name, ".asciz");
}

static void read_zeros(struct reader *reader, struct scanner *scanner, struct word name,
                       uint32_t unused)
{
    (void)unused;
    if (reader->section == SECTION_CODE)
        refuse_directive(reader, name);
    if (reader->section != SECTION_DATA)
        return;
    const uint32_t count = scan_unsigned(scanner, UINT32_MAX);
    add_bytes(reader, scan_char(scanner, ',') ? scan_unsigned(scanner, UINT8_MAX) : 0, 1, count);
}

/* LLVM ends a file's code with s_code_end, for the prefetcher. That is all that it fills with. */
static void read_fill(struct reader *reader, struct scanner *scanner, struct word name,
                      uint32_t unused)
{
    (void)unused;
    const uint32_t code_end = 0xbf9f0000, no_operation = 0xbf800000;
    const char *last = strrchr(scanner->at, ',');
    int64_t value = 0;
    if (last)
        scan_try_integer(&(struct scanner){last + 1, NULL}, &value);
    const bool pads = reader->section == SECTION_CODE && !reader_code_is_running(reader) &&
                      (value == code_end || value == no_operation);
    if (!pads && reader->section != SECTION_OTHER)
        refuse_directive(reader, name);
}

static void read_alignment(struct reader *reader, struct scanner *scanner, struct word name,
                           uint32_t unused)
{
    (void)name, (void)unused;
    const uint32_t bytes = 1U << scan_unsigned(scanner, 16);
    if (reader->section == SECTION_DATA)
        add_bytes(reader, 0, 1, -reader->data.bytes.length % bytes);
    if (reader->section == SECTION_CODE && reader_code_is_running(reader))
        assembly_align(&LAST(reader->units)->assembly, reader->target, OP_s_nop, 0,
                       divide_up(bytes, 4));
}

/* Repeats */

static void begin_repeat(struct reader *reader, struct scanner *scanner)
{
    if (reader->repeat_depth == MAX_REPEAT_DEPTH)
        diag_throw(scanner->diag, STATUS_BAD_INPUT, ".rept is nested more than %d deep",
                   MAX_REPEAT_DEPTH);
    const uint32_t times = (uint32_t)scan_integer(scanner, 1, MAX_LISTING_LINES);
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

/* The rest, which stand between shaders */

static void read_section(struct reader *reader, struct scanner *scanner)
{
    scan_char(scanner, '"');
    struct word name = scan_word(scanner);
    if (word_is(name, ".AMDGPU.config"))
        reader->section = SECTION_CONFIG;
    else if (word_strip_prefix(&name, ".rodata"))
        reader->section = SECTION_DATA;
    else
        reader->section = word_strip_prefix(&name, ".text") ? SECTION_CODE : SECTION_OTHER;
}

static void read_register_pairs(struct reader *reader, struct scanner *scanner)
{
    do {
        const uint32_t number = scan_unsigned(scanner, UINT32_MAX);
        scan_expect(scanner, ',');
        const uint32_t value = scan_unsigned(scanner, UINT32_MAX);
        reader_add_note(reader, NOTE_REGISTER, (struct note){.number = number, .value = value});
    } while (scan_char(scanner, ','));
}

static bool is_among(struct word name, const char *const *names, size_t count)
{
    return scan_try_name(&(struct scanner){name.chars, NULL}, names, count) != NOT_LISTED;
}

/* Outside the code and its data, a line that starts with a dot may be any text. */
static void require_harmless(const struct reader *reader, struct word name)
{
    static const char *const harmless[] = {
        ".globl",
        ".global",
        ".local",
        ".weak",
        ".hidden",
        ".protected",
        ".type",
        ".size",
        ".set",
        ".equ",
        ".file",
        ".loc",
        ".amdgcn_target",
        ".amd_amdgpu_isa",
        ".ident",
        ".addrsig",
        ".addrsig_sym",
        ".amdgpu_pal_metadata",
        ".end_amdgpu_pal_metadata",
    };
    static const char *const never[] = {".macro",  ".irp",     ".irpc",   ".if",  ".ifdef",
                                        ".ifndef", ".include", ".incbin", ".org", ".float"};
    static const char *const of_kernels[] = {".amdhsa_kernel", ".amd_kernel_code_t",
                                             ".amdgpu_metadata", ".amd_amdgpu_hsa_metadata"};
    struct word rest = name;
    if (is_among(name, of_kernels, COUNT_OF(of_kernels)))
        diag_throw(reader->arena->diag, STATUS_UNSUPPORTED, HSA_REFUSAL);
    if (is_among(name, harmless, COUNT_OF(harmless)) || word_strip_prefix(&rest, ".cfi_") ||
        word_is(name, "..."))
        return;
    if (reader->section == SECTION_DATA ||
        (reader->section == SECTION_CODE &&
         (reader_code_is_running(reader) || is_among(name, never, COUNT_OF(never)))))
        refuse_directive(reader, name);
}

void reader_take_directive(struct reader *reader, struct scanner *scanner)
{
    static const struct {
        const char *name;
        void (*read)(struct reader *, struct scanner *, struct word name, uint32_t size);
        uint32_t size;
    } contents[] = {
        {".byte", read_numbers, 1},  {".short", read_numbers, 2},     {".long", read_numbers, 4},
        {".int", read_numbers, 4},   {".4byte", read_numbers, 4},     {".quad", read_numbers, 8},
        {".ascii", read_string, 0},  {".asciz", read_string, 1},      {".zero", read_zeros, 0},
        {".space", read_zeros, 0},   {".p2align", read_alignment, 0}, {".fill", read_fill, 0},
        {".p2alignl", read_fill, 0},
    };
    const struct word name = scan_word(scanner);
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        if (word_is(name, contents[i].name)) {
            contents[i].read(reader, scanner, name, contents[i].size);
            return;
        }
    }
    if (word_is(name, ".rept")) {
        begin_repeat(reader, scanner);
        return;
    }
    if (word_is(name, ".endr")) {
        end_repeat(reader);
        return;
    }
    reader->separated = !reader_code_is_running(reader);
    reader->has_pal_metadata |=
        word_is(name, ".amdgpu_pal_metadata") || word_is(name, ".amd_amdgpu_pal_metadata");
    if (word_is(name, ".text")) {
        reader->section = SECTION_CODE;
    } else if (word_is(name, ".section")) {
        read_section(reader, scanner);
    } else if (word_is(name, ".amd_amdgpu_pal_metadata")) {
        read_register_pairs(reader, scanner);
    } else {
        require_harmless(reader, name);
        reader_look_for_target(reader, scanner->at);
    }
}
