/* glslang's syntax tree, as C sees it. Nodes live as long as their shader, and one node may have
 * several parents. Nothing here throws. */
#ifndef GCNSIM_COMPILER_SOURCE_GLSLANG_TREE_H
#define GCNSIM_COMPILER_SOURCE_GLSLANG_TREE_H

#include <stdbool.h>
#include <stdint.h>

enum tree_op {
    TREE_OTHER,
    TREE_SYMBOL,
    TREE_CONSTANT,
    TREE_CONVERT,
    TREE_CONSTRUCT,
    TREE_SELECT, /* `if` or `?:` */
#define OPERATOR(ours, theirs) TREE_##ours,
#define SYNONYM(ours, theirs)
#include "compiler/source/glslang/operators.def"
};

/* HLSL's arithmetic converts its operands to the later of their types. */
enum tree_scalar {
    TREE_NO_SCALAR, /* void, a struct or a resource */
    TREE_BOOL,
    TREE_I8,
    TREE_U8,
    TREE_I16,
    TREE_U16,
    TREE_I32,
    TREE_U32,
    TREE_I64,
    TREE_U64,
    TREE_F16,
    TREE_F32,
    TREE_F64,
};

/* A matrix is `vectors` vectors of `size` scalars: columns in GLSL, and rows in HLSL. */
struct tree_type {
    enum tree_scalar scalar;
    uint32_t size, vectors; /* the latter is 0 unless this is a matrix */
    bool is_array;
};

enum tree_storage { TREE_LOCAL, TREE_STATIC, TREE_INPUT, TREE_OUTPUT, TREE_BYTE_ADDRESS_BUFFER };

enum tree_qualifier {
    TREE_FLAT = 1,
    TREE_NO_PERSPECTIVE = 2,
    TREE_CENTROID = 4,
    TREE_PER_SAMPLE = 8,
    TREE_NON_UNIFORM = 16,
    TREE_ZEROED_STATIC = 32,
};

struct bridge_shader;
struct tree_node;
struct tree_declaration; /* the full type of a symbol or a member */

struct tree_facts {
    enum tree_op op;
    struct tree_type type;
    uint32_t line, child_count;
    bool has_effect;     /* it assigns, calls or is atomic; its children are not considered */
    bool is_specialised; /* it is computed from specialisation constants alone */
    const char *name;    /* of a symbol or a function */

    /* Of a symbol. */
    const struct tree_declaration *declaration;
    enum tree_storage storage;
    const char *semantic; /* in capitals; null if there is none */
    bool is_built_in;
    uint32_t location;
};

struct tree_node *tree_root(struct bridge_shader *shader);
struct tree_facts tree_describe(struct tree_node *node);

/* A statement may lack a part, such as its `else`: that child is null. */
struct tree_node *tree_child(struct tree_node *node, uint32_t index);
bool tree_is_output(struct tree_node *call, uint32_t index); /* `out` or `inout` */
void tree_set_child(struct tree_node *node, uint32_t index, struct tree_node *child);
void tree_set_op(struct tree_node *node, enum tree_op op);
void tree_set_scalar(struct tree_node *node, enum tree_scalar scalar);
void tree_qualify(struct tree_node *node, uint32_t qualifiers);

/* A member of a struct, or of an array's structs, and the line of its declaration; or null. */
const struct tree_declaration *tree_member(const struct tree_declaration *declaration,
                                           const char *name, uint32_t *line);

/* New nodes. Arithmetic and assignment convert their operands, and give null if they cannot. */
struct tree_node *tree_integer(struct bridge_shader *shader, int32_t value);
struct tree_node *tree_temporary(struct bridge_shader *shader, struct tree_node *of_this_type);
struct tree_node *tree_convert(struct bridge_shader *shader, struct tree_node *value,
                               enum tree_scalar scalar);
struct tree_node *tree_combine(struct bridge_shader *shader, enum tree_op op,
                               struct tree_node *left, struct tree_node *right, uint32_t line);

/* Evaluates only the side that it chooses. With no `otherwise` it is a statement. */
struct tree_node *tree_select(struct tree_node *condition, struct tree_node *chosen,
                              struct tree_node *otherwise);

/* A constructor or a built-in function; with TREE_OTHER, the same one as `model`. */
struct tree_node *tree_apply(struct bridge_shader *shader, enum tree_op op, struct tree_node *model,
                             struct tree_type type, struct tree_node *const *operands,
                             uint32_t count);

#endif
