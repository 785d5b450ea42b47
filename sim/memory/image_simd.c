/* Image instructions: from registers to a request of the texture unit, and back. */
#include "sim/memory/handlers.h"
#include "sim/memory/lanes.h"
#include "sim/simd_typed.h"

enum { MAX_HALF_VALUES = 16 };

/* Hands out the values of an address in order, widening those of 16 bits. */
struct address_reader {
    const struct wave *wave;
    const struct gcn_inst *inst;
    enum number_format number;
    uint32_t next_half; /* counts half registers */
    uint32_t widened_count;
    lane_values *widened;
};

static void skip_to_register(struct address_reader *reader)
{
    reader->next_half += reader->next_half % 2;
}

static const uint32_t *next_value(struct address_reader *reader, bool is_half)
{
    if (!is_half)
        skip_to_register(reader);
    uint32_t half = reader->next_half;
    const uint32_t *vgpr = reader->wave->state.vgpr[gcn_address_vgpr(reader->inst, half / 2)];
    reader->next_half += is_half ? 1 : 2;
    if (!is_half)
        return vgpr;
    uint32_t *values = reader->widened[reader->widened_count++];
    SIMD_NAME(component_widen)(vgpr, half % 2, reader->number, values);
    return values;
}

static void read_address(struct address_reader *reader, struct image_address address,
                         struct texture_request *request)
{
    enum gcn_op op = reader->inst->op;
    bool halves = reader->inst->memory.a16;
    if (gcn_op_is(op, GCN_IMAGE_OFFSET))
        request->offsets = next_value(reader, false);
    if (gcn_op_is(op, GCN_IMAGE_BIAS))
        request->bias = next_value(reader, halves);
    if (gcn_op_is(op, GCN_IMAGE_COMPARE))
        request->reference = next_value(reader, false);
    for (uint32_t along = 0; along < 2 && gcn_op_is(op, GCN_IMAGE_GRADIENTS); along++) {
        skip_to_register(reader);
        for (uint32_t axis = 0; axis < address.spatial; axis++)
            request->gradients[along][axis] = next_value(reader, address.half_gradients);
    }
    skip_to_register(reader);
    for (uint32_t axis = 0; axis < address.spatial; axis++)
        request->coordinates[axis] = next_value(reader, halves);
    if (address.has_layer)
        request->coordinates[2] = next_value(reader, halves);
    if (address.has_sample)
        request->sample = next_value(reader, halves);
    if (gcn_op_is(op, GCN_IMAGE_CLAMP))
        request->min_lod = next_value(reader, halves);
    else if (address.has_last)
        request->lod = next_value(reader, halves);
}

static void query_size(const struct texture *texture, const struct texture_request *request)
{
    FOR_EACH_BIT (lane, request->lanes) {
        uint32_t size[4];
        texture_size(texture, request->lod ? request->lod[lane] : 0, size);
        for (uint32_t i = 0; i < 4; i++)
            if (request->results[i])
                request->results[i][lane] = size[i];
    }
}

/* Returns how many there are. */
static uint32_t ask_for_results(struct wave *wave, const struct gcn_inst *inst,
                                const struct texture *texture, struct texture_request *request,
                                lane_values *results)
{
    const uint32_t dmask = inst->memory.dmask ? inst->memory.dmask : 1;
    request->gathers = gcn_op_is(inst->op, GCN_IMAGE_GATHER);
    request->gathers_from_nearest = request->gathers &&
                                    wave->target->gathers_integers_from_nearest &&
                                    format_is_integer(texture->image.format);
    request->gathered_component = lowest_bit(dmask);
    uint32_t count = 0;
    FOR_EACH_BIT (component, request->gathers ? 0xf : dmask)
        request->results[component] = results[count++];
    return count;
}

