#include "debugger/explain/blend_text.h"

#include "base/bits.h"

static const char *const factor_names[] = {
    [BLEND_ZERO] = "0",
    [BLEND_ONE] = "1",
    [BLEND_SRC_COLOR] = "src",
    [BLEND_ONE_MINUS_SRC_COLOR] = "(1 - src)",
    [BLEND_DST_COLOR] = "dst",
    [BLEND_ONE_MINUS_DST_COLOR] = "(1 - dst)",
    [BLEND_SRC_ALPHA] = "src.a",
    [BLEND_ONE_MINUS_SRC_ALPHA] = "(1 - src.a)",
    [BLEND_DST_ALPHA] = "dst.a",
    [BLEND_ONE_MINUS_DST_ALPHA] = "(1 - dst.a)",
    [BLEND_CONSTANT_COLOR] = "constant",
    [BLEND_ONE_MINUS_CONSTANT_COLOR] = "(1 - constant)",
    [BLEND_CONSTANT_ALPHA] = "constant.a",
    [BLEND_ONE_MINUS_CONSTANT_ALPHA] = "(1 - constant.a)",
    [BLEND_SRC_ALPHA_SATURATE] = "src_alpha_saturate",
    [BLEND_SRC1_COLOR] = "src1",
    [BLEND_ONE_MINUS_SRC1_COLOR] = "(1 - src1)",
    [BLEND_SRC1_ALPHA] = "src1.a",
    [BLEND_ONE_MINUS_SRC1_ALPHA] = "(1 - src1.a)",
};

static const char *equation_text(struct arena *arena, const struct blend_equation *equation)
{
    const char *source = factor_names[equation->source],
               *destination = factor_names[equation->destination];
    switch (equation->op) {
    case BLEND_ADD: return arena_printf(arena, "src * %s + dst * %s", source, destination);
    case BLEND_SUBTRACT: return arena_printf(arena, "src * %s - dst * %s", source, destination);
    case BLEND_REVERSE_SUBTRACT:
        return arena_printf(arena, "dst * %s - src * %s", destination, source);
    case BLEND_MIN: return "min(src, dst)";
    case BLEND_MAX: break;
    }
    return "max(src, dst)";
}

const char *blend_text(struct arena *arena, const struct draw *draw, uint32_t target)
{
    const struct blend_state *blend = &draw->state->blend[target];
    const struct pixel_format *format = &draw->targets->colors[target]->format;
    struct text text = {.arena = arena};
    if (draw->state->logic.enable) {
        text_append(&text, "replaced by a logic operation");
    } else if (blend->enable && !format_is_integer(format->texel)) {
        const char *color = equation_text(arena, &blend->color),
                   *alpha = equation_text(arena, &blend->alpha);
        text_append(&text, color);
        if (strcmp(color, alpha) != 0)
            text_printf(&text, "; for alpha, %s", alpha);
    }
    const uint64_t masked = ~(uint64_t)blend->write_mask & low_bits(format->channels);
    if (masked)
        text_printf(&text, "%sthe write mask leaves out ", text.length ? "; " : "");
    FOR_EACH_BIT (channel, masked)
        text_printf(&text, "%c", "RGBA"[channel]);
    return text.length ? text_string(&text) : NULL;
}
