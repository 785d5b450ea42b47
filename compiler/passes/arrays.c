/* Local arrays with run-time indices. A constant one becomes a table beside the code, a small one
 * stays in registers behind selects, and the rest go to scratch memory as dwords. */
#include "base/bits.h"
#include "base/map.h"
#include "compiler/passes/passes.h"

enum {
    MAX_SELECTED_LENGTH = 64,
    MAX_SELECTED_CHOICES = 16,
    MIN_TABLE_CHOICES = 5, /* fewer constants are cheaper to select than to load */
};

/* An index of the form variable * stride + first. */
struct index_form {
    struct ir_inst *variable;
    int64_t stride, first;
};

static bool has_constant_operand(const struct ir_inst *value, enum ir_op op, uint64_t below)
{
    return value->op == op && ir_is_constant(value->args[1]) && value->args[1]->value < below;
}

static struct index_form form_of(struct ir_inst *index)
{
    struct index_form form = {index, 1, 0};
    if (has_constant_operand(index, IR_IADD, MAX_SELECTED_LENGTH)) {
        form.first = (int64_t)index->args[1]->value;
        form.variable = index = index->args[0];
    }
    if (has_constant_operand(index, IR_IMUL, MAX_SELECTED_LENGTH) && index->args[1]->value)
        return (struct index_form){index->args[0], (int64_t)index->args[1]->value, form.first};
    if (has_constant_operand(index, IR_ISHL, 16))
        return (struct index_form){index->args[0], INT64_C(1) << index->args[1]->value, form.first};
    return form;
}

struct array_use {
    uint32_t most_choices; /* elements that one access may reach */
    bool varies;           /* some element is given more than one value, or an unknown one */
    ir_inst_list stores;
};

struct survey {
    struct ir_shader *shader;
    struct array_use *uses;
};

static void note_access(struct ir_inst *inst, void *context)
{
    const struct survey *survey = context;
    if (inst->op != IR_LOAD_LOCAL && inst->op != IR_STORE_LOCAL)
        return;
    struct array_use *use = &survey->uses[inst->index];
    const uint32_t length = survey->shader->locals.items[inst->index].length;
    if (!ir_is_constant(inst->args[0]))
        use->most_choices =
            MAX(use->most_choices, divide_up(length, (uint32_t)form_of(inst->args[0]).stride));
    if (inst->op == IR_STORE_LOCAL) {
        use->varies |= !ir_is_constant(inst->args[0]) || !ir_is_constant(inst->args[1]);
        PUSH(survey->shader->scratch, use->stores, inst);
    }
}

static struct array_use *survey_arrays(struct ir_shader *shader)
{
    struct survey survey = {shader,
                            NEW_ARRAY(shader->scratch, struct array_use, shader->locals.count)};
    if (shader->locals.count)
        ir_visit(&shader->body, note_access, &survey);
    return survey.uses;
}

/* Where the stores stand does not matter: a load that comes before them may give anything. */
static const uint32_t *contents_of(struct arena *arena, const struct array_use *use,
                                   uint32_t length)
{
    uint32_t *table = NEW_ARRAY(arena, uint32_t, length);
    FOR_EACH (store, use->stores)
        if ((*store)->args[0]->value < length)
            table[(*store)->args[0]->value] = (uint32_t)(*store)->args[1]->value;
    FOR_EACH (store, use->stores)
        if ((*store)->args[0]->value < length &&
            table[(*store)->args[0]->value] != (*store)->args[1]->value)
            return NULL;
    return table;
}

/* The context gives, for each local, the first table with the same contents. */
static struct ir_inst *use_table(struct ir_builder *b, struct ir_inst *inst, void *context)
{
    const struct ir_local *const *tables = context;
    if ((inst->op != IR_LOAD_LOCAL && inst->op != IR_STORE_LOCAL) || !tables[inst->index])
        return NULL;
    inst->index = (uint32_t)(tables[inst->index] - b->shader->locals.items);
    inst->flags |= IR_READ_ONLY;
    if (inst->op == IR_STORE_LOCAL)
        ir_remove(inst);
    return inst;
}

