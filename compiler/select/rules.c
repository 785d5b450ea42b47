/* The table behind rules.h. */
#include "compiler/select/rules.h"

static const struct select_rules rules[GCN_GENERATION_COUNT] = {
    [GCN_GFX8] = {.sine_needs_fraction = true,
                  .lds_is_bounded_by_m0 = true,
                  .texel_buffers_count_bytes = true,
                  .dpp_crosses_rows = true,
                  .permutes_whole_wave = true},
    [GCN_GFX9] = {.max_global_offset = 4095,
                  .smem_adds_both_offsets = true,
                  .sdwa_takes_scalars = true,
                  .stores_1d_as_2d = true,
                  .dpp_crosses_rows = true,
                  .permutes_whole_wave = true},
    [GCN_GFX10_1] = {.max_global_offset = 2047,
                     .smem_adds_both_offsets = true,
                     .sdwa_takes_scalars = true,
                     .has_shader_array_cache = true,
                     .has_image_dim = true,
                     .position_needs_valid_mask = true,
                     .can_export_no_parameter = true},
    [GCN_GFX10_3] = {.max_global_offset = 2047,
                     .smem_adds_both_offsets = true,
                     .sdwa_takes_scalars = true,
                     .has_shader_array_cache = true,
                     .has_image_dim = true,
                     .can_export_no_parameter = true},
};

const struct select_rules *select_rules_of(const struct gcn_target *target)
{
    return &rules[target->generation];
}