/* Here and below, `wide` is room for 16-bit data while it has 32 bits. */
static void run_load(struct wave *wave, const struct gcn_inst *inst, struct memory_port *port,
                     const struct texture *texture, struct texture_request *request,
                     lane_values wide[4])
{
    const struct gcn_memory *fields = &inst->memory;
    lane_values *registers = &wave->state.vgpr[inst->dst[0].index];
    if (fields->d16)
        memset(wide, 0, 4 * sizeof *wide);
    uint32_t count = ask_for_results(wave, inst, texture, request, fields->d16 ? wide : registers);

    if (inst->op == OP_image_get_resinfo)
        query_size(texture, request);
    else if (inst->op == OP_image_get_lod)
        SIMD_NAME(texture_query_lod)(port, texture, request);
    else if (gcn_op_is(inst->op, GCN_SAMPLE))
        SIMD_NAME(texture_sample)(port, texture, request);
    else
        SIMD_NAME(texture_load)(port, texture, request);

    if (fields->d16) {
        count = SIMD_NAME(components_narrow)(wide, count, format_is_integer(texture->image.format),
                                             wave->target->packs_d16);
        for (uint32_t i = 0; i < count; i++)
            copy_lanes(registers[i], wide[i], request->lanes);
    }
    static const lane_values resident;
    if ((fields->tfe || fields->lwe) && count < inst->dst[0].dwords)
        copy_lanes(registers[count], resident, request->lanes);
}

static void run_store(const struct wave *wave, const struct gcn_inst *inst,
                      struct memory_port *port, const struct texture *texture,
                      struct texture_request *request, lane_values wide[4])
{
    const lane_values *data = &wave->state.vgpr[inst->src[GCN_SRC_DATA].index];
    uint32_t count = 0;
    FOR_EACH_BIT (component, inst->memory.dmask) {
        request->data[component] = data[count];
        if (inst->memory.d16) {
            uint32_t half = wave->target->packs_d16 ? count : 2 * count;
            SIMD_NAME(component_widen)
            (data[half / 2], half % 2, texture->image.format.number, wide[count]);
            request->data[component] = wide[count];
        }
        count++;
    }
    SIMD_NAME(texture_store)(port, texture, request);
}

static void run_atomic(struct wave *wave, const struct gcn_inst *inst, struct memory_port *port,
                       const struct texture *texture, struct texture_request *request)
{
    enum atomic_operation operation = memory_operations[inst->op].atomic;
    uint32_t dwords = count_bits(inst->memory.dmask) / (atomic_compares(operation) ? 2 : 1);
    if (texture->bytes && (dwords > 2 || 4 * dwords != texture->codec.layout.bytes)) {
        wave_stop(wave, WAVE_UNSUPPORTED, "an atomic of %u bytes on texels of %u", 4 * dwords,
                  texture->codec.layout.bytes);
        return;
    }
    for (uint32_t i = 0; i < 4; i++)
        request->data[i] = wave->state.vgpr[inst->src[GCN_SRC_DATA].index + i];
    for (uint32_t i = 0; i < MIN(MIN(dwords, 2), inst->dst[0].dwords); i++)
        request->results[i] = wave->state.vgpr[inst->dst[0].index + i];
    SIMD_NAME(texture_atomic)(port, texture, request, operation);
}

static void choose_packing(enum gcn_op op, struct texture_request *request)
{
    request->packed_signed = op == OP_image_load_pck_sgn || op == OP_image_load_mip_pck_sgn;
    request->packed = request->packed_signed || op == OP_image_load_pck ||
                      op == OP_image_load_mip_pck || op == OP_image_store_pck ||
                      op == OP_image_store_mip_pck;
}

/* `widened` is room for the address, where that has 16-bit values. */
static void start_request(const struct wave *wave, const struct gcn_inst *inst,
                          const struct texture *texture, lane_values *widened,
                          struct texture_request *request)
{
    *request = (struct texture_request){
        .lanes = wave_exec(wave),
        .lod_from_quads = gcn_op_is(inst->op, GCN_DERIVATIVES),
        .unnormalized = inst->memory.unorm,
    };
    choose_packing(inst->op, request);
    struct address_reader reader = {
        .wave = wave,
        .inst = inst,
        .number = gcn_op_is(inst->op, GCN_SAMPLE) ? NUMBER_FORMAT_FLOAT : NUMBER_FORMAT_UINT,
        .widened = widened,
    };
    read_address(&reader, image_address_of(wave->target, inst, texture), request);
}

