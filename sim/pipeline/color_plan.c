/* Works out what the colour unit needs to know of a target's format and its blend state. */
#include "sim/pipeline/color_builds.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/surface.h"

static bool fits(const struct color_build *build, const struct color_build *facts)
{
    return build->bytes == facts->bytes && build->decoding == facts->decoding &&
           (!build->widths[0] || (memcmp(build->widths, facts->widths, sizeof facts->widths) == 0 &&
                                  build->blue_first == facts->blue_first));
}

static uint8_t build_for(const struct color_build *facts)
{
#define DESCRIBE_BUILD(name, ...) {__VA_ARGS__},
    static const struct color_build builds[] = {EACH_COLOR_BUILD(DESCRIBE_BUILD)};
    const struct color_build *build = builds;
    while (build->bytes && !fits(build, facts))
        build++;
    return (uint8_t)(build - builds);
}

/* `written` has a bit for each component. */
static void plan_channels(struct color_plan *color, struct diag *diag,
                          const struct surface *surface, uint32_t written)
{
    const struct texel_codec codec = texel_codec_of(surface->format);
    if (!codec.layout.channels || surface->format.data >= DATA_FORMAT_8_24)
        diag_throw(diag, STATUS_UNSUPPORTED,
                   "a colour attachment of data format %d and number format %d is not supported",
                   surface->format.data, surface->format.number);
    struct color_build facts = {codec.channels[0].decoding, color->view.texel_bytes,
                                .blue_first = component_of_channel(surface, 0) == 2};
    if (color->logic_op != LOGIC_COPY || surface->format.number == NUMBER_FORMAT_USCALED ||
        surface->format.number == NUMBER_FORMAT_SSCALED)
        facts.bytes = 0;
    for (uint32_t i = 0; i < codec.layout.channels; i++) {
        const struct channel_codec *channel = &codec.channels[i];
        const uint32_t component = component_of_channel(surface, i);
        facts.widths[i] = channel->width;
        if (component != (facts.blue_first && i != 3 ? 2 - i : i))
            facts.widths[0] = 0;
        if (component == NO_COMPONENT)
            continue;
        if (surface->format.number == NUMBER_FORMAT_SRGB && (component == 3) != (i == 3))
            facts.bytes = 0;
        color->channels[component] = *channel;
        color->stored_components |= (uint8_t)(1u << component);
        if (written >> component & 1)
            color->written_bits[channel->dword] |= channel->mask << channel->shift;
    }
    color->build = build_for(&facts);
}

