/* Image operations. Their operands are turned into requests to the simulator's texture unit, one
 * for each image and sampler that the lanes have between them. */
#include "sim/memory/sampler/cube.h"
#include "sim/memory/texture.h"
#include "sim/reference/machine.h"

enum image_trait { IMPLICIT_LOD = 1, PROJECTS = 2, COMPARES = 4, GATHERS = 8, QUERIES_LOD = 16 };

/* The optional operands, as ids; 0 for those that are absent. */
struct image_operands {
    uint32_t bias, lod, gradients[2], offset, four_offsets, sample, min_lod;
};

struct image_call {
    struct machine *m;
    const struct type *image;
    uint32_t axes; /* of a coordinate, without its layer */
    struct image_operands given;

    /* The lanes that are being served, and what they have in common. */
    uint64_t lanes;
    struct texture texture;
    struct buffer_descriptor buffer; /* of a texel buffer */

    const struct undefined *causes[WAVE_LANES]; /* of each lane's operands */
    struct texture_request request;
    _Alignas(32) lane_values coordinates[3], gradients[2][3], texels[4];
    _Alignas(32) lane_values lod, bias, min_lod, sample, offsets, reference;
};

/* They follow their mask, in the order of its bits. */
static struct image_operands read_image_operands(const struct instruction *instruction,
                                                 uint32_t mask_index)
{
    struct image_operands given = {0};
    uint32_t *const places[] = {&given.bias,   &given.lod,    &given.gradients[0],
                                &given.offset, &given.offset, &given.four_offsets,
                                &given.sample, &given.min_lod};
    if (mask_index >= instruction->operand_count)
        return given;
    const uint32_t *next = &instruction->operands[mask_index + 1];
    FOR_EACH_BIT (bit, instruction->operands[mask_index] & low_bits(COUNT_OF(places))) {
        *places[bit] = *next++;
        if (bit == SpvImageOperandsGradShift)
            given.gradients[1] = *next++;
    }
    return given;
}

static void begin(struct image_call *call, struct machine *m, uint32_t mask_index)
{
    const struct type *image = operand_type(m, 0);
    while (image->kind != TYPE_IMAGE)
        image = image->element;
    const SpvDim dimension = image->dimension;
    *call = (struct image_call){
        .m = m,
        .image = image,
        .axes = dimension == SpvDim1D || dimension == SpvDimBuffer ? 1
                : dimension == SpvDim3D || dimension == SpvDimCube ? 3
                                                                   : 2,
        .given = read_image_operands(m->instruction, mask_index),
    };
}

static void prepare_texture(struct image_call *call, uint32_t lane)
{
    const struct machine *m = call->m;
    const struct column *handles = operand(m, 0);
    const struct pointer handle = pointer_from_bits(handles[0].bits[lane]);
    if (call->image->dimension == SpvDimBuffer) {
        call->buffer = bound_buffer(m, handle);
        return;
    }
    struct image_descriptor image =
        image_descriptor_unpack(m->program->reference->target, descriptor_words(m, handle, false));
    if (call->image->dimension == SpvDim1D && image.type >= IMAGE_TYPE_1D)
        image.type = call->image->is_arrayed ? IMAGE_TYPE_1D_ARRAY : IMAGE_TYPE_1D;
    struct sampler_descriptor sampler;
    const bool has_sampler = operand_type(m, 0)->kind == TYPE_SAMPLED_IMAGE;
    if (has_sampler)
        sampler = sampler_descriptor_unpack(
            m->program->reference->target,
            descriptor_words(m, pointer_from_bits(handles[1].bits[lane]), true));
    texture_prepare(&call->texture, &image, has_sampler ? &sampler : NULL);
    if (call->texture.unsupported)
        fail_at(m, &m->instruction->site, STATUS_UNSUPPORTED, "%s is not supported",
                call->texture.unsupported);
}

/* Floats must meet floats, and a multisampled type a multisampled image. A query asks for neither,
 * and nor does an empty descriptor. */
