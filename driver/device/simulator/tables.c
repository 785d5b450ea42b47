/* Descriptor tables and user SGPRs, laid out as each shader's ABI asks. */
#include "base/bits.h"
#include "driver/device/simulator/simulator.h"

enum { TABLE_BLOCK_BYTES = 1 << 16, TABLE_ALIGNMENT = 64, MAX_TABLE_BYTES = 1 << 24 };

static const uint32_t descriptor_words[] = {
    [DESCRIPTOR_BUFFER] = BUFFER_DESCRIPTOR_WORDS,
    [DESCRIPTOR_TEXEL_BUFFER] = BUFFER_DESCRIPTOR_WORDS,
    [DESCRIPTOR_IMAGE] = IMAGE_DESCRIPTOR_WORDS,
    [DESCRIPTOR_SAMPLER] = SAMPLER_DESCRIPTOR_WORDS,
};

static const char *const descriptor_names[] = {
    [DESCRIPTOR_BUFFER] = "a buffer",
    [DESCRIPTOR_TEXEL_BUFFER] = "a texel buffer",
    [DESCRIPTOR_IMAGE] = "an image",
    [DESCRIPTOR_SAMPLER] = "a sampler",
};

struct gpu_span allocate_block(struct simulator *simulator, uint64_t size)
{
    struct diag *diag = simulator->engine.arena->diag;
    const struct gpu_span block = gpu_memory_allocate(&simulator->memory, diag, size);
    if (!block.data)
        diag_rethrow(diag);
    return block;
}

struct gpu_span allocate_table(struct simulator *simulator, uint32_t size)
{
    /* The slack lets one wide scalar load take the last descriptors. */
    const uint32_t room = round_up(size, TABLE_ALIGNMENT), slack = TABLE_ALIGNMENT;
    struct gpu_span *space = &simulator->table_space;
    if (space->size < room + slack)
        *space = allocate_block(simulator, MAX(room + slack, TABLE_BLOCK_BYTES));
    const struct gpu_span table = {space->data, space->address, size};
    *space = (struct gpu_span){space->data + room, space->address + room, space->size - room};
    return table;
}

static enum image_type image_type_of(const struct gcn_target *target,
                                     const struct descriptor_slot *slot, uint32_t samples)
{
    /* gfx9 has no one-dimensional layout, so code for it addresses such an image as a row. */
    const bool is_1d = slot->dimension == IMAGE_1D && target->generation != GCN_GFX9;
    if (slot->dimension == IMAGE_3D)
        return IMAGE_TYPE_3D;
    if (slot->dimension == IMAGE_CUBE)
        return IMAGE_TYPE_CUBE;
    if (samples > 1)
        return slot->arrayed ? IMAGE_TYPE_2D_MSAA_ARRAY : IMAGE_TYPE_2D_MSAA;
    if (is_1d)
        return slot->arrayed ? IMAGE_TYPE_1D_ARRAY : IMAGE_TYPE_1D;
    return slot->arrayed ? IMAGE_TYPE_2D_ARRAY : IMAGE_TYPE_2D;
}

static void pack_image(const struct gcn_target *target, const struct descriptor_slot *slot,
                       const struct bound_resource *resource, uint32_t address, uint32_t *words)
{
    const struct image_layout *layout = &resource->buffer->layout;
    const struct pixel_format *format = &resource->buffer->type.format;
    struct image_descriptor image = {
        .address = address,
        .type = image_type_of(target, slot, layout->samples),
        .format = format->texel,
        .width = layout->width,
        .height = layout->height,
        .depth = layout->depth,
        .samples = layout->samples,
        .base_level = resource->base_level,
        .last_level = layout->levels - 1,
    };
    memcpy(image.swizzle, format->swizzle, sizeof image.swizzle);
    image_descriptor_pack(target, &image, words);
}

static struct buffer_descriptor linear_copy_descriptor(struct simulator *simulator,
                                                       const struct bound_resource *resource)
{
    const struct scene_buffer *buffer = resource->buffer;
    const uint32_t bytes = pixel_bytes(&buffer->type.format);
    struct gpu_span *copy = &simulator->linear_copies[buffer->index];
    if (!copy->data)
        *copy = allocate_block(simulator, (uint64_t)(buffer->size / bytes) * MAX_TEXEL_BYTES);
    return typed_buffer_descriptor(
        simulator->engine.options->target,
        copy->address + resource->offset / bytes * MAX_TEXEL_BYTES, MAX_TEXEL_BYTES,
        bound_bytes(resource) / bytes,
        (struct texel_format){DATA_FORMAT_32_32_32_32, NUMBER_FORMAT_FLOAT},
        buffer->type.format.swizzle);
}

