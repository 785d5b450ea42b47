/* Infers which varying each channel of an attribute or a parameter carries. */
#include "driver/device/foreign/inference.h"

enum { USER_SLOTS = 4 * MAX_PARAMETERS };

static void add_varying(struct inference *inference, uint32_t declared, uint32_t placed)
{
    const struct varying varying = {(uint8_t)(declared / 4), declared % 4, (uint8_t)(placed / 4),
                                    placed % 4, false};
    PUSH(inference->arena, inference->shader->abi.varyings, varying);
}

static bool reads_point_coord(const struct inference *inference)
{
    return inference->is_radv && inference->shader->stage == STAGE_FRAGMENT && inference->source &&
           inference->source->system_values[IR_SYSTEM_POINT_COORD];
}

/* RADV drops the components that are not read, and packs the rest by their interpolation. */
static void pack_as_radv(struct inference *inference, const struct source_interface *fragment)
{
    bool reads_built_in = fragment->system_values[IR_SYSTEM_PRIMITIVE_ID];
    for (uint32_t slot = USER_SLOTS; slot < IR_SLOT_COUNT; slot++)
        reads_built_in |= fragment->inputs[slot] != INTERPOLATION_UNREAD;
    if (reads_built_in)
        give_up(
            inference, STATUS_UNSUPPORTED,
            "passing built-ins from the vertex shader to RADV's fragment code is not supported");

    uint32_t next = reads_point_coord(inference) ? 4 : 0;
    for (enum interpolation way = INTERPOLATION_UNREAD + 1; way < INTERPOLATION_COUNT;
         way++, next = round_up(next, 4))
        for (uint32_t slot = 0; slot < USER_SLOTS && next < USER_SLOTS; slot++)
            if (fragment->inputs[slot] == way)
                add_varying(inference, slot, next++);
}

/* Slot n is location n, unless the code has closed the gaps between the locations in use. */
static void keep_locations(struct inference *inference, const uint8_t channels[MAX_PARAMETERS])
{
    uint32_t slots = 0, locations = 0;
    for (uint32_t slot = 0; slot < MAX_PARAMETERS; slot++)
        slots |= (uint32_t)(channels[slot] != 0) << slot;
    for (uint32_t slot = 0; inference->fragment_source && slot < USER_SLOTS; slot++)
        locations |= (uint32_t)(inference->fragment_source->inputs[slot] != INTERPOLATION_UNREAD)
                     << slot / 4;
    if (slots != low_bits(count_bits(locations)))
        locations = slots;

    FOR_EACH_BIT (slot, slots) {
        FOR_EACH_BIT (channel, channels[slot])
            add_varying(inference, 4 * lowest_bit(locations) + channel, 4 * slot + channel);
        locations &= locations - 1;
    }
}

static bool is_per_vertex(const struct inference *inference, uint32_t attribute)
{
    FOR_EACH (varying, inference->shader->abi.varyings)
        if (inference->source && varying->slot == attribute && varying->location < MAX_PARAMETERS &&
            inference->source->inputs[IR_SLOT(varying->location, varying->component)] ==
                INTERPOLATION_PER_VERTEX)
            return true;
    return inference->code.per_vertex_attributes >> attribute & 1;
}

static void infer_attribute_controls(struct inference *inference)
{
    const struct code_survey *code = &inference->code;
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_PARAMETERS; i++)
        count = code->attribute_channels[i] ? i + 1 : count;
    suggest_field(inference, PS_IN_NUM_INTERP, count);

    for (uint32_t i = 0; i < count; i++) {
        const bool is_flat = !(code->interpolated_attributes >> i & 1);
        const bool is_special = i == 0 && reads_point_coord(inference);
        uint32_t control = field_with(
            0, INPUT_CNTL_OFFSET,
            is_special || (is_flat && is_per_vertex(inference, i)) ? i | INPUT_OFFSET_SPECIAL : i);
        control = field_with(control, INPUT_CNTL_FLAT_SHADE, is_flat);
        suggest_register(inference, REG_SPI_PS_INPUT_CNTL + i,
                         field_with(control, INPUT_CNTL_PT_SPRITE_TEX, is_special));
    }
}

void infer_varyings(struct inference *inference)
{
    const struct gcn_shader *shader = inference->shader;
    if (shader->stage == STAGE_COMPUTE)
        return;
    const bool is_fragment = shader->stage == STAGE_FRAGMENT;

    /* With no varyings to link by, the controls of a pair that was linked already stay as given. */
    const bool is_linked = is_fragment && inference->follows_foreign_vertex_shader &&
                           inference->draft->stated.spi_ps_input_cntl[0] == UINT32_MAX;
    if (!shader->abi.varyings.count && !is_linked) {
        if (inference->is_radv && inference->fragment_source)
            pack_as_radv(inference, inference->fragment_source);
        else
            keep_locations(inference, is_fragment ? inference->code.attribute_channels
                                                  : inference->code.parameter_channels);
    }
    if (is_fragment)
        infer_attribute_controls(inference);
}
