/* Reads a code object. Each function symbol that is not a block's label is a shader. */
#include <gelf.h>
#include <msgpack.h>

#include "isa/files/amdgpu_elf.h"
#include "isa/files/assembler.h"
#include "isa/files/code_object.h"
#include "isa/state/registers.h"

struct function {
    const char *name;
    size_t section;
    uint64_t start, size; /* in the section */
};

struct object {
    struct arena *arena;
    Elf *elf;
    const struct gcn_target *target;
    bool is_pal;

    Elf_Data *symbols;
    ARRAY(struct function) functions;
    struct bytes register_pairs;
    uint32_t pair_address_unit;
    msgpack_unpacked metadata, our_note;

    draft_list drafts;
};

static void require(const struct object *object, bool holds, const char *what)
{
    if (!holds)
        diag_throw(object->arena->diag, STATUS_BAD_INPUT, "the code object is damaged: %s", what);
}

static Elf_Data *section_data(const struct object *object, Elf_Scn *section, GElf_Shdr *header)
{
    Elf_Data *data = gelf_getshdr(section, header) ? elf_getdata(section, NULL) : NULL;
    require(object, data && (data->d_buf || !data->d_size), "a section lies outside the file");
    return data;
}

/* Notes */

static const msgpack_object *member(const msgpack_object *map, const char *key)
{
    for (uint32_t i = 0; map && map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (entry->key.type == MSGPACK_OBJECT_STR &&
            word_is((struct word){(int)entry->key.via.str.size, entry->key.via.str.ptr}, key))
            return &entry->val;
    }
    return NULL;
}

static uint32_t number_in(const struct object *object, const msgpack_object *value)
{
    require(object, !value || value->type == MSGPACK_OBJECT_POSITIVE_INTEGER,
            "a note has something else in place of a number");
    return value ? (uint32_t)value->via.u64 : 0;
}

/* msgpack-c allocates for as many items as a header claims, before it has seen any. So the headers
 * are walked first: only array 32 and map 32 can claim more than is harmless. */
static bool claims_too_much(struct bytes note)
{
    enum { FIXSTR = 0xa0, FIRST_TYPE = 0xc0, ARRAY_32 = 0xdd, MAP_32 = 0xdf };
    /* For each type from FIRST_TYPE on: the size of its length field, and of its fixed part. */
    static const uint8_t length_bytes[32] = {[4] = 1, 2, 4, 1, 2, 4, [25] = 1, 2, 4, 0, 4, 0, 4};
    static const uint8_t fixed_bytes[32] = {[7] = 1, 1, 1, 4, 8, 1, 2,  4,        8, 1, 2,
                                            4,       8, 2, 3, 5, 9, 17, [28] = 2, 0, 2};
    for (uint64_t at = 0; at < note.size;) {
        const uint32_t type = note.data[at++];
        if (type < FIRST_TYPE || type > MAP_32) {
            at += type >= FIXSTR && type < FIRST_TYPE ? type - FIXSTR : 0;
            continue;
        }
        const bool is_count = type == ARRAY_32 || type == MAP_32;
        uint64_t number = 0;
        for (uint32_t i = 0; i < length_bytes[type - FIRST_TYPE] && at < note.size; i++)
            number = number << 8 | note.data[at++];
        if (is_count && number > note.size)
            return true;
        at += is_count ? 0 : number + fixed_bytes[type - FIRST_TYPE];
    }
    return false;
}

static void unpack(const struct object *object, msgpack_unpacked *result, struct bytes note)
{
    require(object,
            !claims_too_much(note) &&
                msgpack_unpack_next(result, (const char *)note.data, note.size, NULL) ==
                    MSGPACK_UNPACK_SUCCESS,
            "a note is not MessagePack");
}

