/* The host back end on lavapipe, under the validation layer, with commands that no script can
 * write. The simulator runs each test too, so the two cannot drift apart. */
#include "driver/device/host/host.h"

#include <stdlib.h>

#include "driver/amber/lower.h"
#include "driver/capture/replay.h"
#include "tests/support/test.h"

/* The driver keeps memory to the end. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitiser's name for this */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* A script supplies the objects, and commands to start from. */
struct bench {
    struct arena *arena;
    const struct capture *capture;
    struct device *device;
    uint32_t next_id;
    ARRAY(const struct command *) commands;
};

static void on_both(struct arena *arena, const char *script, void (*body)(struct bench *bench))
{
    const char *log = scratch_file(arena, "validation.log", "");
    const char *settings = arena_printf(
        arena,
        "khronos_validation.log_filename = %s\nkhronos_validation.report_flags = error\n"
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
        "khronos_validation.enables = "
        "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n",
        log);
    setenv("VK_LAYER_SETTINGS_PATH", scratch_file(arena, "vk_layer_settings.txt", settings), 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);

    const struct scene *scene = scene_read(arena, scratch_file(arena, "scene.amber", script));
    const struct capture *capture =
        &lower_scene(arena, scene, &(struct source_options){0})->capture;
    static const enum engine_kind engines[] = {ENGINE_FAST, ENGINE_SPIRV, ENGINE_VULKAN};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        const struct device_options options = {.engine = engines[i],
                                               .compile.target = gcn_target_of(GCN_GFX9),
                                               .threads = 1,
                                               .instruction_budget = 100000,
                                               .host_device = "llvmpipe",
                                               .front_end = source_to_spirv};
        struct bench bench = {arena, capture, device_create(&options, arena->diag),
                              .next_id = capture->objects.count};
        assert_string_equal(arena->diag->message, "");
        replay_load(capture, bench.device, arena->diag);
        replay_rewind(capture, bench.device, arena->diag, true);
        body(&bench);
        device_destroy(bench.device);
    }
    assert_string_equal(file_read_text(arena, log), "");
}

static void add(struct bench *bench, struct command command)
{
    PUSH(bench->arena, bench->commands, arena_copy(bench->arena, &command, sizeof command));
}

static void submit(struct bench *bench)
{
    const struct command_list list = {bench->commands.items, bench->commands.count, 0};
    device_submit(bench->device, bench->arena->diag, list, NO_OBSERVERS);
    assert_string_equal(bench->arena->diag->message, "");
    bench->commands.count = 0;
}

static struct buffer_range range_in(const struct bench *bench, const char *name, uint64_t offset,
                                    uint64_t size)
{
    return (struct buffer_range){capture_resource_named(bench->capture, name)->buffer, offset,
                                 size};
}

static void write_words(struct bench *bench, const char *name, const uint32_t *words, size_t size)
{
    add(bench, (struct command){COMMAND_WRITE_BUFFER,
                                .buffer_write = {range_in(bench, name, 0, size),
                                                 arena_copy(bench->arena, words, size), 0}});
}

static const uint8_t *contents(struct bench *bench, const char *name, uint64_t offset)
{
    submit(bench);
    const uint8_t *bytes = device_map(bench->device, bench->arena->diag,
                                      range_in(bench, name, 0, 0).buffer->memory, MAP_TO_READ);
    assert_non_null(bytes);
    return bytes + offset;
}

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})

static void expect_words(struct bench *bench, const char *name, uint64_t offset,
                         const uint32_t *words, size_t size)
{
    assert_memory_equal(contents(bench, name, offset), words, size);
}

