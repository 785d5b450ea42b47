/* Prints and reads the statements that describe a shader. */
#include "isa/files/description.h"

#include "isa/encoding/instruction.h"
#include "isa/state/registers.h"

const char *const abi_preset_names[ABI_PRESET_COUNT] = {NULL, "explicit", "radv", "pal"};

static const char *const user_sgpr_names[] = {
    [USER_SGPR_UNUSED] = "unused",
    [USER_SGPR_ADDRESS_HIGH] = "address_high",
    [USER_SGPR_SCRATCH_TABLE] = "scratch_table",
    [USER_SGPR_SCRATCH_WORD] = "scratch_word",
    [USER_SGPR_DESCRIPTOR_SET] = "descriptor_set",
    [USER_SGPR_PUSH_TABLE] = "push_table",
    [USER_SGPR_PUSH_CONSTANT] = "push_constant",
    [USER_SGPR_VERTEX_BUFFERS] = "vertex_buffers",
    [USER_SGPR_BASE_VERTEX] = "base_vertex",
    [USER_SGPR_BASE_INSTANCE] = "base_instance",
    [USER_SGPR_DRAW_INDEX] = "draw_index",
    [USER_SGPR_WORKGROUP_COUNT] = "workgroup_count",
    [USER_SGPR_CONSTANT] = "constant",
    [USER_SGPR_VIEW_INDEX] = "view_index",
};

enum { MAX_SET = 31, MAX_PUSH_DWORD = 63, MAX_TABLE_BYTES = 1 << 20, MAX_LOCATION = 255 };

/* The largest index of the kinds that have one. */
static const uint32_t user_sgpr_limits[COUNT_OF(user_sgpr_names)] = {
    [USER_SGPR_SCRATCH_WORD] = 3,
    [USER_SGPR_DESCRIPTOR_SET] = MAX_SET,
    [USER_SGPR_PUSH_CONSTANT] = MAX_PUSH_DWORD,
    [USER_SGPR_WORKGROUP_COUNT] = 2,
    [USER_SGPR_CONSTANT] = UINT32_MAX,
};

static const char *const descriptor_names[] = {"buffer", "texel_buffer", "image", "sampler"};
static const char *const dimension_names[] = {"1d", "2d", "3d", "cube", "as_bound"};

static const struct {
    const char *entry_point, *user_data_name;
    uint32_t user_data;
} pal_stages[STAGE_COUNT] = {
    {"_amdgpu_vs_main", "SPI_SHADER_USER_DATA_VS_", 0x2c4c},
    {"_amdgpu_ps_main", "SPI_SHADER_USER_DATA_PS_", 0x2c0c},
    {"_amdgpu_cs_main", "COMPUTE_USER_DATA_", 0x2e40},
};

/* Printing */

void describe_identity(struct text *out, const char *prefix, const struct gcn_shader *shader)
{
    text_printf(out, "%sversion %d\n", prefix, DESCRIPTION_VERSION);
    text_printf(out, "%starget %s\n", prefix, shader->target->name);
    text_printf(out, "%sstage %s\n", prefix, shader_stage_names[shader->stage]);
    if (!shader->source_name)
        return;
    text_printf(out, "%ssource \"", prefix);
    for (const char *c = shader->source_name; *c; c++)
        text_append_bytes(out, *c == '\n' || *c == '\r' ? "?" : c, 1);
    text_append(out, "\"\n");
}