void refresh_linear_copies(struct simulator *simulator, const struct scene_pipeline *pipeline)
{
    FOR_EACH (binding, pipeline->bindings) {
        FOR_EACH (element, binding->elements) {
            if (!element->buffer)
                continue;
            const struct pixel_format *format = &element->buffer->type.format;
            const struct gpu_span copy = simulator->linear_copies[element->buffer->index];
            const uint8_t *texel = simulator->buffers[element->buffer->index].data;
            for (uint32_t at = 0; at < copy.size;
                 at += MAX_TEXEL_BYTES, texel += pixel_bytes(format)) {
                uint32_t channels[4];
                texel_unpack(format->texel, texel, channels);
                memcpy(copy.data + at, channels, sizeof channels);
            }
        }
    }
}

static void pack_descriptor(struct simulator *simulator, const struct loaded_stage *stage,
                            const struct descriptor_slot *slot,
                            const struct bound_resource *resource, uint32_t *words)
{
    const struct gcn_target *target = simulator->engine.options->target;
    if (slot->kind == DESCRIPTOR_SAMPLER) {
        sampler_descriptor_pack(&resource->sampler->state, words);
        return;
    }
    const struct data_type *type = &resource->buffer->type;
    const uint32_t address = simulator->buffers[resource->buffer->index].address;
    if (slot->kind == DESCRIPTOR_IMAGE) {
        pack_image(target, slot, resource, address, words);
        return;
    }
    if (slot->kind == DESCRIPTOR_TEXEL_BUFFER && type->format.texel.number == NUMBER_FORMAT_SRGB) {
        const struct buffer_descriptor copy = linear_copy_descriptor(simulator, resource);
        buffer_descriptor_pack(target, &copy, words);
        simulator->pipelines[stage->pipeline->index].reads_linear_copies = true;
        return;
    }
    /* As drivers do, round up so that a dword load can reach the last bytes. */
    const uint32_t bytes = bound_bytes(resource), stride = pixel_bytes(&type->format);
    const struct buffer_descriptor buffer =
        slot->kind == DESCRIPTOR_BUFFER
            ? raw_buffer_descriptor(address + resource->offset, round_up(bytes, 4))
            : typed_buffer_descriptor(target, address + resource->offset, stride, bytes / stride,
                                      type->format.texel, type->format.swizzle);
    buffer_descriptor_pack(target, &buffer, words);
}

static enum descriptor_kind descriptor_kind_of(enum binding_kind kind)
{
    return binding_is_image(kind)          ? DESCRIPTOR_IMAGE
           : binding_is_texel_buffer(kind) ? DESCRIPTOR_TEXEL_BUFFER
                                           : DESCRIPTOR_BUFFER;
}

static const struct scene_binding *binding_for(const struct simulator *simulator,
                                               const struct loaded_stage *stage,
                                               const struct descriptor_slot *slot)
{
    const bool wants_sampler = slot->kind == DESCRIPTOR_SAMPLER;
    const struct scene_binding *binding =
        binding_at(stage->pipeline, slot->set, slot->binding, wants_sampler);
    if (binding && (wants_sampler || descriptor_kind_of(binding->kind) == slot->kind))
        return binding;
    diag_throw(simulator->engine.arena->diag, STATUS_BAD_INPUT,
               "%s:%u: shader '%s' needs %s at DESCRIPTOR_SET %u BINDING %u, where pipeline '%s' "
               "has %s",
               simulator->engine.scene->path, binding ? binding->line : stage->pipeline->line,
               stage->input->shader->name, descriptor_names[slot->kind], slot->set, slot->binding,
               stage->pipeline->name, binding ? binding_kind_name(binding->kind) : "none");
}

void write_descriptor_sets(struct simulator *simulator, struct loaded_stage *stage)
{
    const struct shader_abi *abi = &stage->code->abi;
    uint64_t sizes[MAX_DESCRIPTOR_SETS] = {0};
    FOR_EACH (slot, abi->descriptors) {
        const uint32_t bound = binding_for(simulator, stage, slot)->elements.count;
        const uint64_t last = (slot->count ? slot->count : bound) - 1;
        const uint64_t end = slot->offset + last * slot->stride + 4 * descriptor_words[slot->kind];
        if (end > MAX_TABLE_BYTES)
            diag_throw(simulator->engine.arena->diag, STATUS_BAD_INPUT,
                       "%s: set %u of shader '%s' passes the limit of %d MiB of descriptors",
                       simulator->engine.scene->path, slot->set, stage->input->shader->name,
                       MAX_TABLE_BYTES >> 20);
        sizes[slot->set] = MAX(sizes[slot->set], end);
    }
    struct gpu_span tables[MAX_DESCRIPTOR_SETS] = {0};
    for (uint32_t set = 0; set < MAX_DESCRIPTOR_SETS; set++) {
        if (sizes[set])
            tables[set] = allocate_table(simulator, (uint32_t)sizes[set]);
        stage->set_addresses[set] = tables[set].address;
    }

    /* Elements of an array that are not bound stay null descriptors, which read as zeros. */
    FOR_EACH (slot, abi->descriptors) {
        const struct scene_binding *binding = binding_for(simulator, stage, slot);
        const uint32_t count = MIN(binding->elements.count, slot->count ? slot->count : UINT32_MAX);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t words[IMAGE_DESCRIPTOR_WORDS];
            pack_descriptor(simulator, stage, slot, &binding->elements.items[i], words);
            memcpy(tables[slot->set].data + slot->offset + (size_t)i * slot->stride, words,
                   descriptor_words[slot->kind] * sizeof(uint32_t));
        }
    }
}

