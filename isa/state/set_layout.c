#include "isa/state/set_layout.h"

#include <stdlib.h>

#include "base/bits.h"

/* A sampled image leaves room for an FMASK descriptor after its own. */
const struct binding_traits binding_traits[BINDING_KIND_COUNT] = {
    [BINDING_UNIFORM_BUFFER] = {"uniform", DESCRIPTOR_BUFFER, 16, 16, .is_storage = false},
    [BINDING_STORAGE_BUFFER] = {"storage", DESCRIPTOR_BUFFER, 16, 16, .is_storage = true},
    [BINDING_UNIFORM_TEXEL_BUFFER] = {"uniform_texel_buffer", DESCRIPTOR_TEXEL_BUFFER, 16, 16,
                                      .is_storage = false},
    [BINDING_STORAGE_TEXEL_BUFFER] = {"storage_texel_buffer", DESCRIPTOR_TEXEL_BUFFER, 16, 16,
                                      .is_storage = true},
    [BINDING_SAMPLED_IMAGE] = {"sampled_image", DESCRIPTOR_IMAGE, 64, 32, .is_storage = false},
    [BINDING_STORAGE_IMAGE] = {"storage_image", DESCRIPTOR_IMAGE, 32, 32, .is_storage = true},
    [BINDING_COMBINED_IMAGE_SAMPLER] = {"combined_image_sampler", DESCRIPTOR_IMAGE, 96, 32,
                                        .has_sampler = true, .sampler_offset = 80},
    [BINDING_INPUT_ATTACHMENT] = {"input_attachment", DESCRIPTOR_IMAGE, 64, 32,
                                  .is_storage = false},
    [BINDING_SAMPLER] = {"sampler", DESCRIPTOR_SAMPLER, 16, 16, .has_sampler = true},
};

static int compare_bindings(const void *left, const void *right)
{
    const struct set_binding *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

bool set_layout_of(struct set_layout *layout, struct set_binding *bindings, uint32_t count)
{
    *layout = (struct set_layout){.bindings = bindings, .binding_count = count};
    if (count)
        qsort(bindings, count, sizeof *bindings, compare_bindings);
    for (uint32_t i = 0; i < count; i++) {
        struct set_binding *binding = &bindings[i];
        const struct binding_traits *traits = &binding_traits[binding->kind];
        binding->offset = round_up(layout->bytes, traits->alignment);
        binding->first_descriptor = layout->descriptor_count;
        const uint64_t end = binding->offset + (uint64_t)binding->count * traits->stride;
        if (end > MAX_SET_BYTES)
            return false;
        layout->bytes = (uint32_t)end;
        layout->descriptor_count += binding->count;
        layout->dynamic_count += binding->is_dynamic ? binding->count : 0;
    }
    return true;
}

const struct set_binding *set_layout_binding(const struct set_layout *layout, uint32_t number)
{
    if (!layout->binding_count)
        return NULL;
    return bsearch(&(struct set_binding){.number = number}, layout->bindings, layout->binding_count,
                   sizeof *layout->bindings, compare_bindings);
}

static bool holds(const struct set_binding *binding, enum descriptor_kind kind)
{
    const struct binding_traits *traits = &binding_traits[binding->kind];
    return binding->count &&
           (kind == DESCRIPTOR_SAMPLER ? traits->has_sampler : traits->main == kind);
}

const struct set_binding *pipeline_layout_place(const struct pipeline_layout *layout,
                                                struct diag *diag, enum shader_stage stage,
                                                struct descriptor_slot *slot)
{
    static const char *const names[] = {
        [DESCRIPTOR_BUFFER] = "a buffer",
        [DESCRIPTOR_TEXEL_BUFFER] = "a texel buffer",
        [DESCRIPTOR_IMAGE] = "an image",
        [DESCRIPTOR_SAMPLER] = "a sampler",
    };
    const struct set_layout *set = slot->set < MAX_DESCRIPTOR_SETS ? layout->sets[slot->set] : NULL;
    const struct set_binding *binding = set ? set_layout_binding(set, slot->binding) : NULL;
    if (!binding || !holds(binding, slot->kind))
        diag_throw(
            diag, STATUS_BAD_INPUT,
            "the %s shader needs %s at DESCRIPTOR_SET %u BINDING %u, where the pipeline has %s",
            shader_stage_names[stage], names[slot->kind], slot->set, slot->binding,
            binding && binding->count ? binding_traits[binding->kind].name : "none");
    const struct binding_traits *traits = &binding_traits[binding->kind];
    slot->offset =
        binding->offset + (slot->kind == DESCRIPTOR_SAMPLER ? traits->sampler_offset : 0);
    slot->stride = traits->stride;
    return binding;
}
