/* Plans how a kernel is interpreted: which row holds each node's lanes, and what needs no row. Rows
 * are used again as soon as they are free, so that they stay in the host's cache. */
#include "sim/wave/kernel/kernel.h"

static bool is_uniform(const struct node *node)
{
    return node->kind == NODE_CONSTANT || node->kind == NODE_SCALAR;
}

/* Whether anything from `from` on still reads what a register held before that. */
static bool is_read_from(const struct kernel *kernel, const uint16_t *last_uses, uint32_t offset,
                         uint32_t from)
{
    for (uint32_t i = 0; i < from; i++)
        if (kernel->nodes[i].kind == NODE_ROW && kernel->nodes[i].value == offset &&
            last_uses[i] >= from)
            return true;
    return false;
}

/* Whether the register that a node reads or goes to is written while the node is needed. */
static bool is_overwritten(const struct kernel *kernel, uint32_t offset, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        if (kernel->nodes[i].kind == NODE_PER_LANE ||
            (kernel->nodes[i].kind == NODE_STORE && kernel->nodes[i].value == offset))
            return true;
    return false;
}

static void find_uses(struct kernel *kernel, uint16_t *last_uses)
{
    for (uint32_t i = 0; i < kernel->count; i++) {
        struct node *node = &kernel->nodes[i];
        const uint32_t inputs = node_input_count(node->kind);
        last_uses[i] = (uint16_t)i;
        node->plan = (struct row_plan){.has_uniform_second =
                                           inputs == 2 && is_uniform(&kernel->nodes[node->in[1]])};
        for (uint32_t j = 0; j < inputs; j++) {
            last_uses[node->in[j]] = (uint16_t)i;
            kernel->nodes[node->in[j]].plan.has_row |= j != 1 || !node->plan.has_uniform_second;
        }
    }
}

bool plan_rows(struct kernel *kernel)
{
    uint16_t last_uses[BLOCK_NODES], busy_until[BLOCK_NODES], rows = 0;
    find_uses(kernel, last_uses);
    for (uint32_t i = 0; i < kernel->count; i++) {
        struct node *node = &kernel->nodes[i];
        struct row_plan *plan = &node->plan;
        if (node->kind == NODE_ROW)
            plan->has_row = is_overwritten(kernel, node->value, i, last_uses[i]);
        else if (!is_uniform(node))
            plan->has_row = last_uses[i] > i;
        if (!plan->has_row)
            continue;
        plan->is_stored_next = node->kind != NODE_ROW && node[1].kind == NODE_STORE &&
                               node[1].in[0] == i &&
                               !is_read_from(kernel, last_uses, node[1].value, i) &&
                               !is_overwritten(kernel, node[1].value, i + 2, last_uses[i]);
        while (plan->row < rows && busy_until[plan->row] >= i)
            plan->row++;
        rows = (uint16_t)MAX(rows, plan->row + 1);
        busy_until[plan->row] = last_uses[i];
    }
    return rows <= KERNEL_ROWS;
}