/* Stops the wave if not. */
static bool is_supported(struct wave *wave, const struct gcn_inst *inst,
                         const struct texture *texture)
{
    const bool writes_blocks = texture->block_shift && gcn_op_is(inst->op, GCN_STORE | GCN_ATOMIC);
    if (texture->unsupported || writes_blocks)
        wave_stop(wave, WAVE_UNSUPPORTED, "%s",
                  texture->unsupported ? texture->unsupported : "a write to a compressed image");
    return !texture->unsupported && !writes_blocks;
}

void SIMD_NAME(image_access)(struct wave *wave, const struct gcn_inst *inst)
{
    const struct texture *texture = texture_of(wave, inst);
    if (!wave_exec(wave) || !is_supported(wave, inst, texture))
        return;
    struct memory_port port = open_port(wave);
    struct texture_request request;
    _Alignas(32) lane_values widened[MAX_HALF_VALUES], wide[4];
    start_request(wave, inst, texture, widened, &request);
    if (gcn_op_is(inst->op, GCN_STORE))
        run_store(wave, inst, &port, texture, &request, wide);
    else if (gcn_op_is(inst->op, GCN_ATOMIC))
        run_atomic(wave, inst, &port, texture, &request);
    else
        run_load(wave, inst, &port, texture, &request, wide);
    close_port(wave, &port);
}

/* Padding that differs only costs a miss. */
TYPED_INLINE bool is_cached(const struct cached_sample *cached, const struct wave *wave,
                            const struct gcn_inst *inst)
{
    return cached->wave == wave &&
           cached->textures_prepared == wave->memory_unit->textures_prepared &&
           cached->sampling.log == wave->memory_unit->log &&
           are_same_bytes(&cached->inst, inst, sizeof *inst) &&
           texture_is_of(cached->texture, wave->target, descriptor_parts_of(wave, inst));
}

/* False if it has stopped the wave instead. */
static __attribute__((noinline)) bool cache_sample(struct cached_sample *cached, struct wave *wave,
                                                   const struct gcn_inst *inst)
{
    use_host_mode(wave, HOST_DEFAULT_MODE);
    cached->wave = NULL;
    cached->texture = cached_texture_of(wave, inst);
    const struct texture *texture = &cached->texture->texture;
    if (!is_supported(wave, inst, texture))
        return false;
    cached->wave = wave;
    cached->textures_prepared = wave->memory_unit->textures_prepared;
    memcpy(&cached->inst, inst, sizeof *inst);
    start_request(wave, inst, texture, NULL, &cached->request);
    ask_for_results(wave, inst, texture, &cached->request, &wave->state.vgpr[inst->dst[0].index]);
    const struct memory_port port = open_port(wave);
    sampling_prepare(&cached->sampling, &port, texture, &cached->request);
    return true;
}

void SIMD_NAME(sample_image)(struct wave *wave, const struct gcn_inst *inst)
{
    struct cached_sample *cached =
        &wave->memory_unit->samples[(uintptr_t)inst / sizeof *inst % CACHED_SAMPLES];
    if (!wave_exec(wave) || (!is_cached(cached, wave, inst) && !cache_sample(cached, wave, inst)))
        return;
    /* Changing the mode, and then changing it back, would take as long as a tenth of the rest. */
    if (!cached->sampling.ignores_denormals || !host_mode_rounds_to_nearest(wave->work.host_mode))
        use_host_mode(wave, HOST_DEFAULT_MODE);
    struct memory_port port = open_port(wave);
    cached->request.lanes = wave_exec(wave);
    SIMD_NAME(sampling_run)(&port, &cached->sampling);
    close_port(wave, &port);
}