/* Two by two texels at an offset in a buffer of the script. */
static struct image *add_image(struct bench *bench, const char *name, uint64_t offset,
                               const char *format_name, uint32_t layers, uint32_t samples)
{
    const struct pixel_format format = pixel_format_named(format_name);
    struct image *image = NEW(bench->arena, struct image);
    *image = (struct image){
        .object = {.kind = OBJECT_IMAGE, .id = bench->next_id++},
        .memory = range_in(bench, name, 0, 0).buffer->memory,
        .offset = offset,
        .dimension = IMAGE_2D,
        .format = format,
        .layout = {.texel_bytes = pixel_bytes(&format),
                   .width = 2,
                   .height = 2,
                   .depth = layers,
                   .levels = 1,
                   .samples = samples,
                   .block_shift = format_block_shift(format.texel)},
        .usage = pixel_is_depth_stencil(&format) ? IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT
                 : format_is_compressed(format.texel)
                     ? IMAGE_USAGE_SAMPLED
                     : IMAGE_USAGE_COLOR_ATTACHMENT | IMAGE_USAGE_INPUT_ATTACHMENT,
    };
    assert_true(device_add(bench->device, bench->arena->diag, &image->object));
    return image;
}

static struct image_box box_of(const struct image *image, uint32_t aspects)
{
    return (struct image_box){image, aspects, .width = 2, .height = 2, .depth = 1};
}

static struct image_view view_of(const struct image *image)
{
    return (struct image_view){image,
                               image->format,
                               IMAGE_2D,
                               image->layout.depth > 1,
                               aspects_of(&image->format),
                               .levels = 1,
                               .layers = image->layout.depth};
}

static const char two_heaps[] = "BUFFER heap DATA_TYPE uint32 SIZE 256 FILL 0\n"
                                "BUFFER data DATA_TYPE uint32 SIZE 16 FILL 0\n";

static void run_transfers(struct bench *bench)
{
    const struct image *first = add_image(bench, "heap", 0, "R8G8B8A8_UNORM", 1, 1);
    const struct image *second = add_image(bench, "heap", 256, "R8G8B8A8_UNORM", 1, 1);
    const struct image *alias = add_image(bench, "heap", 256, "R32_UINT", 1, 1);
    const struct image *layered = add_image(bench, "heap", 512, "R32_UINT", 2, 1);
    write_words(bench, "data", WORDS(1, 2, 0, 3, 4));
    add(bench, (struct command){COMMAND_COPY_TO_IMAGE,
                                .buffer_image_copy = {range_in(bench, "data", 0, 20), 3, 2,
                                                      box_of(first, ASPECT_COLOR)}});
    struct image_box mirrored = box_of(second, ASPECT_COLOR);
    mirrored.x = 2;
    mirrored.width = -2;
    add(bench, (struct command){COMMAND_BLIT, .transfer = {box_of(first, ASPECT_COLOR), mirrored}});
    const struct image_view both_layers = view_of(layered);
    add(bench,
        (struct command){COMMAND_CLEAR_IMAGE, .image_clear = {&both_layers, {.color = {9}}}});
    struct image_box last_layer = box_of(layered, ASPECT_COLOR);
    last_layer.z = 1;
    add(bench, (struct command){COMMAND_COPY_IMAGE,
                                .transfer = {box_of(alias, ASPECT_COLOR), last_layer}});
    /* Bytes under an image, and then the image again. */
    add(bench, (struct command){COMMAND_WRITE_BUFFER,
                                .buffer_write = {range_in(bench, "heap", 540, 4), .word = 7}});
    add(bench,
        (struct command){COMMAND_COPY_FROM_IMAGE,
                         .buffer_image_copy = {range_in(bench, "data", 32, 16), 2, 2, last_layer}});
    expect_words(bench, "data", 32, WORDS(2, 1, 4, 7));
    expect_words(bench, "heap", 512, WORDS(9, 9, 9, 9, 2, 1, 4, 7));
    expect_words(bench, "heap", 0, WORDS(1, 2, 3, 4));
}

TEST(transfers_see_each_form_of_a_memory)
{
    on_both(arena, two_heaps, run_transfers);
}