static void explain_register(struct text *out, const struct register_info *info, uint32_t value)
{
    if (info->reg == REG_SPI_PS_INPUT_ENA || info->reg == REG_SPI_PS_INPUT_ADDR) {
        FOR_EACH_BIT (input, value & low_bits(PS_INPUT_COUNT))
            text_printf(out, " %s", ps_input_name(input));
    } else if (info->reg == REG_SPI_SHADER_Z_FORMAT) {
        text_printf(out, " %s", export_format_name(nibble_at(value, 0)));
    } else if (info->reg == REG_SPI_SHADER_COL_FORMAT) {
        for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
            if (nibble_at(value, i))
                text_printf(out, " mrt%u=%s", i, export_format_name(nibble_at(value, i)));
    }
    for (const struct field_info *field = field_table; field < field_table + field_table_size;
         field++)
        if (register_has_field(info, field) && field_get(value, field->field))
            text_printf(out, " %s=%u", field->name, field_get(value, field->field));
}

/* That a fragment shader exports nothing is worth seeing. */
static bool is_always_shown(uint32_t reg)
{
    return reg >= REG_SPI_SHADER_COL_FORMAT && reg <= REG_DB_SHADER_CONTROL;
}

static void describe_register(struct text *out, const char *prefix,
                              const struct register_info *info, uint32_t value)
{
    struct text meaning = {.arena = out->arena};
    explain_register(&meaning, info, value);
    text_printf(out, "%sregister %-23s 0x%08x%s%s\n", prefix, info->name, value,
                meaning.length ? " ;" : "", text_string(&meaning));
}

void describe_registers(struct text *out, const char *prefix, const struct gcn_shader *shader)
{
    for (const struct register_info *info = register_table;
         info < register_table + register_table_size; info++) {
        const uint32_t value = register_read(&shader->registers, info->reg);
        if (info->stage == shader->stage && (value || is_always_shown(info->reg)))
            describe_register(out, prefix, info, value);
    }
}

static void describe_descriptor(struct text *out, const struct descriptor_slot *slot)
{
    text_printf(out, "descriptor %s set=%u binding=%u offset=0x%x", descriptor_names[slot->kind],
                slot->set, slot->binding, slot->offset);
    if (slot->count != 1)
        text_printf(out, " count=%u", slot->count);
    if (slot->stride)
        text_printf(out, " stride=%u", slot->stride);
    if (slot->dimension != (slot->kind == DESCRIPTOR_IMAGE ? IMAGE_2D : IMAGE_1D))
        text_printf(out, " %s", dimension_names[slot->dimension]);
    text_printf(out, "%s%s\n", slot->arrayed ? " arrayed" : "", slot->written ? " written" : "");
}

/* Consecutive components in consecutive channels share a line. */
static void describe_varyings(struct text *out, const char *prefix, const struct shader_abi *abi)
{
    for (uint32_t i = 0, count; i < abi->varyings.count; i += count) {
        const struct varying *run = &abi->varyings.items[i];
        for (count = 1; i + count < abi->varyings.count; count++)
            if (run[count].location != run->location || run[count].slot != run->slot ||
                run[count].component != run->component + count ||
                run[count].channel != run->channel + count || run[count].is_half != run->is_half)
                break;
        text_printf(out, "%svarying location=%u.%.*s slot=%u.%.*s%s\n", prefix, run->location,
                    (int)count, &"xyzw"[run->component % 4], run -> slot, (int)count,
                    &"xyzw"[run->channel % 4], run -> is_half ? " half" : "");
    }
}

static void describe_abi_parts(struct text *out, const char *prefix, const struct shader_abi *abi,
                               uint64_t user_sgprs)
{
    if (abi->address_high)
        text_printf(out, "%saddress_high 0x%x\n", prefix, abi->address_high);
    FOR_EACH_BIT (i, user_sgprs) {
        const struct user_sgpr *sgpr = &abi->user_sgprs[i];
        text_printf(out, "%suser_sgpr s%u %s", prefix, i, user_sgpr_names[sgpr->kind]);
        if (user_sgpr_limits[sgpr->kind])
            text_printf(out, " %u", sgpr->index);
        text_append(out, "\n");
    }
    FOR_EACH (slot, abi->descriptors) {
        text_append(out, prefix);
        describe_descriptor(out, slot);
    }
    FOR_EACH (input, abi->vertex_inputs)
        text_printf(out, "%svertex_input location=%u\n", prefix, input->location);
    describe_varyings(out, prefix, abi);
    if (abi->shades_per_sample)
        text_printf(out, "%sper_sample\n", prefix);
    if (abi->adds_base_vertex)
        text_printf(out, "%sadds_base_vertex\n", prefix);
}