static void read_notes(struct object *object, Elf_Data *data)
{
    GElf_Nhdr header;
    size_t owner_at, contents_at;
    for (size_t at = 0; (at = gelf_getnote(data, at, &header, &owner_at, &contents_at)) != 0;) {
        const char *owner =
            arena_copy(object->arena, (const char *)data->d_buf + owner_at, header.n_namesz);
        const struct bytes note = {(const uint8_t *)data->d_buf + contents_at, header.n_descsz};
        if (strcmp(owner, "AMDGPU") == 0 && header.n_type == NOTE_PAL_METADATA) {
            unpack(object, &object->metadata, note);
        } else if (strcmp(owner, GCNSIM_NOTE_OWNER) == 0 && header.n_type == NOTE_GCNSIM) {
            unpack(object, &object->our_note, note);
        } else if (strcmp(owner, "AMD") == 0 && header.n_type == NOTE_PAL_REGISTER_PAIRS) {
            object->register_pairs = note;
            object->pair_address_unit = 1;
        }
    }
}

static void apply_metadata(const struct object *object, struct shader_draft *draft)
{
    for (size_t at = 0; at + 8 <= object->register_pairs.size; at += 8) {
        uint32_t pair[2];
        memcpy(pair, object->register_pairs.data + at, sizeof pair);
        draft_set_register(draft, pair[0] / object->pair_address_unit, pair[1]);
    }
    const msgpack_object *pipelines = member(&object->metadata.data, "amdpal.pipelines");
    if (!pipelines || pipelines->type != MSGPACK_OBJECT_ARRAY || !pipelines->via.array.size)
        return;
    const msgpack_object *registers = member(pipelines->via.array.ptr, ".registers");
    for (uint32_t i = 0;
         registers && registers->type == MSGPACK_OBJECT_MAP && i < registers->via.map.size; i++)
        draft_set_register(draft, number_in(object, &registers->via.map.ptr[i].key),
                           number_in(object, &registers->via.map.ptr[i].val));

    const msgpack_object *stage = member(member(pipelines->via.array.ptr, ".hardware_stages"),
                                         pal_stage_key(draft->shader.stage));
    if (number_in(object, member(stage, ".wavefront_size")) == WAVE_LANES / 2)
        diag_throw(object->arena->diag, STATUS_UNSUPPORTED, "wave32 code is not supported");
    const uint32_t lane_bytes = number_in(object, member(stage, ".scratch_memory_size"));
    if (lane_bytes) {
        register_set(&draft->shader.registers, TMPRING_WAVESIZE,
                     divide_up(lane_bytes, SCRATCH_SIZE_UNIT / WAVE_LANES));
        draft->stated.tmpring_size = UINT32_MAX;
    }
}

static void apply_our_note(const struct object *object, struct shader_draft *draft,
                           const msgpack_object *entry)
{
    const uint32_t version = number_in(object, member(&object->our_note.data, "version"));
    if (version != DESCRIPTION_VERSION)
        diag_throw(object->arena->diag, STATUS_UNSUPPORTED,
                   "the object has version %u, and this gcnsim reads version %d", version,
                   DESCRIPTION_VERSION);
    struct gcn_shader *shader = &draft->shader;
    const msgpack_object *description = member(entry, "description"),
                         *lines = member(entry, "lines");
    const uint32_t words = number_in(object, member(entry, "words"));
    require(object,
            description && description->type == MSGPACK_OBJECT_STR && lines &&
                lines->type == MSGPACK_OBJECT_ARRAY,
            "our note is incomplete");
    require(object, words >= shader->code_words && words <= shader->word_count,
            "our note has the wrong size for a shader");

    shader->word_count = words;
    draft_apply_text(
        object->arena, draft, "description",
        arena_copy(object->arena, description->via.str.ptr, description->via.str.size));
    for (uint32_t i = 0; i + 3 <= lines->via.array.size; i += 3) {
        const msgpack_object *item = lines->via.array.ptr + i;
        PUSH(object->arena, shader->lines,
             (struct line_entry){number_in(object, item), number_in(object, item + 1),
                                 number_in(object, item + 2)});
    }
}

/* Code */

static void read_symbols(struct object *object, Elf_Data *symbols, size_t strings)
{
    GElf_Sym symbol;
    object->symbols = symbols;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(object->elf, strings, symbol.st_name);
        struct shader_draft probe = {0};
        if (!name || symbol.st_shndx == SHN_UNDEF ||
            (GELF_ST_TYPE(symbol.st_info) != STT_FUNC &&
             !draft_take_entry_point(&probe, (struct word){(int)strlen(name), name})))
            continue;
        require(object, object->functions.count < MAX_SHADERS_IN_FILE, "it has too many functions");
        PUSH(object->arena, object->functions,
             (struct function){name, symbol.st_shndx, symbol.st_value, symbol.st_size});
    }
}