static void run_aspects(struct bench *bench)
{
    const struct image *image = add_image(bench, "heap", 0, "D24_UNORM_S8_UINT", 1, 1);
    write_words(bench, "heap", WORDS(0x01000011, 0x02000022, 0x03000033, 0x04ffffff));
    write_words(bench, "data", WORDS(0x0d0c0b0a));
    add(bench, (struct command){COMMAND_COPY_TO_IMAGE,
                                .buffer_image_copy = {range_in(bench, "data", 0, 4), 2, 2,
                                                      box_of(image, ASPECT_STENCIL)}});
    expect_words(bench, "heap", 0, WORDS(0x0a000011, 0x0b000022, 0x0c000033, 0x0dffffff));
}

TEST(depth_and_stencil_share_a_texel)
{
    on_both(arena, two_heaps, run_aspects);
}

static void run_resolve(struct bench *bench)
{
    enum { SAMPLE_COUNT = 16 };
    const struct image *samples = add_image(bench, "heap", 0, "R8G8B8A8_UNORM", 1, 4);
    const struct image *resolved = add_image(bench, "heap", 256, "R8G8B8A8_UNORM", 1, 1);
    uint32_t words[SAMPLE_COUNT];
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++)
        words[i] = i < SAMPLE_COUNT / 2 ? 0xff0000ff : 0xff000000;
    write_words(bench, "heap", words, sizeof words);
    const struct pixel_format srgb = pixel_format_named("R8G8B8A8_SRGB");
    add(bench, (struct command){COMMAND_RESOLVE,
                                .transfer = {box_of(samples, ASPECT_COLOR),
                                             box_of(resolved, ASPECT_COLOR), false, &srgb, &srgb}});
    /* Half of full light is 187.5 in sRGB. */
    assert_in_range(contents(bench, "heap", 256)[0], 187, 188);
}

TEST(a_resolve_averages_in_the_format_of_its_views)
{
    on_both(arena, two_heaps, run_resolve);
}

/* The clear of one pixel makes the device load the others, and give them back. */
static void run_samples(struct bench *bench)
{
    enum { PIXELS = 4, SAMPLES = 4, LAYERS = 2, WORD_COUNT = PIXELS * SAMPLES * LAYERS };
    static const char *const formats[] = {"B8G8R8A8_UNORM", "R8G8B8A8_SRGB", "R16G16_SINT",
                                          "D24_UNORM_S8_UINT"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const struct image_view view =
            view_of(add_image(bench, "heap", 0, formats[i], LAYERS, SAMPLES));
        struct render_targets targets = {.width = 2, .height = 2, .samples = SAMPLES};
        *(view.aspects == ASPECT_COLOR ? &targets.colors[0] : &targets.depth_stencil) = &view;
        uint32_t words[WORD_COUNT];
        /* Lavapipe reads a large 24-bit depth as a float one step off. */
        for (uint32_t word = 0; word < WORD_COUNT; word++)
            words[word] =
                (word + 1) * 0x9e3779b9 & (targets.depth_stencil ? 0xff0fffff : UINT32_MAX);
        write_words(bench, "heap", words, sizeof words);
        add(bench, (struct command){COMMAND_CLEAR_ATTACHMENT,
                                    .attachment_clear = {&targets, .aspects = view.aspects,
                                                         .area = {0, 0, 1, 1}, .layers = 1}});
        for (uint32_t sample = 0; sample < SAMPLES; sample++)
            words[sample * PIXELS] = 0;
        expect_words(bench, "heap", 0, words, sizeof words);
    }
}

TEST(every_sample_is_loaded_and_read_back)
{
    on_both(arena, two_heaps, run_samples);
}

static const char drawing[] =
    "SHADER vertex vs GLSL TARGET_ENV spv1.3\n"
    "#version 460\n"
    "layout(location = 0) flat out uint id;\n"
    "void main() {\n"
    "    id = 100 + gl_DrawID;\n"
    "    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);\n"
    "}\nEND\n"
    "SHADER fragment fs GLSL\n"
    "#version 450\n"
    "layout(location = 0) flat in uint id;\n"
    "layout(location = 0) out uint color;\n"
    "void main() { color = id; }\nEND\n"
    "SHADER compute cs GLSL\n"
    "#version 450\n"
    "layout(binding = 0) buffer Out { uint words[]; };\n"
    "void main() { words[gl_WorkGroupID.x] += 1; }\nEND\n"
    "BUFFER fb FORMAT R32_UINT\n"
    "BUFFER heap DATA_TYPE uint32 SIZE 256 FILL 0\n"
    "BUFFER data DATA_TYPE uint32 SIZE 16 FILL 0\n"
    "BUFFER counts DATA_TYPE uint32 SIZE 4 FILL 0\n"
    "PIPELINE graphics p\nATTACH vs\nATTACH fs\nFRAMEBUFFER_SIZE 2 2\n"
    "BIND BUFFER fb AS color LOCATION 0\nEND\n"
    "PIPELINE compute c\nATTACH cs\nBIND BUFFER counts AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n"
    "RUN p DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT 3\n"
    "RUN c 1 1 1\n";