void describe_abi(struct text *out, const char *prefix, const struct gcn_shader *shader)
{
    describe_abi_parts(out, prefix, &shader->abi, low_bits(shader->abi.user_sgpr_count));
}

void describe_draft(struct text *out, const char *prefix, const struct shader_draft *draft)
{
    const enum abi_preset preset =
        !draft->preset && draft->has_pal_metadata ? ABI_PAL : draft->preset;
    if (preset)
        text_printf(out, "%sabi %s\n", prefix, abi_preset_names[preset]);
    for (const struct register_info *info = register_table;
         info < register_table + register_table_size; info++) {
        const uint32_t value = register_read(&draft->shader.registers, info->reg);
        const uint32_t stated =
            info->stage == draft->shader.stage ? register_read(&draft->stated, info->reg) : 0;
        if (stated == UINT32_MAX) {
            describe_register(out, prefix, info, value);
            continue;
        }
        for (const struct field_info *field = field_table; field < field_table + field_table_size;
             field++)
            if (register_has_field(info, field) && field_get(stated, field->field))
                text_printf(out, "%sregister %s.%s %u\n", prefix, info->name, field->name,
                            field_get(value, field->field));
    }
    FOR_EACH_BIT (sgpr, draft->pal_user_data_mask)
        text_printf(out, "%sregister %s%u 0x%x\n", prefix,
                    pal_stages[draft->shader.stage].user_data_name, sgpr,
                    draft->pal_user_data[sgpr]);
    describe_abi_parts(out, prefix, &draft->shader.abi, draft->stated_user_sgprs);
}

/* Reading */

struct statement {
    struct arena *arena;
    struct shader_draft *draft;
    struct scanner *scanner;
};

static bool scan_setting(struct scanner *scanner, const char *key, uint32_t highest,
                         uint32_t *value)
{
    if (!scan_keyword(scanner, key))
        return false;
    scan_expect(scanner, '=');
    *value = scan_unsigned(scanner, highest);
    return true;
}

static void read_version(const struct statement *statement)
{
    const uint32_t version = scan_unsigned(statement->scanner, UINT32_MAX);
    if (version != DESCRIPTION_VERSION)
        diag_throw(statement->scanner->diag, STATUS_UNSUPPORTED,
                   "the description has version %u, and this gcnsim reads version %d", version,
                   DESCRIPTION_VERSION);
}

static void read_target(const struct statement *statement)
{
    const struct word name = scan_word(statement->scanner);
    const struct gcn_target *target = statement->draft->shader.target;
    if (!word_is(name, target->name))
        diag_throw(statement->scanner->diag, STATUS_BAD_INPUT,
                   "this describes %.*s code, but the code is for %s", name.length, name.chars,
                   target->name);
}

static void read_stage(const struct statement *statement)
{
    statement->draft->shader.stage = scan_name(statement->scanner, shader_stage_names, STAGE_COUNT,
                                               "vertex, fragment or compute");
    statement->draft->has_stage = true;
}

static void read_source(const struct statement *statement)
{
    struct scanner *scanner = statement->scanner;
    scan_expect(scanner, '"');
    const char *end = strrchr(scanner->at, '"');
    if (!end)
        scan_fail(scanner, "a name and a closing quote");
    statement->draft->shader.source_name =
        arena_copy(statement->arena, scanner->at, (size_t)(end - scanner->at));
    scanner->at = end + 1;
}

static void read_preset(const struct statement *statement)
{
    statement->draft->preset =
        scan_name(statement->scanner, abi_preset_names, ABI_PRESET_COUNT, "explicit, radv or pal");
}

