/* Chooses the handler of each memory instruction, and holds their scalar helpers. */
#include "base/array.h"
#include "sim/memory/handlers.h"

/* Memory here is always coherent, so there is no cache to flush or fill. */
static void do_nothing(struct wave *wave, const struct gcn_inst *inst)
{
    (void)wave;
    (void)inst;
}

/* Without a clock, time passes at the rate at which GCN issues a wave's instructions. */
static void read_clock(struct wave *wave, const struct gcn_inst *inst)
{
    if (inst->dst[0].index != GCN_NULL)
        wave_set_sgpr_pair(wave, inst->dst[0].index, 4 * wave->state.instructions);
}

bool is_bare_sample(const struct gcn_inst *inst)
{
    const struct gcn_memory *fields = &inst->memory;
    return gcn_op_is(inst->op, GCN_SAMPLE) && inst->op != OP_image_get_lod &&
           !gcn_op_is(inst->op, GCN_IMAGE_G16) && !fields->a16 && !fields->d16 && !fields->tfe &&
           !fields->lwe;
}

wave_handler *memory_handler(const struct gcn_inst *inst, enum simd_path path)
{
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    const struct memory_operation *operation = &memory_operations[inst->op];
    if (inst->op == OP_s_memtime || inst->op == OP_s_memrealtime)
        return read_clock;
    if (info->format == GCN_FORMAT_MIMG && is_bare_sample(inst))
        return SIMD_SELECT(path, sample_image);
    if (info->format == GCN_FORMAT_MIMG)
        return inst->op == OP_image_msaa_load ? NULL : SIMD_SELECT(path, image_access);
    if (operation->channels)
        return inst->memory.lds ? NULL : SIMD_SELECT(path, typed_access);
    if (!operation->bytes) {
        bool moves_data = info->dst[0] || gcn_op_is(inst->op, GCN_LOAD | GCN_STORE | GCN_ATOMIC);
        return moves_data ? NULL : do_nothing;
    }
    if (info->format == GCN_FORMAT_SMEM)
        return gcn_op_is(inst->op, GCN_LOAD) ? scalar_load : scalar_update;
    return inst->memory.lds && operation->bytes > 4 ? NULL : SIMD_SELECT(path, untyped_access);
}

const struct cached_buffer *buffer_of(const struct wave *wave, const struct gcn_inst *inst)
{
    const uint32_t *words = &wave->state.sgpr[inst->src[GCN_SRC_RESOURCE].index];
    const uint32_t hash = (words[0] ^ words[3]) * 0x9e3779b1;
    struct cached_buffer *cached = &wave->memory_unit->buffers[(hash >> 24) % CACHED_BUFFERS];
    if (cached->target != wave->target || memcmp(cached->words, words, sizeof cached->words) != 0) {
        cached->target = wave->target;
        memcpy(cached->words, words, sizeof cached->words);
        cached->buffer = buffer_descriptor_unpack(wave->target, words);
        cached->codec = texel_codec_of(cached->buffer.format);
    }
    return cached;
}

const struct cached_texture *cached_texture_of(struct wave *wave, const struct gcn_inst *inst)
{
    const struct descriptor_parts parts = descriptor_parts_of(wave, inst);

    /* Each image has two entries to choose from, so that no two of a shader's take turns in one. */
    const uint32_t hash =
        (parts.words[0][0] ^ parts.words[0][3] ^ parts.words[2][0] << 8 ^ parts.words[2][2]) *
        0x9e3779b1;
    struct cached_texture *pair =
        &wave->memory_unit->textures[hash / (UINT32_MAX / CACHED_TEXTURES + 1) & ~1u];
    for (uint32_t i = 0; i < 2; i++)
        if (texture_is_of(&pair[i], wave->target, parts))
            return &pair[i];

    wave->memory_unit->textures_prepared++;
    pair[1] = pair[0];
    uint32_t *words = pair->words;
    for (size_t i = 0; i < DESCRIPTOR_PARTS; i++)
        memcpy(words + i * PART_WORDS, parts.words[i], PART_BYTES);
    const struct image_descriptor image = image_descriptor_unpack(wave->target, words);
    const struct sampler_descriptor sampler =
        sampler_descriptor_unpack(wave->target, words + IMAGE_DESCRIPTOR_WORDS);
    texture_prepare(&pair->texture, &image, &sampler);
    pair->target = wave->target;
    return pair;
}

struct image_address image_address_of(const struct gcn_target *target, const struct gcn_inst *inst,
                                      const struct texture *texture)
{
    static const struct image_address by_type[] = {
        [GCN_DIM_1D] = {1},
        [GCN_DIM_2D] = {2},
        [GCN_DIM_3D] = {3},
        [GCN_DIM_CUBE] = {2, .has_layer = true},
        [GCN_DIM_1D_ARRAY] = {1, .has_layer = true},
        [GCN_DIM_2D_ARRAY] = {2, .has_layer = true},
        [GCN_DIM_2D_MSAA] = {2, .has_sample = true},
        [GCN_DIM_2D_MSAA_ARRAY] = {2, .has_layer = true, .has_sample = true},
    };
    bool names_dimension = target->has_image_dim;
    uint32_t type = names_dimension ? inst->memory.dim : texture->image.type;
    type %= COUNT_OF(by_type);

    struct image_address address = by_type[type];
    if (!names_dimension && type != GCN_DIM_3D && type != GCN_DIM_CUBE)
        address.has_layer = inst->memory.da;
    if (inst->op == OP_image_get_resinfo)
        address = (struct image_address){0};
    if (inst->op == OP_image_get_lod && type != GCN_DIM_CUBE)
        address.has_layer = false;
    address.has_last = gcn_op_is(inst->op, GCN_IMAGE_LOD | GCN_IMAGE_CLAMP);
    address.half_gradients =
        names_dimension ? gcn_op_is(inst->op, GCN_IMAGE_G16) : inst->memory.a16;
    return address;
}

uint32_t image_address_count(struct wave *wave, const struct gcn_inst *inst,
                             uint32_t *first_coordinate, uint32_t *spatial)
{
    struct image_address address = image_address_of(wave->target, inst, texture_of(wave, inst));
    uint32_t count = count_bits(gcn_op_info(inst->op)->flags &
                                (GCN_IMAGE_OFFSET | GCN_IMAGE_BIAS | GCN_IMAGE_COMPARE));
    if (gcn_op_is(inst->op, GCN_IMAGE_GRADIENTS))
        count += 2 * divide_up(address.spatial, address.half_gradients ? 2 : 1);
    uint32_t per_register = inst->memory.a16 ? 2 : 1;
    uint32_t rest = address.spatial + address.has_layer + address.has_sample + address.has_last;
    *first_coordinate = count;
    *spatial = divide_up(address.spatial, per_register);
    return count + divide_up(rest, per_register);
}