static void run_indirect(struct bench *bench)
{
    struct command draw = *capture_draw(bench->capture, 0);
    write_words(bench, "data", WORDS(3, 1, 0, 0, 2, 1, 1));
    draw.draw.count = 0;
    draw.draw.indirect = range_in(bench, "data", 0, 16);
    add(bench, draw);
    expect_words(bench, "fb", 0, WORDS(100, 100, 100, 100));
    draw.draw.draw_index = 5;
    add(bench, draw);
    expect_words(bench, "fb", 0, WORDS(105, 105, 105, 105));

    struct command indirect = *capture_draw(bench->capture, 1), based = indirect;
    indirect.dispatch.indirect = range_in(bench, "data", 16, 12);
    based.dispatch.first_workgroup[0] = 1;
    based.dispatch.workgroups[0] = 2;
    add(bench, indirect);
    add(bench, based);
    expect_words(bench, "counts", 0, WORDS(1, 2, 1, 0));
}

TEST(indirect_commands_take_their_arguments_from_memory)
{
    on_both(arena, drawing, run_indirect);
}

static void run_queries(struct bench *bench)
{
    const struct command draw = *capture_draw(bench->capture, 0);
    const struct buffer_range slot = range_in(bench, "heap", 0, sizeof(struct query_slot));
    add(bench, draw);
    add(bench, (struct command){COMMAND_BEGIN_OCCLUSION_QUERY, .query = slot});
    add(bench, draw);
    submit(bench);
    add(bench, draw);
    add(bench, *capture_draw(bench->capture, 1));
    add(bench, draw);
    add(bench, (struct command){COMMAND_END_OCCLUSION_QUERY, .query = slot});
    add(bench, draw);
    add(bench, (struct command){COMMAND_COPY_QUERIES,
                                .query_copy = {range_in(bench, "heap", 0, 2 * slot.size),
                                               range_in(bench, "data", 0, 16), 8,
                                               .with_availability = true}});
    add(bench,
        (struct command){COMMAND_WRITE_TIMESTAMP, .query = range_in(bench, "heap", 64, slot.size)});
    expect_words(bench, "data", 0, WORDS(12, 1, 0, 0));
    expect_words(bench, "heap", 64 + offsetof(struct query_slot, is_available), WORDS(1));
}

TEST(a_query_spans_passes_and_submissions)
{
    on_both(arena, drawing, run_queries);
}

static struct {
    struct host real;
    uint32_t passes, barriers, submissions;
} counted;

static void count_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                       VkSubpassContents subpass)
{
    counted.passes++;
    counted.real.CmdBeginRenderPass(commands, info, subpass);
}

static void count_barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                          VkPipelineStageFlags to, VkDependencyFlags flags, uint32_t count,
                          const VkMemoryBarrier *barriers, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    counted.barriers++;
    counted.real.CmdPipelineBarrier(commands, from, to, flags, count, barriers, buffer_count,
                                    buffers, image_count, images);
}

static VkResult count_submission(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                                 VkFence fence)
{
    counted.submissions++;
    return counted.real.QueueSubmit(queue, count, infos, fence);
}