static void state_bits(struct shader_draft *draft, uint32_t reg, uint32_t mask, uint32_t value)
{
    register_write(&draft->shader.registers, reg,
                   (register_read(&draft->shader.registers, reg) & ~mask) | value);
    register_write(&draft->stated, reg, register_read(&draft->stated, reg) | mask);
}

static void read_register(const struct statement *statement)
{
    struct scanner *scanner = statement->scanner;
    const enum shader_stage stage = statement->draft->shader.stage;
    const struct word word = scan_word(scanner);
    char *name = arena_copy(statement->arena, word.chars, (size_t)word.length);
    char *field_name = strchr(name, '.');
    if (field_name)
        *field_name++ = '\0';
    const struct register_info *info = register_named(stage, name);
    uint32_t sgpr;
    if (!info && !word_is_numbered(word, pal_stages[stage].user_data_name, &sgpr))
        diag_throw(scanner->diag, STATUS_BAD_INPUT, "a %s shader has no register '%s'",
                   shader_stage_names[stage], name);
    scan_char(scanner, '=');
    if (!info || !field_name) {
        draft_set_register(statement->draft, register_number_of(word),
                           scan_unsigned(scanner, UINT32_MAX));
        return;
    }
    const struct field_info *field = field_named(info, field_name);
    if (!field)
        diag_throw(scanner->diag, STATUS_BAD_INPUT, "%s has no field '%s'", info->name, field_name);
    const uint32_t value = scan_unsigned(scanner, field_get(UINT32_MAX, field->field));
    state_bits(statement->draft, info->reg, field_with(0, field->field, UINT32_MAX),
               field_with(0, field->field, value));
}

static void read_address_high(const struct statement *statement)
{
    statement->draft->shader.abi.address_high = scan_unsigned(statement->scanner, UINT32_MAX);
}

static void read_user_sgpr(const struct statement *statement)
{
    struct scanner *scanner = statement->scanner;
    struct shader_abi *abi = &statement->draft->shader.abi;
    const struct gcn_target *target = statement->draft->shader.target;
    uint32_t number;
    if (!word_is_numbered(scan_peek_word(scanner), "s", &number))
        scan_fail(scanner, "an SGPR, such as s2");
    if (number >= target->max_user_sgprs)
        diag_throw(scanner->diag, STATUS_BAD_INPUT, "%s has only %u user SGPRs", target->name,
                   target->max_user_sgprs);
    scan_word(scanner);
    const uint32_t kind = scan_name(scanner, user_sgpr_names, COUNT_OF(user_sgpr_names),
                                    "what the SGPR holds, such as descriptor_set 0");
    const uint32_t limit = user_sgpr_limits[kind];
    abi->user_sgprs[number] = (struct user_sgpr){kind, limit ? scan_unsigned(scanner, limit) : 0};
    abi->user_sgpr_count = MAX(abi->user_sgpr_count, number + 1);
    statement->draft->stated_user_sgprs |= 1U << number;
}

static bool at_end(struct scanner *scanner)
{
    return !scan_peek(scanner) || scan_peek(scanner) == ';' || scan_peek(scanner) == '#';
}

