/* The IR's locals, as homes of private variables and of values that cross control flow.
 *
 * Unoptimised SPIR-V stores and reloads every intermediate result. Remembering what a variable
 * holds saves building most of those loads only for a later pass to remove them. */
#include "compiler/spirv/translator.h"

enum { REMEMBERED_ELEMENTS = 16 };

struct known_value {
    struct ir_inst *value;
    const struct ir_block *block; /* where it was stored or loaded */
};

/* Null for an element that is not remembered. */
static struct known_value *known_value_at(struct translator *t, const struct pointer *pointer,
                                          uint32_t length)
{
    if (pointer->at.dynamic || length > REMEMBERED_ELEMENTS)
        return NULL;
    struct known_value **known = &pointer->variable->known[pointer->leaf];
    if (!*known)
        *known = NEW_ARRAY(t->arena, struct known_value, length);
    return *known + pointer->at.constant;
}

/* It holds in its block and the ifs within. In a loop, a store further on may come round. */
static bool still_holds(const struct known_value *known, const struct ir_block *block)
{
    while (block != known->block && block->owner && block->owner->op == IR_IF)
        block = block->owner->block;
    return block == known->block;
}

void transfer_local(struct translator *t, const struct pointer *pointer, bool is_store,
                    struct ir_inst **part)
{
    struct variable *variable = pointer->variable;
    uint32_t local = variable->base + pointer->leaf, length = t->shader->locals.items[local].length;
    if (!pointer->at.dynamic && pointer->at.constant >= length) {
        if (!is_store)
            *part = ir_undefined(t->shader, pointer->type->bits);
        return;
    }
    struct known_value *known = known_value_at(t, pointer, length);
    if (is_store) {
        ir_store_local(t->b, local, position_value(t, pointer->at), *part);
        if (variable->written)
            variable->written[pointer->leaf] = true;
        if (pointer->at.dynamic)
            variable->known[pointer->leaf] = NULL;
    } else if (known && still_holds(known, t->b->block)) {
        *part = known->value;
        return;
    } else {
        *part = ir_load_local(t->b, local, position_value(t, pointer->at));
    }
    if (known)
        *known = (struct known_value){*part, t->b->block};
}

uint32_t add_locals(struct translator *t, const struct type *type)
{
    struct value model = undefined_value(t, type);
    uint32_t first = t->shader->locals.count;
    for (uint32_t i = 0; i < type->scalar_count; i++)
        ir_add_local(t->shader, model.parts[i]->bits, 1);
    return first;
}

void store_locals(struct translator *t, uint32_t first, struct value value)
{
    spirv_charge(t, value.type->scalar_count);
    for (uint32_t i = 0; i < value.type->scalar_count; i++)
        ir_store_local(t->b, first + i, NULL, value.parts[i]);
}

void load_locals(struct translator *t, uint32_t first, struct value value)
{
    for (uint32_t i = 0; i < value.type->scalar_count; i++)
        value.parts[i] = ir_load_local(t->b, first + i, NULL);
}