static void run_frame(struct bench *bench)
{
    const struct capture *capture = bench->capture;
    struct diag *diag = bench->arena->diag;
    replay(capture, bench->device, diag, 0, capture->commands.count, NO_OBSERVERS);
    if (bench->device->backend != &host_backend)
        return;
    assert_true(device_statistics(bench->device)->has_compiled);
    replay_rewind(capture, bench->device, diag, false);
    struct host *host = (struct host *)bench->device;
    counted.real = *host;
    host->CmdBeginRenderPass = count_pass;
    host->CmdPipelineBarrier = count_barrier;
    host->QueueSubmit = count_submission;
    replay(capture, bench->device, diag, 0, capture->commands.count, NO_OBSERVERS);
    assert_false(device_statistics(bench->device)->has_compiled);
    assert_int_equal(counted.submissions, 1);
    assert_int_equal(counted.passes, 2);
    assert_int_equal(counted.barriers, 4); /* for each pass, for the resolve, and for the host */
    expect_words(bench, "fb", 0, WORDS(0xff0000ff, 0xff0000ff, 0xff0000ff, 0xff0000ff));
}

/* The second pass samples the first one's image only after it has drawn without it. */
TEST(a_frame_is_submitted_as_an_application_would)
{
    on_both(arena,
            "SHADER vertex vs PASSTHROUGH\n"
            "SHADER fragment red GLSL\n#version 450\nlayout(location = 0) out vec4 color;\n"
            "void main() { color = vec4(1, 0, 0, 1); }\nEND\n"
            "SHADER fragment copy GLSL\n#version 450\nlayout(location = 0) out vec4 color;\n"
            "layout(binding = 0) uniform sampler2D image;\n"
            "void main() { color = texture(image, vec2(0.5)); }\nEND\n"
            "IMAGE ms FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 2 HEIGHT 2 SAMPLES 4\n"
            "BUFFER resolved FORMAT R8G8B8A8_UNORM\nBUFFER fb FORMAT R8G8B8A8_UNORM\nSAMPLER s\n"
            "PIPELINE graphics first\nATTACH vs\nATTACH red\nFRAMEBUFFER_SIZE 2 2\n"
            "BIND BUFFER ms AS color LOCATION 0\nBIND BUFFER resolved AS resolve\nEND\n"
            "PIPELINE graphics plain\nATTACH vs\nATTACH red\nFRAMEBUFFER_SIZE 2 2\n"
            "BIND BUFFER fb AS color LOCATION 0\nEND\n"
            "PIPELINE graphics textured\nATTACH vs\nATTACH copy\nFRAMEBUFFER_SIZE 2 2\n"
            "BIND BUFFER fb AS color LOCATION 0\n"
            "BIND BUFFER resolved AS combined_image_sampler SAMPLER s DESCRIPTOR_SET 0 BINDING 0\n"
            "END\n"
            "CLEAR first\nREPEAT 50\nRUN first DRAW_RECT POS 0 0 SIZE 2 2\nEND\n"
            "CLEAR plain\nREPEAT 50\nRUN plain DRAW_RECT POS 0 0 SIZE 2 2\n"
            "RUN textured DRAW_RECT POS 0 0 SIZE 2 2\nEND\n",
            run_frame);
}

static void run_blocks(struct bench *bench)
{
    const struct image *blocks = add_image(bench, "heap", 0, "BC1_RGBA_UNORM_BLOCK", 2, 1);
    const struct image *plain = add_image(bench, "heap", 256, "R8G8B8A8_UNORM", 1, 1);
    /* The second layer's block has blue and red, above transparent black and blue. */
    write_words(bench, "data", WORDS(0, 0, 0xf800001f, 0x0304));
    struct image_box layers = box_of(blocks, ASPECT_COLOR);
    layers.depth = 2;
    add(bench,
        (struct command){COMMAND_COPY_TO_IMAGE,
                         .buffer_image_copy = {range_in(bench, "data", 0, 16), 4, 4, layers}});
    struct image_box second = box_of(blocks, ASPECT_COLOR);
    second.z = 1;
    add(bench, (struct command){COMMAND_BLIT, .transfer = {second, box_of(plain, ASPECT_COLOR)}});
    expect_words(bench, "heap", 256, WORDS(0xffff0000, 0xff0000ff, 0, 0xffff0000));
    expect_words(bench, "heap", 0, WORDS(0, 0, 0xf800001f, 0x0304, 0));
}