static bool suits_image(const struct image_call *call)
{
    const uint32_t opcode = call->m->instruction->site.opcode;
    if (opcode >= SpvOpImageQuerySizeLod && opcode <= SpvOpImageQuerySamples)
        return true;
    if (call->image->dimension == SpvDimBuffer)
        return !call->buffer.records ||
               call->image->has_float_texels != format_is_integer(call->buffer.format);
    const struct image_descriptor *image = &call->texture.image;
    return !call->texture.bytes ||
           (call->image->has_float_texels != format_is_integer(image->format) &&
            call->image->is_multisampled == (image->samples > 1));
}

/* Takes the next lanes that share their descriptors out of `rest`; false if none is left. */
static bool serve_next(struct image_call *call, uint64_t *rest)
{
    if (!*rest)
        return false;
    const struct column *image = operand(call->m, 0);
    const struct column *sampler = image + operand_type(call->m, 0)->columns - 1;
    const uint32_t first = lowest_bit(*rest);
    call->lanes = 0;
    FOR_EACH_BIT (lane, *rest) {
        if (image->bits[lane] != image->bits[first] || sampler->bits[lane] != sampler->bits[first])
            continue;
        call->lanes |= UINT64_C(1) << lane;
        call->causes[lane] =
            either(call->causes[lane], either(image->undefined[lane], sampler->undefined[lane]));
    }
    *rest &= ~call->lanes;
    call->request.lanes = call->lanes;
    prepare_texture(call, first);
    FOR_EACH_BIT (lane, suits_image(call) ? 0 : call->lanes)
        call->causes[lane] =
            either(call->causes[lane], undefined_here(call->m, UNDEFINED_IMAGE_FORMAT));
    return true;
}

/* A component of an operand, as the 32 bits of a float or an integer. */
static uint32_t take(struct image_call *call, uint32_t id, uint32_t component, uint32_t lane)
{
    const struct type *type = call->m->program->ids[id].type;
    if (type->kind == TYPE_ARRAY) /* of a gather's four offsets */
        type = type->element;
    const struct column *column = value_of(call->m, id) + component;
    const struct number number = number_from_bits(type, column->bits[lane]);
    call->causes[lane] = either(call->causes[lane], column->undefined[lane]);
    return type->is_float ? float_bits((float)number.f)
                          : (uint32_t)(type->is_signed ? (uint64_t)number.s : number.u);
}

static float take_float(struct image_call *call, uint32_t id, uint32_t component, uint32_t lane)
{
    return float_from_bits(take(call, id, component, lane));
}

/* Null if the operand is absent. */
static const uint32_t *take_all(struct image_call *call, uint32_t id, uint32_t component,
                                lane_values values)
{
    FOR_EACH_BIT (lane, id ? call->m->active : 0)
        values[lane] = take(call, id, component, lane);
    return id ? values : NULL;
}

/* A sparse operation's code comes first, and says that everything is resident. */
static void deliver(const struct image_call *call)
{
    const struct type *type = call->m->instruction->type;
    struct column *to = result(call->m);
    if (type->kind == TYPE_STRUCT) {
        fill_columns(call->m, to++, 1, NULL);
        type = type->members[1].type;
    }
    for (uint32_t i = 0; i < type->columns; i++) {
        FOR_EACH_BIT (lane, call->m->active) {
            const uint32_t bits = call->texels[i][lane];
            set_lane(&to[i], lane,
                     type->is_float && type->width != 32 ? real_bits(type, float_from_bits(bits))
                                                         : bits & low_bits(type->width),
                     call->causes[lane]);
        }
    }
}

/* Sampling */

/* Vulkan's face selection: for each face, the axes of s, t and the major direction, and signs. */
static const struct {
    uint8_t axes[3];
    float signs[3];
} cube_faces[CUBE_FACES] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

static float on_face(uint32_t face, uint32_t which, lane_values *vector, uint32_t lane)
{
    return cube_faces[face].signs[which] *
           float_from_bits(vector[cube_faces[face].axes[which]][lane]);
}