static struct buffer_descriptor vertex_descriptor(const struct simulator *simulator,
                                                  const struct scene_draw *draw, uint32_t location)
{
    const struct gcn_target *target = simulator->engine.options->target;
    for (uint32_t i = 0; i < draw->attribute_count; i++) {
        const struct vertex_attribute *attribute = &draw->attributes[i];
        if (attribute->location != location)
            continue;
        struct texel_format format = attribute->format.texel;
        if (format.data == DATA_FORMAT_32_32_32_32 && attribute->format.channels == 3)
            format.data = DATA_FORMAT_32_32_32;
        const uint32_t address = simulator->buffers[attribute->buffer->index].address;
        return typed_buffer_descriptor(target, address + attribute->offset, attribute->stride,
                                       attribute_count(attribute), format,
                                       attribute->format.swizzle);
    }
    /* An input with no data, such as any but the position of a DRAW_RECT, is (0, 0, 0, 1). */
    const struct pixel_format format = pixel_format_named("R32_SFLOAT");
    return typed_buffer_descriptor(target, simulator->zeros, 0, 1, format.texel, format.swizzle);
}

uint32_t write_vertex_table(struct simulator *simulator, const struct scene_command *command)
{
    const struct shader_abi *abi =
        &simulator->pipelines[command->pipeline->index].stages[STAGE_VERTEX].code->abi;
    uint32_t words[BUFFER_DESCRIPTOR_WORDS];
    const struct gpu_span table =
        allocate_table(simulator, abi->vertex_inputs.count * (uint32_t)sizeof words);
    for (uint32_t i = 0; i < abi->vertex_inputs.count; i++) {
        const struct buffer_descriptor buffer =
            vertex_descriptor(simulator, &command->draw, abi->vertex_inputs.items[i].location);
        buffer_descriptor_pack(simulator->engine.options->target, &buffer, words);
        memcpy(table.data + i * sizeof words, words, sizeof words);
    }
    return table.address;
}

/* Zero beyond the end. */
static uint32_t word_of(struct gpu_span span, uint32_t index)
{
    uint32_t word = 0;
    if (index < span.size / sizeof word)
        memcpy(&word, span.data + index * sizeof word, sizeof word);
    return word;
}

static uint32_t user_sgpr_value(const struct simulator *simulator, const struct loaded_stage *stage,
                                const struct scene_command *command, struct user_sgpr sgpr)
{
    const struct scene_buffer *pushed = command->pipeline->push_constants;
    const struct gpu_span push_table =
        pushed ? simulator->buffers[pushed->index] : (struct gpu_span){.address = simulator->zeros};
    const bool draws = command->kind == COMMAND_DRAW;
    switch (sgpr.kind) {
    case USER_SGPR_UNUSED:
    case USER_SGPR_VIEW_INDEX:
    case USER_SGPR_DRAW_INDEX: break;
    case USER_SGPR_ADDRESS_HIGH: return stage->code->abi.address_high;
    case USER_SGPR_SCRATCH_TABLE: return simulator->scratch_table.address;
    case USER_SGPR_SCRATCH_WORD: return word_of(simulator->scratch_table, sgpr.index);
    case USER_SGPR_DESCRIPTOR_SET:
        return sgpr.index < MAX_DESCRIPTOR_SETS ? stage->set_addresses[sgpr.index] : 0;
    case USER_SGPR_PUSH_TABLE: return push_table.address;
    case USER_SGPR_PUSH_CONSTANT: return word_of(push_table, sgpr.index);
    case USER_SGPR_VERTEX_BUFFERS:
        return simulator->vertex_tables[command - simulator->engine.scene->commands.items];
    case USER_SGPR_BASE_VERTEX: return draws ? command->draw.first_vertex : 0;
    case USER_SGPR_BASE_INSTANCE: return draws ? command->draw.first_instance : 0;
    case USER_SGPR_WORKGROUP_COUNT:
        return !draws && sgpr.index < 3 ? command->workgroups[sgpr.index] : 0;
    case USER_SGPR_CONSTANT: return sgpr.index;
    }
    return 0;
}

struct stage_binding bind_stage(const struct simulator *simulator, const struct loaded_stage *stage,
                                const struct scene_command *command)
{
    struct stage_binding binding = {.shader = stage->shader,
                                    .scratch_address = simulator->scratch_address};
    for (uint32_t i = 0; stage->code && i < stage->code->abi.user_sgpr_count; i++)
        binding.user_sgprs[i] =
            user_sgpr_value(simulator, stage, command, stage->code->abi.user_sgprs[i]);
    return binding;
}