TEST(compressed_images_are_copied_by_block_and_blitted_by_texel)
{
    on_both(arena, two_heaps, run_blocks);
}

static const char sampling_views[] =
    "SHADER vertex vs GLSL TARGET_ENV spv1.3\n"
    "#version 460\n"
    "#extension GL_EXT_multiview : require\n"
    "layout(location = 0) flat out uint view;\n"
    "void main() {\n"
    "    view = gl_ViewIndex;\n"
    "    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);\n"
    "}\nEND\n"
    "SHADER fragment fs GLSL TARGET_ENV spv1.3\n"
    "#version 460\n"
    "#extension GL_EXT_multiview : require\n"
    "layout(binding = 0) uniform sampler2D image;\n"
    "layout(location = 0) flat in uint view;\n"
    "layout(location = 0) out uint color;\n"
    "void main() {\n"
    "    color = uint(texture(image, vec2(-1, 0)).r) + 10 * view + gl_ViewIndex;\n"
    "}\nEND\n"
    "BUFFER fb FORMAT R32_UINT\n"
    "BUFFER heap DATA_TYPE uint32 SIZE 256 FILL 0\n"
    "IMAGE image FORMAT R32_SFLOAT DIM_2D WIDTH 1 HEIGHT 1 FILL 0\n"
    "SAMPLER sampler ADDRESS_MODE_U clamp_to_border\n"
    "PIPELINE graphics p\nATTACH vs\nATTACH fs\nFRAMEBUFFER_SIZE 2 2\n"
    "BIND BUFFER image AS combined_image_sampler SAMPLER sampler DESCRIPTOR_SET 0 BINDING 0\n"
    "BIND BUFFER fb AS color LOCATION 0\nEND\n"
    "RUN p DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT 3\n";

/* Gives a copy of an object an id of its own. */
static void add_copy(struct bench *bench, struct object *object)
{
    object->id = bench->next_id++;
    device_add(bench->device, bench->arena->diag, object);
    assert_string_equal(bench->arena->diag->message, "");
}

#define COPY_OF(bench, pointer) arena_copy((bench)->arena, pointer, sizeof *(pointer))

/* To layers 1 and 2 of an image at the start of the heap. */
static void draw_two_views(struct bench *bench, struct command draw)
{
    struct pipeline *pipeline = COPY_OF(bench, draw.draw.pipeline);
    pipeline->is_multiview = true;
    add_copy(bench, &pipeline->object);
    const struct image_view layers = view_of(add_image(bench, "heap", 0, "R32_UINT", 3, 1));
    /* Lavapipe 22.3 puts every view of this draw in the first view's layer, so it gets one at a
     * time. */
    const bool is_host = bench->device->options.engine == ENGINE_VULKAN;
    const struct render_targets targets[] = {
        {{&layers}, NULL, 2, 2, .samples = 1, .view_mask = is_host ? 2 : 6},
        {{&layers}, NULL, 2, 2, .samples = 1, .view_mask = 4}};
    draw.draw.pipeline = pipeline;
    for (uint32_t i = 0; i <= is_host; i++) {
        draw.draw.targets = &targets[i];
        add(bench, draw);
    }
    submit(bench);
}

static void run_views(struct bench *bench)
{
    draw_two_views(bench, *capture_draw(bench->capture, 0));
    expect_words(bench, "heap", 0, WORDS(0, 0, 0, 0, 11, 11, 11, 11, 22, 22, 22, 22));
}

TEST(multiview_draws_each_view_to_its_layer)
{
    on_both(arena, sampling_views, run_views);
}

