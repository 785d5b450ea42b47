/* Memory stays flat in a program that creates and destroys a pipeline and an image in each frame.
 *
 *     memory_test [FRAMES]
 */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/vulkan.h"

/* What the allocator's own caches and rounding may account for. */
enum { HEAP_SLACK = 32 << 10, MAPPED_SLACK = 4 << 20 };

static uint32_t frames = 200;

struct usage {
    size_t heap, mapped, resident;
};

/* A sanitizer's heap reads as empty here, and it finds leaks itself. */
static struct usage measure(void)
{
    const struct mallinfo2 heap = mallinfo2();
    char line[128] = "", *rest;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    const size_t page = (size_t)getpagesize(), mapped = strtoul(line, &rest, 10) * page;
    return (struct usage){heap.uordblks + heap.hblkhd, mapped, strtoul(rest, NULL, 10) * page};
}

/* No two frames have the same shader, so none can reuse another's code. */
static void draw_frame(const struct vulkan *vulkan, struct arena *arena, uint32_t frame)
{
    const struct vulkan_job job = vulkan_job_create(vulkan);
    const struct vulkan_image image = vulkan_image_create(vulkan, VK_SAMPLE_COUNT_1_BIT);
    VkRenderPass pass = vulkan_simple_pass(vulkan, 0);
    VkFramebuffer framebuffer = vulkan_framebuffer(vulkan, pass, 1, &image.view);
    VkPipeline pipeline = vulkan_graphics_pipeline(
        vulkan, arena, pass, 0, VK_SAMPLE_COUNT_1_BIT,
        arena_printf(arena,
                     "layout(location = 0) out vec4 color;\n"
                     "void main() { color = unpackUnorm4x8(%uu + uint(gl_FragCoord.x)); }",
                     frame));
    vulkan_begin_pass(job.commands, pass, framebuffer, VK_SUBPASS_CONTENTS_INLINE);
    vulkan_draw_columns(job.commands, pipeline, VULKAN_SIDE);
    vkCmdEndRenderPass(job.commands);
    vulkan_job_read(&job, &image, 0);
    assert_vk(vulkan_job_run(&job));
    assert_int_equal(job.words[1], frame + 1);

    vkDestroyPipeline(vulkan->device, pipeline, NULL);
    vkDestroyFramebuffer(vulkan->device, framebuffer, NULL);
    vkDestroyRenderPass(vulkan->device, pass, NULL);
    vulkan_image_destroy(vulkan, &image);
    vulkan_job_destroy(&job);
    arena_release(arena);
}

static void print_usage(uint32_t frame, struct usage usage)
{
    printf("after %u frames: heap %zu KiB, mapped %zu KiB, resident %zu KiB\n", frame,
           usage.heap >> 10, usage.mapped >> 10, usage.resident >> 10);
}

TEST(memory_is_flat)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const uint32_t warm = frames / 5;
    struct usage early = {0};
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (frame == warm)
            early = measure();
        draw_frame(&vulkan, arena, frame);
    }
    const struct usage late = measure();
    print_usage(warm, early);
    print_usage(frames, late);
    assert_in_range(late.heap, 0, early.heap + HEAP_SLACK);
    if (late.heap)
        assert_in_range(late.mapped, 0, early.mapped + MAPPED_SLACK);
    vulkan_close(&vulkan);
}

int main(int count, char **arguments)
{
    if (count > 1)
        frames = (uint32_t)strtoul(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_is_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