/* A shader's bytes, followed by a copy of the one other section that it may point into. */
struct image {
    struct text bytes;
    size_t data_section;
    uint64_t data_start;
};

static uint64_t place_symbol(const struct object *object, const struct function *function,
                             struct image *image, const GElf_Sym *symbol)
{
    if (symbol->st_shndx == function->section)
        return symbol->st_value - function->start;
    if (symbol->st_shndx == SHN_UNDEF ||
        (image->data_section && image->data_section != symbol->st_shndx))
        diag_throw(object->arena->diag, STATUS_UNSUPPORTED,
                   "%s refers to a symbol that needs a linker", function->name);
    if (!image->data_section) {
        GElf_Shdr header;
        const Elf_Data *data =
            section_data(object, elf_getscn(object->elf, symbol->st_shndx), &header);
        image->data_section = symbol->st_shndx;
        image->data_start = image->bytes.length;
        text_append_bytes(&image->bytes, data->d_buf, data->d_size);
        text_append_bytes(&image->bytes, "\0\0", (4 - data->d_size % 4) % 4);
    }
    return image->data_start + symbol->st_value;
}

/* Compilers reach constant tables through s_getpc and an offset that is left to the loader. */
static void relocate(const struct object *object, const struct function *function,
                     struct image *image, Elf_Data *table, bool has_addends)
{
    GElf_Rela entry = {0};
    GElf_Rel plain;
    for (int i = 0;
         has_addends ? !!gelf_getrela(table, i, &entry) : !!gelf_getrel(table, i, &plain); i++) {
        const uint64_t info = has_addends ? entry.r_info : plain.r_info;
        const uint64_t at = (has_addends ? entry.r_offset : plain.r_offset) - function->start;
        if (at >= function->size)
            continue;
        const uint32_t type = (uint32_t)GELF_R_TYPE(info);
        if (type != RELOCATION_REL32_LO && type != RELOCATION_REL32_HI)
            diag_throw(object->arena->diag, STATUS_UNSUPPORTED,
                       "%s has a relocation of type %u, which needs a linker", function->name,
                       type);
        GElf_Sym symbol;
        require(object, at % 4 == 0 && gelf_getsym(object->symbols, (int)GELF_R_SYM(info), &symbol),
                "a relocation is wrong");

        int32_t in_place;
        memcpy(&in_place, image->bytes.chars + at, sizeof in_place);
        const uint64_t distance = place_symbol(object, function, image, &symbol) +
                                  (uint64_t)(has_addends ? entry.r_addend : in_place) - at;
        const uint32_t word = (uint32_t)(type == RELOCATION_REL32_LO ? distance : distance >> 32);
        memcpy(image->bytes.chars + at, &word, sizeof word);
    }
}

static void load_words(const struct object *object, struct function function,
                       struct gcn_shader *shader)
{
    GElf_Shdr header;
    const Elf_Data *data = section_data(object, elf_getscn(object->elf, function.section), &header);
    uint64_t end = data->d_size;
    FOR_EACH (other, object->functions) {
        require(object,
                other->section != function.section || other->start != function.start ||
                    other->name == function.name,
                "two functions start at one place");
        if (other->section == function.section && other->start > function.start)
            end = MIN(end, other->start);
    }
    function.start -= header.sh_addr;
    end = end == data->d_size ? end : end - header.sh_addr;
    require(object, function.start < end && function.size <= end - function.start,
            "a function lies outside its section");
    const uint64_t extent = (end - function.start) & ~UINT64_C(3);
    function.size = function.size ? function.size & ~UINT64_C(3) : extent;
    require(object, function.size > 0 && extent / 4 <= MAX_SHADER_WORDS,
            "a function is empty or too large");