static void project_onto_cube(struct image_call *call, uint32_t lane, float layer)
{
    float sizes[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        sizes[axis] = fabsf(float_from_bits(call->coordinates[axis][lane]));
    const uint32_t major = sizes[2] >= sizes[0] && sizes[2] >= sizes[1] ? 2 : sizes[1] >= sizes[0];
    const uint32_t face = 2 * major + (float_from_bits(call->coordinates[major][lane]) < 0);
    const float place[] = {on_face(face, 0, call->coordinates, lane) / sizes[major],
                           on_face(face, 1, call->coordinates, lane) / sizes[major]};
    for (uint32_t along = 0; along < 2; along++) {
        lane_values *gradient = call->gradients[along];
        const float change[] = {on_face(face, 0, gradient, lane), on_face(face, 1, gradient, lane),
                                on_face(face, 2, gradient, lane)};
        for (uint32_t i = 0; i < 2; i++)
            gradient[i][lane] = float_bits((change[i] - place[i] * change[2]) / sizes[major] / 2);
    }
    for (uint32_t i = 0; i < 2; i++)
        call->coordinates[i][lane] = float_bits(place[i] / 2 + 1.5f);
    call->coordinates[2][lane] = float_bits((float)face + 8 * fmaxf(rintf(layer), 0));
}

static void take_position(struct image_call *call, uint32_t lane)
{
    const struct machine *m = call->m;
    const uint32_t *operands = m->instruction->operands;
    const bool has_layer = call->image->is_arrayed && !(variant(m) & QUERIES_LOD);
    const float divisor =
        variant(m) & PROJECTS ? take_float(call, operands[1], call->axes, lane) : 1;
    const float layer = has_layer ? take_float(call, operands[1], call->axes, lane) : 0;
    call->coordinates[2][lane] = float_bits(layer);
    for (uint32_t axis = 0; axis < call->axes; axis++)
        call->coordinates[axis][lane] =
            float_bits(take_float(call, operands[1], axis, lane) / divisor);
    if (variant(m) & COMPARES)
        call->reference[lane] = float_bits(take_float(call, operands[2], 0, lane) / divisor);
    if (call->image->dimension == SpvDimCube)
        project_onto_cube(call, lane, layer);
}

static void take_offsets(struct image_call *call, uint32_t id, uint32_t first_component)
{
    call->request.offsets = call->offsets;
    FOR_EACH_BIT (lane, call->m->active) {
        call->offsets[lane] = 0;
        for (uint32_t axis = 0; axis < call->axes; axis++)
            call->offsets[lane] |= (take(call, id, first_component + axis, lane) & 0x3f)
                                   << 8 * axis;
    }
}

static void request_sample(struct image_call *call)
{
    const struct machine *m = call->m;
    struct texture_request *request = &call->request;
    for (uint32_t along = 0; along < 2; along++)
        for (uint32_t axis = 0; axis < call->axes; axis++)
            request->gradients[along][axis] =
                take_all(call, call->given.gradients[along], axis, call->gradients[along][axis]);
    request->lod_from_quads = variant(m) & IMPLICIT_LOD;
    FOR_EACH_BIT (lane, m->active) {
        if (request->lod_from_quads)
            call->causes[lane] =
                undefined_in_quad(m, operand(m, 1), call->axes + !!(variant(m) & PROJECTS), lane);
        take_position(call, lane);
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        request->coordinates[axis] = call->coordinates[axis];
    request->lod = take_all(call, call->given.lod, 0, call->lod);
    request->bias = take_all(call, call->given.bias, 0, call->bias);
    request->min_lod = take_all(call, call->given.min_lod, 0, call->min_lod);
    request->reference = variant(m) & COMPARES ? call->reference : NULL;
    request->gathers = variant(m) & GATHERS;
    if (request->gathers && !request->reference)
        request->gathered_component = (uint32_t)operand(m, 2)->bits[0] % 4;
    if (call->given.offset)
        take_offsets(call, call->given.offset, 0);
}

static void ask_texture_unit(struct image_call *call, texture_function *function)
{
    struct memory_port port = {.memory = call->m->program->reference->memory,
                               .border_table = call->m->launch->binding->border_table};
    function(&port, &call->texture, &call->request);
}

/* Each offset gives the texel that a plain gather would put last. */
static void gather_at_four_offsets(struct image_call *call, texture_function *function)
{
    for (uint32_t i = 0; i < 4; i++) {
        take_offsets(call, call->given.four_offsets, 2 * i);
        call->request.results[3] = call->texels[i];
        ask_texture_unit(call, function);
    }
}

static void sample(struct machine *m)
{
    const struct reference *reference = m->program->reference;
    struct image_call call;
    begin(&call, m, variant(m) & (COMPARES | GATHERS) ? 3 : 2);
    request_sample(&call);
    texture_function *function = variant(m) & QUERIES_LOD
                                     ? SIMD_SELECT(reference->simd_path, texture_query_lod)
                                     : SIMD_SELECT(reference->simd_path, texture_sample);
    for (uint32_t i = 0; i < 4 && !call.given.four_offsets; i++)
        call.request.results[i] = call.texels[i];
    for (uint64_t rest = m->active; serve_next(&call, &rest);) {
        call.request.unnormalized = call.texture.sampler.unnormalized;
        if (call.given.four_offsets)
            gather_at_four_offsets(&call, function);
        else
            ask_texture_unit(&call, function);
        /* Which texels a filter reads is not followed: one undefined texel spoils the image. */
        const struct undefined *spoiled =
            reference_undefined_at(reference, call.texture.image.address, call.texture.bytes);
        FOR_EACH_BIT (lane, call.lanes)
            call.causes[lane] = either(call.causes[lane], spoiled);
    }
    deliver(&call);
}

/* Single texels */

static void request_texels(struct image_call *call)
{
    const struct machine *m = call->m;
    const uint32_t position = m->instruction->operands[1];
    const SpvDim dimension = call->image->dimension;
    FOR_EACH_BIT (lane, m->active) {
        for (uint32_t axis = 0; axis < call->axes; axis++)
            call->coordinates[axis][lane] =
                take(call, position, axis, lane) +
                (call->given.offset ? take(call, call->given.offset, axis, lane) : 0);
        if (call->image->is_arrayed && dimension != SpvDimCube)
            call->coordinates[2][lane] = take(call, position, call->axes, lane);
        if (dimension == SpvDimSubpassData) {
            call->coordinates[0][lane] += x_of_lane(&m->launch->pixel, lane);
            call->coordinates[1][lane] += y_of_lane(&m->launch->pixel, lane);
            call->coordinates[2][lane] =
                argument(m, ARGUMENT_VIEW_INDEX) + built_in_input(m, SpvBuiltInLayer, 0, lane);
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        call->request.coordinates[axis] = call->coordinates[axis];
    call->request.lod = take_all(call, call->given.lod, 0, call->lod);
    call->request.sample = take_all(call, call->given.sample, 0, call->sample);
}

/* Of size 0 if there is no such texel. */
static struct gpu_span texel_of(const struct image_call *call, uint32_t lane)
{
    const struct image_descriptor *image = &call->texture.image;
    const uint32_t x = call->coordinates[0][lane], y = call->coordinates[1][lane];
    const uint32_t z = call->coordinates[2][lane], sample_index = call->sample[lane];
    uint64_t address = 0;
    if (call->image->dimension == SpvDimBuffer) {
        address = element_address(call->m, &call->buffer, x);
    } else if (call->texture.bytes && call->lod[lane] <= image->last_level - image->base_level) {
        const struct image_layout layout = image_layout_of(image);
        const struct image_level level =
            image_level_of(&layout, image->base_level + call->lod[lane]);
        if (x < level.width && y < level.height && z < MIN(level.depth, image->layers) &&
            sample_index < layout.samples)
            address = image->address + image_texel_offset(&layout, &level, x, y,
                                                          image->base_layer + z, sample_index);
    }
    const enum data_format format =
        call->image->dimension == SpvDimBuffer ? call->buffer.format.data : image->format.data;
    struct gpu_span texel = gpu_memory_span(call->m->program->reference->memory, address);
    texel.size = MIN(texel.size, format_layout_of(format)->bytes);
    return texel;
}

/* Undefined coordinates explain themselves. */
static const struct undefined *missing_texel(const struct image_call *call, uint32_t lane)
{
    if (call->causes[lane])
        return NULL;
    const struct undefined *cause =
        undefined_here(call->m, call->image->dimension == SpvDimBuffer ? UNDEFINED_OUT_OF_BOUNDS
                                                                       : UNDEFINED_MISSING_TEXEL);
    struct undefined_example example = {.count = 4, .values[3] = (int32_t)call->lod[lane]};
    for (uint32_t axis = 0; axis < 3; axis++)
        example.values[axis] = (int32_t)call->coordinates[axis][lane];
    note_example(call->m, cause, example);
    return cause;
}

static void read_texels(struct machine *m)
{
    const struct reference *reference = m->program->reference;
    struct image_call call;
    begin(&call, m, 2);
    request_texels(&call);
    for (uint32_t i = 0; i < 4; i++)
        call.request.results[i] = call.texels[i];
    for (uint64_t rest = m->active; serve_next(&call, &rest);) {
        const bool is_buffer = call.image->dimension == SpvDimBuffer;
        if (!is_buffer)
            ask_texture_unit(&call, SIMD_SELECT(reference->simd_path, texture_load));
        FOR_EACH_BIT (lane, call.lanes) {
            const struct gpu_span texel = texel_of(&call, lane);
            call.causes[lane] =
                either(call.causes[lane],
                       texel.size ? reference_undefined_at(reference, texel.address, texel.size)
                                  : missing_texel(&call, lane));
            if (!is_buffer)
                continue;
            uint32_t rgba[4];
            read_element(m, &call.buffer, texel.address, rgba);
            for (uint32_t i = 0; i < 4; i++)
                call.texels[i][lane] = rgba[i];
        }
    }
    deliver(&call);
}

static void write_texel(struct image_call *call, uint32_t lane)
{
    const struct machine *m = call->m;
    const bool is_buffer = call->image->dimension == SpvDimBuffer;
    const enum swizzle *swizzle = is_buffer ? call->buffer.swizzle : call->texture.image.swizzle;
    const struct gpu_span texel = texel_of(call, lane);
    if (!texel.size) {
        note_harm(m, call->causes[lane], HARM_ADDRESS, lane);
        note_harm(m, missing_texel(call, lane), HARM_IN_ITSELF, lane);
        return;
    }
    uint32_t channels[4] = {0};
    for (uint32_t i = operand_type(m, 2)->columns; i-- > 0;)
        if (swizzle[i] >= SWIZZLE_X)
            channels[swizzle[i] - SWIZZLE_X] = take(call, m->instruction->operands[2], i, lane);
    save_before_store(m, texel);
    texel_pack(is_buffer ? call->buffer.format : call->texture.image.format, channels, texel.data);
    mark_stored(m, texel, either(m->astray[lane], call->causes[lane]), lane);
}

static void write_texels(struct machine *m)
{
    struct image_call call;
    begin(&call, m, 3);
    request_texels(&call);
    for (uint64_t rest = m->active & m->live; serve_next(&call, &rest);)
        FOR_EACH_BIT (lane, call.lanes)
            write_texel(&call, lane);
}

static void point_to_texels(struct machine *m)
{
    struct image_call call;
    begin(&call, m, m->instruction->operand_count);
    call.given.sample = m->instruction->operands[2];
    request_texels(&call);
    for (uint64_t rest = m->active; serve_next(&call, &rest);)
        FOR_EACH_BIT (lane, call.lanes)
            set_lane(result(m), lane, texel_of(&call, lane).address, call.causes[lane]);
}

/* Queries */

static void measure(struct image_call *call, uint32_t lane, uint32_t size[4])
{
    const struct machine *m = call->m;
    if (call->image->dimension == SpvDimBuffer) {
        size[0] = element_count(m, &call->buffer);
        return;
    }
    texture_size(&call->texture, call->lod[lane], size);
    if (call->texture.bytes && call->lod[lane] >= size[3])
        call->causes[lane] = either(call->causes[lane], undefined_here(m, UNDEFINED_MISSING_LEVEL));
    if (call->image->dimension == SpvDimCube)
        size[2] /= CUBE_FACES;
    if (m->instruction->site.opcode == SpvOpImageQueryLevels)
        size[0] = size[3];
    if (m->instruction->site.opcode == SpvOpImageQuerySamples)
        size[0] = call->texture.image.samples;
}

static void query(struct machine *m)
{
    struct image_call call;
    begin(&call, m, m->instruction->operand_count);
    if (m->instruction->site.opcode == SpvOpImageQuerySizeLod)
        take_all(&call, m->instruction->operands[1], 0, call.lod);
    for (uint64_t rest = m->active; serve_next(&call, &rest);) {
        FOR_EACH_BIT (lane, call.lanes) {
            uint32_t size[4] = {0};
            measure(&call, lane, size);
            for (uint32_t i = 0; i < 4; i++)
                call.texels[i][lane] = size[i];
        }
    }
    deliver(&call);
}

const struct operation image_operations[] = {
    {SpvOpImageSampleImplicitLod, sample, NEEDS_QUADS, IMPLICIT_LOD},
    {SpvOpImageSampleExplicitLod, sample, 0, 0},
    {SpvOpImageSampleDrefImplicitLod, sample, NEEDS_QUADS, COMPARES | IMPLICIT_LOD},
    {SpvOpImageSampleDrefExplicitLod, sample, 0, COMPARES},
    {SpvOpImageSampleProjImplicitLod, sample, NEEDS_QUADS, PROJECTS | IMPLICIT_LOD},
    {SpvOpImageSampleProjExplicitLod, sample, 0, PROJECTS},
    {SpvOpImageSampleProjDrefImplicitLod, sample, NEEDS_QUADS, PROJECTS | COMPARES | IMPLICIT_LOD},
    {SpvOpImageSampleProjDrefExplicitLod, sample, 0, PROJECTS | COMPARES},
    {SpvOpImageGather, sample, 0, GATHERS},
    {SpvOpImageDrefGather, sample, 0, GATHERS | COMPARES},
    {SpvOpImageQueryLod, sample, NEEDS_QUADS, QUERIES_LOD | IMPLICIT_LOD},
    {SpvOpImageFetch, read_texels, UNPROVABLE, 0},
    {SpvOpImageRead, read_texels, UNPROVABLE, 0},
    {SpvOpImageWrite, write_texels, NO_RESULT | WRITES, 0},
    {SpvOpImageTexelPointer, point_to_texels, TAKES_POINTER | UNPROVABLE, 0},
    {SpvOpImageQuerySizeLod, query, HAS_DOMAIN, 0},
    {SpvOpImageQuerySize, query, 0, 0},
    {SpvOpImageQueryLevels, query, 0, 0},
    {SpvOpImageQuerySamples, query, 0, 0},
    {SpvOpImageSparseSampleImplicitLod, sample, NEEDS_QUADS, IMPLICIT_LOD},
    {SpvOpImageSparseSampleExplicitLod, sample, 0, 0},
    {SpvOpImageSparseSampleDrefImplicitLod, sample, NEEDS_QUADS, COMPARES | IMPLICIT_LOD},
    {SpvOpImageSparseSampleDrefExplicitLod, sample, 0, COMPARES},
    {SpvOpImageSparseGather, sample, 0, GATHERS},
    {SpvOpImageSparseDrefGather, sample, 0, GATHERS | COMPARES},
    {SpvOpImageSparseFetch, read_texels, UNPROVABLE, 0},
    {SpvOpImageSparseRead, read_texels, UNPROVABLE, 0},
    {0},
};