static void read_descriptor(const struct statement *statement)
{
    struct scanner *scanner = statement->scanner;
    struct descriptor_slot slot = {.count = 1};
    slot.kind = scan_name(scanner, descriptor_names, COUNT_OF(descriptor_names),
                          "buffer, texel_buffer, image or sampler");
    slot.dimension = slot.kind == DESCRIPTOR_IMAGE ? IMAGE_2D : IMAGE_1D;
    while (!at_end(scanner)) {
        if (scan_setting(scanner, "set", MAX_SET, &slot.set) ||
            scan_setting(scanner, "binding", UINT32_MAX, &slot.binding) ||
            scan_setting(scanner, "offset", MAX_TABLE_BYTES, &slot.offset) ||
            scan_setting(scanner, "count", UINT16_MAX + 1, &slot.count) ||
            scan_setting(scanner, "stride", 1024, &slot.stride))
            continue;
        if (scan_keyword(scanner, "arrayed"))
            slot.arrayed = true;
        else if (scan_keyword(scanner, "written"))
            slot.written = true;
        else
            slot.dimension =
                scan_name(scanner, dimension_names, COUNT_OF(dimension_names),
                          "set, binding, offset, count, stride, arrayed, written or a dimension");
    }
    if ((slot.offset | slot.stride) % 4)
        diag_throw(scanner->diag, STATUS_BAD_INPUT,
                   "a descriptor's offset and stride are multiples of 4");
    PUSH(statement->arena, statement->draft->shader.abi.descriptors, slot);
}

static void read_vertex_input(const struct statement *statement)
{
    struct vertex_input input;
    if (!scan_setting(statement->scanner, "location", MAX_LOCATION, &input.location))
        scan_fail(statement->scanner, "location=N");
    PUSH(statement->arena, statement->draft->shader.abi.vertex_inputs, input);
}

struct channels {
    uint8_t number, first, count;
};

/* Reads "key=3" or "key=3.yz". */
static struct channels scan_channels(struct scanner *scanner, const char *key, uint32_t highest)
{
    static const char names[] = "xyzw";
    if (!scan_keyword(scanner, key))
        scan_fail(scanner, key);
    scan_expect(scanner, '=');
    const struct word word = scan_peek_word(scanner);
    const char *dot = memchr(word.chars, '.', (size_t)word.length);
    const struct word digits = {dot ? (int)(dot - word.chars) : word.length, word.chars};
    const size_t count = dot ? (size_t)(word.length - digits.length - 1) : 4;
    const char *first = dot ? memmem(names, 4, dot + 1, count) : names;
    uint32_t number;
    if (!word_is_numbered(digits, "", &number) || number > highest || !first || !count)
        scan_fail(scanner, "a small number with consecutive channels, such as 1.yz");
    scan_word(scanner);
    return (struct channels){(uint8_t)number, (uint8_t)(first - names), (uint8_t)count};
}

static void read_varying(const struct statement *statement)
{
    const struct channels location = scan_channels(statement->scanner, "location", MAX_LOCATION);
    const struct channels slot = scan_channels(statement->scanner, "slot", MAX_PARAMETERS - 1);
    if (location.count != slot.count)
        diag_throw(statement->scanner->diag, STATUS_BAD_INPUT,
                   "the location and the slot have different numbers of channels");
    const bool is_half = scan_keyword(statement->scanner, "half");
    for (uint8_t i = 0; i < slot.count; i++)
        PUSH(statement->arena, statement->draft->shader.abi.varyings,
             (struct varying){location.number, (uint8_t)(location.first + i), slot.number,
                              (uint8_t)(slot.first + i), is_half});
}

static void read_per_sample(const struct statement *statement)
{
    statement->draft->shader.abi.shades_per_sample = true;
}

static void read_adds_base_vertex(const struct statement *statement)
{
    statement->draft->shader.abi.adds_base_vertex = true;
}

void draft_apply(struct arena *arena, struct shader_draft *draft, struct scanner *statement)
{
    static const struct {
        const char *keyword;
        void (*read)(const struct statement *statement);
    } readers[] = {
        {"version", read_version},
        {"target", read_target},
        {"stage", read_stage},
        {"source", read_source},
        {"abi", read_preset},
        {"register", read_register},
        {"address_high", read_address_high},
        {"user_sgpr", read_user_sgpr},
        {"descriptor", read_descriptor},
        {"vertex_input", read_vertex_input},
        {"varying", read_varying},
        {"per_sample", read_per_sample},
        {"adds_base_vertex", read_adds_base_vertex},
    };
    if (at_end(statement))
        return;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (!scan_keyword(statement, readers[i].keyword))
            continue;
        readers[i].read(&(struct statement){arena, draft, statement});
        if (!at_end(statement))
            scan_expect_end(statement);
        return;
    }
    scan_fail(statement, "a statement, such as register, user_sgpr, descriptor or varying");
}

