/* A compute shader fetches the samples, one plane at a time, and the host packs them into texels.
 * In the other direction, only an image that holds a single value is loaded, by clearing it. */
#include "driver/device/host/samples.h"

#include "driver/device/host/descriptors.h"
#include "driver/device/host/transfers.h"
#include "driver/device/host/views.h"

void samples_load(struct host *host, struct host_image *image)
{
    const struct image *description = image->description;
    const struct pixel_format *format = &description->format;
    const uint8_t *bytes = image->memory->mapped.bytes + description->offset;
    const uint32_t texel_bytes = description->layout.texel_bytes;
    if (memcmp(bytes, bytes + texel_bytes, image->size - texel_bytes) != 0)
        host_lacks(host, "a way to load samples that differ into '%s'",
                   object_name(&description->object));

    uint32_t sources[SWIZZLE_W + 1] = {[SWIZZLE_ONE] = format_one(format->texel)};
    uint32_t *channels = &sources[SWIZZLE_X];
    texel_unpack(format->texel, bytes, channels);
    struct clear_value value = {.depth = float_from_bits(channels[0]),
                                .stencil = (uint8_t)channels[stencil_channel(format)]};
    for (uint32_t i = 0; i < 4; i++)
        value.color[i] = sources[format->swizzle[i]];
    const struct use use = use_of_levels(image, 0, 1, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, true);
    recording_order(host, &use, 1);
    const VkImageSubresourceRange range = {aspects_of(format), 0, 1, 0, description->layout.depth};
    transfers_record_clear(host, image, &range, &value);
}

enum { GROUP_SIDE = 8 };

/* Its arguments are GROUP_SIDE twice, the prefix of the sampler's type, and a conversion. */
#define READER_SOURCE                                                                  \
    "#version 450\n"                                                                   \
    "layout(local_size_x = %d, local_size_y = %d) in;\n"                               \
    "layout(binding = 0) uniform %ssampler2DMSArray image;\n"                          \
    "layout(binding = 1) writeonly buffer Plane { uvec4 texels[]; };\n"                \
    "layout(push_constant) uniform Place { ivec2 size; int layer, index; };\n"         \
    "void main() {\n"                                                                  \
    "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"                                \
    "    if (all(lessThan(at, size)))\n"                                               \
    "        texels[at.y * size.x + at.x] = %s(texelFetch(image, ivec3(at, layer), index));\n" \
    "}\n"

struct plane_place {
    uint32_t width, height, layer, sample;
};

struct sample_reader {
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
};

static VkShaderModule compile_reader(struct host *host, enum number_format number)
{
    const char *prefix = number == NUMBER_FORMAT_UINT ? "u" : number == NUMBER_FORMAT_SINT ? "i" : "";
    const char *text = arena_printf(&host->cache.arena, READER_SOURCE, GROUP_SIDE, GROUP_SIDE,
                                    prefix, *prefix ? "uvec4" : "floatBitsToUint");
    const struct spirv_binary spirv = source_to_spirv(
        &host->cache.arena, &(struct shader_source){.name = "the reader of samples",
                                                    .bytes = {(const uint8_t *)text, strlen(text)},
                                                    .language = SOURCE_GLSL,
                                                    .stage = STAGE_COMPUTE,
                                                    .target_env = "spv1.0"});
    const VkShaderModuleCreateInfo info = {CREATE_INFO(SHADER_MODULE),
                                           .codeSize = spirv.word_count * sizeof(uint32_t),
                                           .pCode = spirv.words};
    VkShaderModule module;
    CREATE_CACHED(host, ShaderModule, SHADER_MODULE, &info, &module);
    return module;
}

static const struct sample_reader *reader_for(struct host *host, enum number_format number)
{
    static const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    struct sample_reader *reader = CACHED(host, CACHED_SAMPLE_READER, number, struct sample_reader);
    if (reader->pipeline)
        return reader;
    const VkSamplerCreateInfo sampler = {CREATE_INFO(SAMPLER)};
    CREATE_CACHED(host, Sampler, SAMPLER, &sampler, &reader->sampler);
    const VkDescriptorSetLayoutCreateInfo set_layout = {
        CREATE_INFO(DESCRIPTOR_SET_LAYOUT), .bindingCount = COUNT_OF(bindings), .pBindings = bindings};
    CREATE_CACHED(host, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &set_layout,
                  &reader->set_layout);
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(struct plane_place)};
    const VkPipelineLayoutCreateInfo layout = {
        CREATE_INFO(PIPELINE_LAYOUT), .setLayoutCount = 1, .pSetLayouts = &reader->set_layout,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
    CREATE_CACHED(host, PipelineLayout, PIPELINE_LAYOUT, &layout, &reader->layout);
    const VkComputePipelineCreateInfo pipeline = {
        CREATE_INFO(COMPUTE_PIPELINE),
        .stage = {CREATE_INFO(PIPELINE_SHADER_STAGE), .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = compile_reader(host, number), .pName = "main"},
        .layout = reader->layout,
    };
    CALL(host, CreateComputePipelines, host->handle, VK_NULL_HANDLE, 1, &pipeline, NULL,
         &reader->pipeline);
    cache_adopt(host, VK_OBJECT_TYPE_PIPELINE, &reader->pipeline);
    return reader;
}