    struct image image = {.bytes.arena = object->arena};
    text_append_bytes(&image.bytes, (const char *)data->d_buf + function.start, extent);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));)
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_REL || header.sh_type == SHT_RELA) &&
            header.sh_info == function.section)
            relocate(object, &function, &image, section_data(object, section, &header),
                     header.sh_type == SHT_RELA);
    shader->words = arena_copy(object->arena, image.bytes.chars, image.bytes.length);
    shader->word_count = (uint32_t)(image.bytes.length / 4);
    shader->code_words = (uint32_t)(function.size / 4);
}

static void read_function(struct object *object, const struct function *function)
{
    struct shader_draft draft = {.shader = {.target = object->target, .stage = STAGE_COMPUTE}};
    load_words(object, *function, &draft.shader);
    draft_take_entry_point(&draft, (struct word){(int)strlen(function->name), function->name});
    draft_guess_stage(&draft);

    const msgpack_object *ours = member(&object->our_note.data, function->name);
    if (ours) {
        apply_our_note(object, &draft, ours);
    } else {
        draft.has_pal_metadata = object->is_pal;
        apply_metadata(object, &draft);
    }
    PUSH(object->arena, object->drafts, draft);
}

/* The file */

static void read_header(struct object *object)
{
    struct diag *diag = object->arena->diag;
    GElf_Ehdr header;
    require(object, gelf_getehdr(object->elf, &header), "its ELF header is incomplete");
    if (header.e_machine != EM_AMDGPU)
        diag_throw(diag, STATUS_BAD_INPUT, "this ELF file is not for an AMD GPU");
    if (header.e_ident[EI_OSABI] == OSABI_HSA)
        diag_throw(diag, STATUS_UNSUPPORTED,
                   "HSA kernels are not supported; compile for amdgcn--amdpal");
    object->is_pal = header.e_ident[EI_OSABI] == OSABI_PAL;
    for (enum gcn_generation generation = 0; generation < GCN_GENERATION_COUNT; generation++)
        if (elf_machine_of(generation) == (header.e_flags & 0xff))
            object->target = gcn_target_of(generation);
    if (!object->target)
        diag_throw(diag, STATUS_UNSUPPORTED,
                   "its GPU (machine 0x%x) is not gfx803, gfx900, gfx1010 or gfx1030",
                   header.e_flags & 0xff);
}

static void read_object(void *context)
{
    struct object *object = context;
    read_header(object);
    size_t names;
    require(object, elf_getshdrstrndx(object->elf, &names) == 0, "it has no section names");
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
        GElf_Shdr header;
        require(object, gelf_getshdr(section, &header), "a section header is incomplete");
        const char *name = elf_strptr(object->elf, names, header.sh_name);
        if (header.sh_type == SHT_NOTE) {
            read_notes(object, section_data(object, section, &header));
        } else if (header.sh_type == SHT_SYMTAB) {
            read_symbols(object, section_data(object, section, &header), header.sh_link);
        } else if (name && strcmp(name, ".AMDGPU.config") == 0) {
            const Elf_Data *data = section_data(object, section, &header);
            object->register_pairs = (struct bytes){data->d_buf, data->d_size};
            object->pair_address_unit = 4;
        }
    }
    /* What llvm-mc makes of a bare listing has no symbols. */
    for (Elf_Scn *section = NULL;
         !object->functions.count && (section = elf_nextscn(object->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) && header.sh_size)
            PUSH(object->arena, object->functions,
                 (struct function){"main", elf_ndxscn(section), header.sh_addr, 0});
    }
    require(object, object->functions.count, "it has no code");
    FOR_EACH (function, object->functions)
        read_function(object, function);
}

bool is_code_object(struct bytes bytes)
{
    return bytes.size >= SELFMAG && memcmp(bytes.data, ELFMAG, SELFMAG) == 0;
}

draft_list code_object_read(struct arena *arena, const char *name, struct bytes bytes)
{
    struct object object = {.arena = arena};
    elf_version(EV_CURRENT);
    object.elf = elf_memory(arena_copy(arena, bytes.data, bytes.size), bytes.size);
    const bool read = diag_guard(arena->diag, read_object, &object);
    msgpack_unpacked_destroy(&object.metadata);
    msgpack_unpacked_destroy(&object.our_note);
    elf_end(object.elf);
    if (!read) {
        diag_prefix(arena->diag, "%s: ", name);
        diag_rethrow(arena->diag);
    }
    return object.drafts;
}