struct text_job {
    struct arena *arena;
    struct shader_draft *draft;
    char *rest;
    uint32_t line;
};

static void apply_lines(void *context)
{
    struct text_job *job = context;
    bool passing_over = false;
    for (job->line = 1; job->rest; job->line++) {
        struct scanner scanner = {strsep(&job->rest, "\n"), job->arena->diag};
        if (scan_peek(&scanner) == ';' && scanner.at[1] == '!')
            scanner.at += 2;
        struct scanner ahead = scanner;
        if (job->draft->has_stage && scan_keyword(&ahead, "stage"))
            passing_over = scan_name(&ahead, shader_stage_names, STAGE_COUNT,
                                     "vertex, fragment or compute") != job->draft->shader.stage;
        if (!passing_over)
            draft_apply(job->arena, job->draft, &scanner);
    }
}

void draft_apply_text(struct arena *arena, struct shader_draft *draft, const char *name,
                      const char *text)
{
    struct text_job job = {arena, draft, arena_string(arena, text), 0};
    if (!diag_guard(arena->diag, apply_lines, &job)) {
        diag_prefix(arena->diag, "%s:%u: ", name, job.line);
        diag_rethrow(arena->diag);
    }
}

/* PAL's terms */

void draft_set_register(struct shader_draft *draft, uint32_t number, uint32_t value)
{
    const struct register_info *info = register_numbered(draft->shader.stage, number);
    const uint32_t sgpr = number - pal_stages[draft->shader.stage].user_data;
    if (info) {
        state_bits(draft, info->reg, UINT32_MAX, value);
    } else if (sgpr < draft->shader.target->max_user_sgprs) {
        draft->pal_user_data[sgpr] = value;
        draft->pal_user_data_mask |= 1U << sgpr;
    }
}

uint32_t register_number_of(struct word name)
{
    for (uint32_t i = 0; i < register_table_size; i++)
        if (word_is(name, register_table[i].name))
            return register_table[i].number;
    for (uint32_t stage = 0, sgpr; stage < STAGE_COUNT; stage++)
        if (word_is_numbered(name, pal_stages[stage].user_data_name, &sgpr) &&
            sgpr < MAX_USER_SGPRS)
            return pal_stages[stage].user_data + sgpr;
    return 0;
}

const char *entry_point_name(enum shader_stage stage)
{
    return pal_stages[stage].entry_point;
}

bool draft_take_entry_point(struct shader_draft *draft, struct word name)
{
    static const char *const others[] = {"_amdgpu_ls_main", "_amdgpu_hs_main", "_amdgpu_es_main",
                                         "_amdgpu_gs_main"};
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (word_is(name, pal_stages[stage].entry_point)) {
            draft->shader.stage = stage;
            return draft->has_stage = true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (word_is(name, others[i])) {
            draft->other_stage = others[i];
            return true;
        }
    }
    return false;
}

void draft_guess_stage(struct shader_draft *draft)
{
    struct gcn_shader *shader = &draft->shader;
    struct gcn_inst inst;
    for (uint32_t at = 0; !draft->has_stage && at < shader->code_words; at += inst.size) {
        if (!gcn_decode(shader->target, shader->words + at, shader->code_words - at, &inst))
            return;
        if (inst.op == OP_exp || gcn_op_info(inst.op)->format == GCN_FORMAT_VINTRP) {
            shader->stage = inst.exp.target >= GCN_EXP_POS0 ? STAGE_VERTEX : STAGE_FRAGMENT;
            draft->has_stage = true;
        }
    }
}