bool ir_find_tables(struct ir_shader *shader)
{
    const struct array_use *uses = survey_arrays(shader);
    struct ir_local **tables = NEW_ARRAY(shader->scratch, struct ir_local *, shader->locals.count);
    struct map known = {.arena = shader->scratch};
    for (uint32_t i = 0; i < shader->locals.count; i++) {
        struct ir_local *local = &shader->locals.items[i];
        if (local->table || local->bits != 32 || uses[i].varies || !uses[i].stores.count ||
            uses[i].most_choices < MIN_TABLE_CHOICES)
            continue;
        local->table = contents_of(shader->arena, &uses[i], local->length);
        if (!local->table)
            continue;
        void **first = map_slot(&known, local->table, local->length * sizeof *local->table);
        tables[i] = *first = *first ? *first : local;
    }
    return known.count && ir_rewrite(shader, use_table, tables);
}

static struct ir_inst *access_by_selects(struct ir_builder *b, struct ir_inst *inst, void *context)
{
    const struct array_use *uses = context;
    if ((inst->op != IR_LOAD_LOCAL && inst->op != IR_STORE_LOCAL) || ir_is_constant(inst->args[0]))
        return NULL;
    const struct ir_local local = b->shader->locals.items[inst->index];
    if (local.table || local.length > MAX_SELECTED_LENGTH ||
        uses[inst->index].most_choices > MAX_SELECTED_CHOICES)
        return NULL;

    const struct index_form form = form_of(inst->args[0]);
    struct ir_inst *result = NULL;
    for (int64_t i = form.first % form.stride; i < local.length; i += form.stride) {
        struct ir_inst *element = ir_u32(b, (uint32_t)i);
        struct ir_inst *old = ir_load_local(b, inst->index, element);
        struct ir_inst *chosen =
            ir_op_int(b, IR_IEQ, form.variable, (uint64_t)((i - form.first) / form.stride));
        if (inst->op == IR_STORE_LOCAL)
            ir_store_local(b, inst->index, element,
                           ir_op3(b, IR_SELECT, chosen, inst->args[1], old));
        else
            result = result ? ir_op3(b, IR_SELECT, chosen, old, result) : old;
    }
    if (inst->op == IR_LOAD_LOCAL)
        return result ? result : ir_undefined(b->shader, local.bits);
    ir_remove(inst);
    return inst;
}

bool ir_select_from_arrays(struct ir_shader *shader)
{
    return shader->locals.count && ir_rewrite(shader, access_by_selects, survey_arrays(shader));
}

static struct ir_inst *load_dwords(struct ir_builder *b, const struct ir_inst *load,
                                   struct ir_inst *element)
{
    struct ir_inst *low = ir_load_local(b, load->index, element);
    if (load->bits == 64)
        return ir_op2(b, IR_PACK, low,
                      ir_load_local(b, load->index, ir_op_int(b, IR_IADD, element, 1)));
    return load->bits == 1 ? ir_op_int(b, IR_INE, low, 0) : ir_convert(b, IR_U2U, load->bits, low);
}

static struct ir_inst *access_dwords(struct ir_builder *b, struct ir_inst *inst, void *context)
{
    (void)context;
    if (inst->op != IR_LOAD_LOCAL && inst->op != IR_STORE_LOCAL)
        return NULL;
    struct ir_inst *value = inst->op == IR_LOAD_LOCAL ? inst : inst->args[1];
    if (value->bits == 32)
        return NULL;
    struct ir_inst *element =
        value->bits == 64 ? ir_op_int(b, IR_ISHL, inst->args[0], 1) : inst->args[0];
    if (inst->op == IR_LOAD_LOCAL)
        return load_dwords(b, inst, element);

    ir_store_local(b, inst->index, element,
                   value->bits == 1 ? ir_op3(b, IR_SELECT, value, ir_u32(b, 1), ir_u32(b, 0))
                                    : ir_convert(b, IR_U2U, 32, value));
    if (value->bits == 64)
        ir_store_local(b, inst->index, ir_op_int(b, IR_IADD, element, 1),
                       ir_op1(b, IR_HIGH_HALF, value));
    ir_remove(inst);
    return inst;
}

bool ir_widen_arrays(struct ir_shader *shader)
{
    bool any = false;
    FOR_EACH (local, shader->locals) {
        any |= local->bits != 32;
        local->length *= local->bits == 64 ? 2 : 1;
        local->bits = 32;
    }
    return any && ir_rewrite(shader, access_dwords, NULL);
}
