#include "sim/memory/sampler/sampling.h"

#include "base/bits.h"
#include "sim/memory/block_cache.h"

static int32_t to_fixed(float value)
{
    return (int32_t)(CLAMP(value, -64, 64) * FIXED_ONE);
}

static struct level_rule level_rule_of(const struct texture *texture, bool gathers)
{
    const struct image_descriptor *image = &texture->image;
    const struct sampler_descriptor *sampler = &texture->sampler;
    const int32_t base = (int32_t)image->base_level * FIXED_ONE;
    /* To the nearest level; halfway goes to the sharper one. */
    const bool rounds =
        sampler->mip_filter != MIP_FILTER_LINEAR || gathers || format_is_integer(image->format);
    return (struct level_rule){
        .bias = to_fixed(sampler->lod_bias),
        .min_lod = to_fixed(sampler->min_lod),
        .max_lod = to_fixed(sampler->max_lod),
        .follows_lod = sampler->mip_filter == MIP_FILTER_NONE ? 0 : -1,
        .base = base,
        .first = MAX(base, to_fixed(image->min_lod)),
        .last = (int32_t)image->last_level * FIXED_ONE,
        .rounding = rounds ? FIXED_ONE / 2 - 1 : 0,
        .kept = rounds ? -FIXED_ONE : -1,
        .starts_at_base = sampler->lod_bias <= 0 && sampler->min_lod <= 0 && image->min_lod <= 0,
    };
}

static void plan_results(struct sampling *sampling)
{
    const struct texture *texture = sampling->texture;
    const struct texture_request *request = sampling->request;
    for (uint32_t i = 0; i < 4; i++) {
        if (!request->results[i])
            continue;
        const uint32_t bit =
            texture->channel_bits[request->gathers ? request->gathered_component : i];
        if (bit & ~sampling->channels)
            sampling->aims[lowest_bit(bit)] = request->results[i];
        else
            sampling->has_other_results = true;
        sampling->channels |= bit;
    }
    sampling->is_normalised = true;
    FOR_EACH_BIT (channel, sampling->channels) {
        const struct channel_codec *codec = &texture->codec.channels[channel];
        sampling->is_normalised &= codec->number == NUMBER_FORMAT_UNORM ||
                                   codec->number == NUMBER_FORMAT_SNORM ||
                                   codec->number == NUMBER_FORMAT_SRGB;
    }
}

static void plan_detail(struct sampling *sampling)
{
    const struct texture *texture = sampling->texture;
    const struct texture_request *request = sampling->request;
    const struct sampler_descriptor *sampler = &texture->sampler;
    const bool may_choose = !request->gathers && !format_is_integer(texture->image.format);
    sampling->is_linear =
        may_choose ? sampler->mag_filter == TEXEL_FILTER_LINEAR : request->gathers;
    sampling->filters_differ = may_choose && sampler->min_filter != sampler->mag_filter;
    sampling->is_anisotropic = sampler->anisotropy_log2 && !request->gathers &&
                               !request->unnormalized &&
                               (request->lod_from_quads || request->gradients[0][0]);
    sampling->needs_detail =
        !sampling->unnormalized &&
        (texture->image.last_level > texture->image.base_level || sampling->log ||
         sampling->filters_differ || sampling->is_anisotropic);
    sampling->rule = level_rule_of(texture, request->gathers);
}

void sampling_prepare(struct sampling *sampling, const struct memory_port *port,
                      const struct texture *texture, const struct texture_request *request)
{
    static const lane_values zeros;
    const struct image_descriptor *image = &texture->image;
    const struct sampler_descriptor *sampler = &texture->sampler;
    const bool is_cube = image->type == IMAGE_TYPE_CUBE;
    *sampling = (struct sampling){
        .texture = texture,
        .request = request,
        .log = port->log,
        .tells_lod = port->log,
        .blocks = port->blocks,
        .block_mask = CACHED_BLOCKS - 1,
        .unnormalized = request->unnormalized || sampler->unnormalized,
        .seamless = is_cube && image->width == image->height && !sampler->no_cube_wrap,
        .has_slices = image->type != IMAGE_TYPE_3D &&
                      (request->coordinates[2] || image->base_layer || is_cube),
        .blends_texels = !request->reference && sampler->reduction == REDUCTION_BLEND,
    };
    for (uint32_t axis = 0; axis < 3; axis++) {
        sampling->coordinates[axis] =
            request->coordinates[axis] ? request->coordinates[axis] : zeros;
        sampling->has_border |= axis < texture->dimensions &&
                                sampler->wrap[axis] >= WRAP_HALF_BORDER && !sampling->seamless;
    }
    plan_results(sampling);
    plan_detail(sampling);
    sampling->is_plain = texture->has_interior && texture->dimensions == 2 && !port->log &&
                         !sampling->has_slices && !request->offsets && !sampling->unnormalized;
    sampling->ignores_denormals = sampling->is_plain && sampling->is_normalised &&
                                  !sampling->has_border && !request->reference && !request->bias &&
                                  !sampling->is_anisotropic;
}