/* Gives four words for each pixel, as a shader sees them. */
static const uint8_t *fetch_plane(struct host *host, struct host_image *image, uint32_t aspect,
                                  struct plane_place place)
{
    const struct image *description = image->description;
    const uint64_t size = (uint64_t)place.width * place.height * sizeof(uint32_t[4]);
    if (!(image->usage & VK_IMAGE_USAGE_SAMPLED_BIT) || size > host->limits->maxStorageBufferRange)
        host_lacks(host, "a way to read the samples of '%s' back",
                   object_name(&description->object));
    const struct sample_reader *reader = reader_for(
        host, aspect == ASPECT_STENCIL ? NUMBER_FORMAT_UINT : description->format.texel.number);
    const struct use use =
        use_of_levels(image, 0, 1, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, false);
    recording_order(host, &use, 1);

    const struct mapped_range plane = cache_scratch(host, size);
    const struct image_view view = {.image = description,
                                    .format = description->format,
                                    .dimension = IMAGE_2D,
                                    .is_arrayed = true,
                                    .aspects = aspect,
                                    .levels = 1,
                                    .layers = description->layout.depth};
    const struct written_descriptor descriptors[] = {
        {.layout = reader->set_layout,
         .type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .image_layout = use.layout,
         .image = host_image_view(host, &view, VK_IMAGE_USAGE_SAMPLED_BIT),
         .sampler = reader->sampler},
        {.layout = reader->set_layout,
         .binding = 1,
         .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .range = {plane.buffer, plane.offset, plane.size}},
    };
    VkDescriptorSet set = descriptors_set_of(host, descriptors, COUNT_OF(descriptors));
    host->CmdBindPipeline(host->commands, VK_PIPELINE_BIND_POINT_COMPUTE, reader->pipeline);
    host->CmdBindDescriptorSets(host->commands, VK_PIPELINE_BIND_POINT_COMPUTE, reader->layout, 0,
                                1, &set, 0, NULL);
    host->CmdPushConstants(host->commands, reader->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           sizeof place, &place);
    host->CmdDispatch(host->commands, divide_up(place.width, GROUP_SIDE),
                      divide_up(place.height, GROUP_SIDE), 1);
    recording_finish(host);
    return plane.bytes;
}

/* Leaves the texel's other aspect as it is. */
static void pack_sample(const struct pixel_format *format, uint32_t aspect, const uint32_t read[4],
                        uint8_t *texel)
{
    uint32_t sources[SWIZZLE_W + 1];
    uint32_t *channels = &sources[SWIZZLE_X];
    texel_unpack(format->texel, texel, channels);
    if (aspect == ASPECT_STENCIL)
        channels[stencil_channel(format)] = read[0];
    for (uint32_t i = 0; aspect != ASPECT_STENCIL && i < 4; i++)
        sources[format->swizzle[i]] = read[i];
    texel_pack(format->texel, channels, texel);
}

void samples_store(struct host *host, struct host_image *image)
{
    const struct image *description = image->description;
    const struct image_layout *layout = &description->layout;
    const uint64_t pixels = (uint64_t)layout->width * layout->height;
    FOR_EACH_BIT (bit, aspects_of(&description->format)) {
        uint8_t *texel = image->memory->mapped.bytes + description->offset;
        for (uint32_t plane = 0; plane < layout->depth * layout->samples; plane++) {
            const uint8_t *fetched =
                fetch_plane(host, image, 1u << bit,
                            (struct plane_place){layout->width, layout->height,
                                                 plane / layout->samples, plane % layout->samples});
            for (uint64_t i = 0; i < pixels; i++, texel += layout->texel_bytes) {
                uint32_t read[4];
                memcpy(read, fetched + i * sizeof read, sizeof read);
                pack_sample(&description->format, 1u << bit, read, texel);
            }
        }
    }
}
