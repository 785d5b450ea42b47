/* Extended instruction sets other than GLSL's, and source lines. */
#include <spirv/unified1/AMD_shader_explicit_vertex_parameter.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "compiler/spirv/translator.h"

static const struct {
    const char *prefix;
    enum instruction_set set;
} instruction_sets[] = {
    {"GLSL.std.450", SET_GLSL},
    {"SPV_AMD_shader_trinary_minmax", SET_AMD_MIN_MAX},
    {"SPV_AMD_shader_explicit_vertex_parameter", SET_AMD_VERTEX},
    {"NonSemantic.Shader.DebugInfo.", SET_DEBUG_INFO},
    {"NonSemantic.", SET_NON_SEMANTIC},
    {"OpenCL.DebugInfo.", SET_NON_SEMANTIC},
    {"DebugInfo", SET_NON_SEMANTIC},
};

void declare_instruction_set(struct translator *t, const uint32_t *inst)
{
    struct id_entry *entry = entry_of(t, inst[1]);
    entry->string = spirv_string(inst, 2);
    for (size_t i = 0; i < COUNT_OF(instruction_sets) && entry->set == SET_UNKNOWN; i++) {
        const char *prefix = instruction_sets[i].prefix;
        if (strncmp(entry->string, prefix, strlen(prefix)) == 0)
            entry->set = instruction_sets[i].set;
    }
}

/* Code from an included file counts as the line of the main one that calls it. */
static void note_line_in(struct translator *t, const char *file, uint32_t line)
{
    if (!line) /* glslang opens each function with one */
        return;
    if (!t->shader->source_name)
        t->shader->source_name = file;
    t->is_in_included_file =
        file && file != t->shader->source_name && strcmp(file, t->shader->source_name) != 0;
    if (file && !t->is_in_included_file)
        t->b->line = line;
}

void note_line(struct translator *t, const uint32_t *inst)
{
    if (spirv_opcode(inst) == SpvOpLine)
        note_line_in(t, entry_of(t, inst[1])->string, inst[2]);
}

/* These are not validated, and must never make a module fail. */
static void note_debug_info(struct translator *t, const uint32_t *inst)
{
    uint32_t length = spirv_length(inst);
    if (length < 6 || inst[5] >= t->id_bound)
        return;
    const char *file = entry_of(t, inst[5])->string;
    if (inst[4] == NonSemanticShaderDebugInfo100DebugSource)
        entry_of(t, inst[2])->string = file;
    if (inst[4] != NonSemanticShaderDebugInfo100DebugLine || length < 7 || inst[6] >= t->id_bound)
        return;
    struct ir_inst *const *line = entry_of(t, inst[6])->parts;
    if (line && line[0] && ir_is_constant(line[0]))
        note_line_in(t, file, (uint32_t)line[0]->value);
}

/* Numbered from 1: the minima of floats, unsigned and signed, then the maxima, then the medians. */
static bool translate_min_max(struct translator *t, const uint32_t *inst)
{
    static const enum ir_op minima[] = {IR_FMIN, IR_UMIN, IR_IMIN};
    static const enum ir_op maxima[] = {IR_FMAX, IR_UMAX, IR_IMAX};
    uint32_t number = inst[4];
    if (!number || number > AMD_shader_trinary_minmaxSMid3AMD || spirv_length(inst) != 8)
        return false;
    struct ir_builder *b = t->b;
    enum ir_op min = minima[(number - 1) % 3], max = maxima[(number - 1) % 3];
    struct value result = define_result(t, inst);
    for (uint32_t word = 5; word < 8; word++)
        if (type_of(t, inst[word]) != result.type || result.type->kind > TYPE_VECTOR)
            spirv_reject(t, "the operands must be numbers of the result's type");
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        struct ir_inst *x = value_of(t, inst[5]).parts[i], *y = value_of(t, inst[6]).parts[i];
        struct ir_inst *z = value_of(t, inst[7]).parts[i];
        struct ir_inst *low = ir_op2(b, min, x, y), *high = ir_op2(b, max, x, y);
        result.parts[i] = number <= AMD_shader_trinary_minmaxSMin3AMD ? ir_op2(b, min, low, z)
                          : number <= AMD_shader_trinary_minmaxSMax3AMD
                              ? ir_op2(b, max, high, z)
                              : ir_op2(b, max, low, ir_op2(b, min, high, z));
    }
    return true;
}

static bool translate_explicit_vertex(struct translator *t, const uint32_t *inst)
{
    if (inst[4] != AMD_shader_explicit_vertex_parameterInterpolateAtVertexAMD ||
        spirv_length(inst) != 7)
        return false;
    struct input_reading reading = {.op = IR_LOAD_PER_VERTEX, .vertex = constant_of(t, inst[6])};
    if (reading.vertex > 2)
        spirv_reject(t, "a triangle has no vertex %u", reading.vertex);
    read_input(t, inst, &reading);
    return true;
}

void translate_extended(struct translator *t, const uint32_t *inst)
{
    const struct id_entry *import = entry_of(t, inst[3]);
    bool is_known = true;
    switch (import->set) {
    case SET_GLSL: is_known = translate_glsl(t, inst); break;
    case SET_AMD_MIN_MAX: is_known = translate_min_max(t, inst); break;
    case SET_AMD_VERTEX: is_known = translate_explicit_vertex(t, inst); break;
    case SET_DEBUG_INFO: note_debug_info(t, inst); break;
    case SET_NON_SEMANTIC: break;
    case SET_UNKNOWN: is_known = false; break;
    }
    if (!is_known)
        spirv_refuse(t, "instruction %u of the set %s", inst[4], import->string);
}