static struct factor_plan plan_factor(enum blend_factor factor, bool for_alpha)
{
    static const struct {
        uint8_t operand;
        bool of_alpha, is_inverse;
    } rules[] = {
#define AND_INVERSE(name, operand, of_alpha)               \
    [BLEND_##name] = {OPERAND_##operand, of_alpha, false}, \
    [BLEND_ONE_MINUS_##name] = {OPERAND_##operand, of_alpha, true}
        AND_INVERSE(SRC_COLOR, SOURCE, false),
        AND_INVERSE(SRC_ALPHA, SOURCE, true),
        AND_INVERSE(DST_COLOR, DESTINATION, false),
        AND_INVERSE(DST_ALPHA, DESTINATION, true),
        AND_INVERSE(CONSTANT_COLOR, CONSTANT, false),
        AND_INVERSE(CONSTANT_ALPHA, CONSTANT, true),
        AND_INVERSE(SRC1_COLOR, SECOND_SOURCE, false),
        AND_INVERSE(SRC1_ALPHA, SECOND_SOURCE, true),
#undef AND_INVERSE
        [BLEND_SRC_ALPHA_SATURATE] = {OPERAND_SATURATED, true, false},
    };
    if (factor == BLEND_ZERO)
        return (struct factor_plan){.operand = OPERAND_SOURCE, .of_alpha = true};
    if (factor == BLEND_ONE || (factor == BLEND_SRC_ALPHA_SATURATE && for_alpha))
        return (struct factor_plan){1, 0, 0, UINT32_MAX, OPERAND_SOURCE, .of_alpha = true};
    /* Only adding -0 leaves every float as it is. */
    const bool is_inverse = rules[factor].is_inverse;
    struct factor_plan plan = {
        is_inverse ? 1 : -0.0f,     UINT32_MAX,
        (uint32_t)is_inverse << 31, UINT32_MAX,
        rules[factor].operand,      .of_alpha = rules[factor].of_alpha || for_alpha};
    if (plan.operand <= OPERAND_DESTINATION)
        (plan.of_alpha ? plan.per_alpha : plan.per_color)[plan.operand] = is_inverse ? -1 : 1;
    return plan;
}

static void plan_blend(struct color_plan *color, const struct graphics_state *state)
{
    const struct blend_equation equations[] = {state->blend[color->target].color,
                                               state->blend[color->target].alpha};
    struct blend_plan *blend = &color->blend;
    for (uint32_t i = 0; i < 4; i++) {
        const struct blend_equation *equation = &equations[i / 2];
        const struct factor_plan factor =
            plan_factor(i % 2 ? equation->destination : equation->source, i / 2);
        blend->factors[i / 2][i % 2] = factor;
        blend->ops[i / 2] = equation->op;
        if (equation->op != BLEND_ADD || factor.operand > OPERAND_DESTINATION)
            blend->reach = READS_ANYTHING;
        else if (factor.operand != OPERAND_SOURCE || !factor.of_alpha)
            blend->reach = MAX(blend->reach, READS_BOTH_COLORS);
        blend->has_second_source |= factor.operand == OPERAND_SECOND_SOURCE;
    }
    blend->lowest = color->format.number == NUMBER_FORMAT_SNORM ? -1 : 0;
    for (uint32_t i = 0; i < 4; i++) {
        const float constant = state->blend_constant[i];
        blend->constant[i] = color->format.number == NUMBER_FORMAT_FLOAT
                                 ? constant
                                 : CLAMP(constant, blend->lowest, 1);
    }
    FOR_EACH_BIT (i, color->stored_components)
        blend->scales[i] = 1 / color->channels[i].divisor;
}

void plan_color(struct draw_plan *plan, struct diag *diag, uint32_t target, uint32_t slot)
{
    const struct graphics_state *state = plan->draw.state;
    const struct shader_registers *registers = &plan->draw.fragment.shader->info.registers;
    const struct surface *surface = &plan->draw.framebuffer->colors[target];
    const uint32_t written =
        state->blend[target].write_mask & nibble_at(registers->cb_shader_mask, target);
    if (!surface->address || !written || !nibble_at(registers->spi_shader_col_format, slot))
        return;
    if (surface->format.data == DATA_FORMAT_5_9_9_9)
        diag_throw(diag, STATUS_UNSUPPORTED,
                   "drawing to a shared-exponent format is not supported");

    struct color_plan *color = &plan->pixel.colors[plan->pixel.color_count++];
    *color = (struct color_plan){
        .view = view_surface(plan->gpu->config.memory, diag, surface,
                             framebuffer_size(plan->draw.framebuffer)),
        .format = surface->format,
        .target = target,
        .slot = slot,
        .logic_op = LOGIC_COPY,
    };
    const enum number_format number = surface->format.number;
    if (!format_is_integer(surface->format)) {
        color->blends = state->blend[target].enable && !state->logic.enable;
        color->alpha_is_one = state->multisample.alpha_to_one && target == 0;
    }
    if (state->logic.enable && number != NUMBER_FORMAT_FLOAT && number != NUMBER_FORMAT_SRGB)
        color->logic_op = (uint8_t)state->logic.op;
    plan_channels(color, diag, surface, written);
    if (color->blends)
        plan_blend(color, state);
    color->takes_halves =
        nibble_at(registers->spi_shader_col_format, slot) == EXPORT_FORMAT_FP16_ABGR &&
        !color->alpha_is_one && !color->blend.has_second_source;
}
