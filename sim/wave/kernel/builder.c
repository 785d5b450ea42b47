/* Appends nodes to kernels, and prunes them. */
#include "sim/wave/kernel/builder.h"

#include <assert.h>
#include <math.h>

static const uint8_t input_counts[NODE_KIND_COUNT] = {
    [NODE_STORE] = 1,
    [NODE_STORE_MASK] = 1,
#define PRIMITIVE(name, operands, function) [NODE_##name] = (operands),
#include "sim/wave/kernel/primitives.def"
};

uint32_t node_input_count(enum node_kind kind)
{
    return input_counts[kind];
}

static struct lanes append(struct kernel *kernel, struct node node)
{
    assert(kernel->count < kernel->capacity);
    kernel->nodes[kernel->count] = node;
    return (struct lanes){kernel, kernel->count++};
}

struct lanes kernel_read(struct kernel *kernel, enum node_kind kind, uint32_t value)
{
    const uint32_t size = sgpr_bytes(kernel, kind == NODE_PARAMETER ? NODE_SCALAR : kind);
    const uint32_t offset = kind == NODE_PARAMETER ? sgpr_offset(GCN_M0) : value;
    for (uint32_t i = kernel->count; i-- > 0;) {
        const struct node *node = &kernel->nodes[i];
        if (node->kind == NODE_PER_LANE)
            break;
        if (node->value == value && node->kind == kind)
            return (struct lanes){kernel, i};
        if (node->value == value && ((node->kind == NODE_STORE && kind == NODE_ROW) ||
                                     (node->kind == NODE_STORE_MASK && kind == NODE_MASK)))
            return (struct lanes){kernel, node->in[0]};
        /* Translated code works on a few lanes at a time, so it has no whole mask to read. */
        if (node->kind == NODE_STORE_MASK &&
            offsets_overlap(node->value, sgpr_bytes(kernel, NODE_STORE_MASK), offset, size))
            kernel->is_interpreted = true;
    }
    return append(kernel, (struct node){.kind = (uint16_t)kind, .value = value});
}

static uint16_t node_of(struct kernel *kernel, struct lanes value)
{
    if (!value.kernel)
        value = kernel_read(kernel, NODE_CONSTANT, value.node_or_bits);
    return (uint16_t)value.node_or_bits;
}

void kernel_write(struct kernel *kernel, enum node_kind kind, uint32_t offset, struct lanes value)
{
    append(kernel,
           (struct node){.kind = (uint16_t)kind, .in = {node_of(kernel, value)}, .value = offset});
}

bool is_constant(struct lanes value, uint32_t *bits)
{
    const struct node *node = value.kernel ? &value.kernel->nodes[value.node_or_bits] : NULL;
    *bits = node ? node->value : value.node_or_bits;
    return !node || node->kind == NODE_CONSTANT;
}

/* Float operands can change places unless both may be NaN. */
static bool can_move_second(const struct node *first, enum node_kind kind)
{
    const bool is_number = first->kind == NODE_CONSTANT && !isnan(float_from_bits(first->value));
    switch (kind) {
    case NODE_add_f32:
    case NODE_mul_f32:
    case NODE_fma_f32: return is_number;
    case NODE_bit_and:
    case NODE_bit_or:
    case NODE_bit_xor:
    case NODE_add:
    case NODE_mul: return first->kind == NODE_CONSTANT || first->kind == NODE_SCALAR;
    default: return false;
    }
}

struct lanes apply_primitive(enum node_kind kind, const struct lanes *inputs)
{
    const uint32_t count = input_counts[kind];
    struct kernel *kernel = NULL;
    for (uint32_t i = 0; i < count && !kernel; i++)
        kernel = inputs[i].kernel;
    assert(kernel);

    struct node node = {.kind = (uint16_t)kind};
    uint32_t newest_input = 0;
    for (uint32_t i = 0; i < count; i++) {
        node.in[i] = node_of(kernel, inputs[i]);
        newest_input = MAX(newest_input, node.in[i]);
    }
    /* The host can take a second operand straight from memory, which is where constants are. */
    if (can_move_second(&kernel->nodes[node.in[0]], kind))
        node = (struct node){.kind = node.kind, .in = {node.in[1], node.in[0], node.in[2]}};
    for (uint32_t i = newest_input + 1; i < kernel->count; i++) {
        if (memcmp(&kernel->nodes[i], &node, offsetof(struct node, plan)) == 0)
            return (struct lanes){kernel, i};
    }
    return append(kernel, node);
}

static bool has_lasting_effect(const struct kernel *kernel, uint32_t index)
{
    const struct node *node = &kernel->nodes[index];
    if (node->kind != NODE_STORE && node->kind != NODE_STORE_MASK)
        return node->kind == NODE_PER_LANE;
    for (const struct node *later = node + 1; later < kernel->nodes + kernel->count; later++) {
        if (later->kind == node->kind && later->value == node->value)
            return false;
    }
    return true;
}

void prune_kernel(struct kernel *kernel)
{
    bool needed[BLOCK_NODES];
    memset(needed, 0, kernel->count * sizeof *needed);
    for (uint32_t i = kernel->count; i-- > 0;) {
        needed[i] |= has_lasting_effect(kernel, i);
        for (uint32_t j = 0; needed[i] && j < input_counts[kernel->nodes[i].kind]; j++)
            needed[kernel->nodes[i].in[j]] = true;
    }

    uint16_t moved_to[BLOCK_NODES];
    uint16_t kept = 0;
    for (uint32_t i = 0; i < kernel->count; i++) {
        struct node node = kernel->nodes[i];
        if (!needed[i])
            continue;
        for (uint32_t j = 0; j < input_counts[node.kind]; j++)
            node.in[j] = moved_to[node.in[j]];
        moved_to[i] = kept;
        kernel->nodes[kept++] = node;
    }
    kernel->count = kept;
}