static void run_borders(struct bench *bench)
{
    struct command draw = *capture_draw(bench->capture, 0);
    const struct descriptor_set *original = draw.draw.bindings->sets[0].set;
    struct bound_set sets[2] = {0};
    for (uint32_t i = 0; i < COUNT_OF(sets); i++) {
        struct sampler *sampler = COPY_OF(bench, original->descriptors->sampler);
        sampler->state.border = BORDER_TABLE;
        sampler->border_color[0] = float_bits((float)(7 + i));
        add_copy(bench, &sampler->object);
        struct descriptor_set *set = COPY_OF(bench, original);
        set->descriptors = COPY_OF(bench, original->descriptors);
        set->descriptors->sampler = sampler;
        add_copy(bench, &set->object);
        sets[i].set = set;
    }
    const struct bindings bindings[] = {{&sets[0], .set_count = 1}, {&sets[1], .set_count = 1}};
    for (uint32_t i = 0; i < COUNT_OF(sets); i++) {
        draw.draw.bindings = &bindings[i];
        add(bench, draw);
        expect_words(bench, "fb", 0, WORDS(7 + i));
    }
}

TEST(each_sampler_has_its_own_border_colour)
{
    on_both(arena, sampling_views, run_borders);
}

static const char reading_an_attachment[] =
    "SHADER vertex vs PASSTHROUGH\n"
    "SHADER fragment fs GLSL\n"
    "#version 460\n"
    "layout(input_attachment_index = 0, binding = 0) uniform usubpassInput earlier;\n"
    "layout(location = 0) out uint color;\n"
    "void main() { color = subpassLoad(earlier).r; }\nEND\n"
    "BUFFER fb FORMAT R32_UINT\n"
    "BUFFER heap DATA_TYPE uint32 SIZE 256 FILL 0\n"
    "IMAGE image FORMAT R32_UINT DIM_2D WIDTH 2 HEIGHT 2 FILL 0\n"
    "PIPELINE graphics p\nATTACH vs\nATTACH fs\nFRAMEBUFFER_SIZE 2 2\n"
    "BIND BUFFER image AS input_attachment DESCRIPTOR_SET 0 BINDING 0\n"
    "BIND BUFFER fb AS color LOCATION 0\nEND\n"
    "RUN p DRAW_RECT POS 0 0 SIZE 2 2\n";

static void run_attachment_views(struct bench *bench)
{
    struct command draw = *capture_draw(bench->capture, 0);
    const struct image_view input = view_of(add_image(bench, "heap", 256, "R32_UINT", 3, 1));
    struct descriptor_set *set = COPY_OF(bench, draw.draw.bindings->sets[0].set);
    set->descriptors = &(struct descriptor){.view = &input};
    add_copy(bench, &set->object);
    draw.draw.bindings = &(struct bindings){&(struct bound_set){.set = set}, .set_count = 1};
    add(bench, (struct command){COMMAND_WRITE_BUFFER,
                                .buffer_write = {range_in(bench, "heap", 272, 16), .word = 5}});
    add(bench, (struct command){COMMAND_WRITE_BUFFER,
                                .buffer_write = {range_in(bench, "heap", 288, 16), .word = 6}});
    draw_two_views(bench, draw);
    expect_words(bench, "heap", 0, WORDS(0, 0, 0, 0, 5, 5, 5, 5, 6, 6, 6, 6));
}

TEST(under_multiview_an_input_attachment_is_read_at_the_views_layer)
{
    on_both(arena, reading_an_attachment, run_attachment_views);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transfers_see_each_form_of_a_memory),
        cmocka_unit_test(depth_and_stencil_share_a_texel),
        cmocka_unit_test(a_resolve_averages_in_the_format_of_its_views),
        cmocka_unit_test(every_sample_is_loaded_and_read_back),
        cmocka_unit_test(indirect_commands_take_their_arguments_from_memory),
        cmocka_unit_test(a_query_spans_passes_and_submissions),
        cmocka_unit_test(a_frame_is_submitted_as_an_application_would),
        cmocka_unit_test(compressed_images_are_copied_by_block_and_blitted_by_texel),
        cmocka_unit_test(multiview_draws_each_view_to_its_layer),
        cmocka_unit_test(each_sampler_has_its_own_border_colour),
        cmocka_unit_test(under_multiview_an_input_attachment_is_read_at_the_views_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
