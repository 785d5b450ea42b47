/* How code reaches its constant tables: by an offset from its own address, or by an address that
 * the loader fills in. */
#ifndef GCNSIM_ISA_FILES_TABLES_H
#define GCNSIM_ISA_FILES_TABLES_H

#include "isa/encoding/instruction.h"
#include "isa/shader.h"

/* Decodes the instruction at word *at and moves past it. A word that is none gives OP_INVALID. */
bool shader_next_instruction(const struct gcn_shader *shader, uint32_t *at, struct gcn_inst *inst);

/* An s_add_u32 of a constant to the result of s_getpc_b64. */
struct table_reference {
    uint32_t literal_word;
    int64_t offset; /* in bytes from the start of the shader */
};

typedef ARRAY(struct table_reference) table_reference_list;

table_reference_list find_table_references(struct arena *arena, const struct gcn_shader *shader);

/* The value for a literal that refers to `place`, in bytes from the start of the shader. An
 * absolute reference is added to the shader's relocations. */
uint32_t relocated_word(struct arena *arena, struct gcn_shader *shader, uint32_t word,
                        int64_t place, bool is_absolute, bool is_high);

#endif
