/* The queue: several threads, events and semaphores, through the loader. */
#include <fenv.h>
#include <pthread.h>

#include "tests/support/vulkan.h"

enum { THREADS = 4, ROUNDS = 10, A_MOMENT = 20 * 1000 * 1000 /* nanoseconds */ };

static const char add_text[] = "layout(local_size_x = 64) in;\n"
                               "layout(constant_id = 0) const uint step = 1;\n"
                               "void main() { words[gl_LocalInvocationIndex] += step; }";

static VkPipeline adding_pipeline(const struct vulkan *vulkan, VkShaderModule shader, uint32_t step)
{
    const VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){0, 0, sizeof step},
                                            sizeof step, &step};
    VkPipeline pipeline;
    assert_vk(vulkan_compute_pipeline(vulkan, shader, &constants, &pipeline));
    return pipeline;
}

static void dispatch(const struct vulkan_job *job, VkPipeline pipeline)
{
    vkCmdBindPipeline(job->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(job->commands, 1, 1, 1);
}

struct worker {
    pthread_t thread;
    const struct vulkan *vulkan;
    VkShaderModule shader;
    pthread_mutex_t *queue_lock;
    uint32_t number, right_words;
};

static void *work(void *context)
{
    struct worker *worker = context;
    VkDevice device = worker->vulkan->device;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        /* Threads share half of their steps, and so the code that those compile to. */
        const uint32_t step = round % 2 ? 1000 * worker->number + round : round;
        const struct vulkan_job job = vulkan_job_create(worker->vulkan);
        VkPipeline pipeline = adding_pipeline(worker->vulkan, worker->shader, step);
        dispatch(&job, pipeline);
        pthread_mutex_lock(worker->queue_lock);
        vulkan_job_submit(&job, (VkSubmitInfo){0});
        pthread_mutex_unlock(worker->queue_lock);
        vkWaitForFences(device, 1, &job.fence, true, UINT64_MAX);
        for (uint32_t i = 0; i < VULKAN_PIXELS; i++)
            worker->right_words += job.words[i] == step;
        vkDestroyPipeline(device, pipeline, NULL);
        vulkan_job_destroy(&job);
    }
    return NULL;
}

TEST(threads_create_record_submit_and_destroy_at_once)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    VkShaderModule shader = vulkan_shader(&vulkan, arena, VK_SHADER_STAGE_COMPUTE_BIT, add_text);
    pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
    struct worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){
            .vulkan = &vulkan, .shader = shader, .queue_lock = &queue_lock, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        assert_int_equal(workers[i].right_words, ROUNDS * VULKAN_PIXELS);
    }
    vkDestroyShaderModule(vulkan.device, shader, NULL);
    vulkan_close(&vulkan);
}

static VkEvent create_event(const struct vulkan *vulkan)
{
    VkEvent event;
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    assert_vk(vkCreateEvent(vulkan->device, &info, NULL, &event));
    return event;
}

TEST(events_order_the_queue_and_the_host)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    VkEvent to_host = create_event(&vulkan), from_host = create_event(&vulkan);
    vkCmdFillBuffer(job.commands, job.buffer, 0, VK_WHOLE_SIZE, 1);
    vkCmdSetEvent(job.commands, to_host, VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdWaitEvents(job.commands, 1, &from_host, VK_PIPELINE_STAGE_HOST_BIT,
                    VK_PIPELINE_STAGE_TRANSFER_BIT, 0, NULL, 0, NULL, 0, NULL);
    vkCmdFillBuffer(job.commands, job.buffer, 0, VK_WHOLE_SIZE, 2);
    vkCmdResetEvent(job.commands, to_host, VK_PIPELINE_STAGE_TRANSFER_BIT);
    vulkan_job_submit(&job, (VkSubmitInfo){0});

    do
        assert_int_equal(vkWaitForFences(vulkan.device, 1, &job.fence, true, A_MOMENT), VK_TIMEOUT);
    while (vkGetEventStatus(vulkan.device, to_host) != VK_EVENT_SET);
    assert_int_equal(job.words[0], 1);
    assert_vk(vkSetEvent(vulkan.device, from_host));
    assert_vk(vkQueueWaitIdle(vulkan.queue));
    assert_int_equal(job.words[0], 2);
    assert_int_equal(vkGetEventStatus(vulkan.device, to_host), VK_EVENT_RESET);

    vkDestroyEvent(vulkan.device, to_host, NULL);
    vkDestroyEvent(vulkan.device, from_host, NULL);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

TEST(a_timeline_wait_may_come_before_its_signal)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    const PFN_vkSignalSemaphore signal =
        (PFN_vkSignalSemaphore)vkGetDeviceProcAddr(vulkan.device, "vkSignalSemaphoreKHR");
    const PFN_vkWaitSemaphores wait =
        (PFN_vkWaitSemaphores)vkGetDeviceProcAddr(vulkan.device, "vkWaitSemaphoresKHR");
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                            VK_SEMAPHORE_TYPE_TIMELINE, 1};
    VkSemaphore timeline;
    assert_vk(vkCreateSemaphore(
        vulkan.device, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0},
        NULL, &timeline));

    const uint64_t awaited = 5, signalled = 9;
    const VkTimelineSemaphoreSubmitInfo values = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &awaited, 1, &signalled};
    vkCmdFillBuffer(job.commands, job.buffer, 0, VK_WHOLE_SIZE, 3);
    vulkan_job_submit(
        &job,
        (VkSubmitInfo){.pNext = &values,
                       .waitSemaphoreCount = 1,
                       .pWaitSemaphores = &timeline,
                       .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
                       .signalSemaphoreCount = 1,
                       .pSignalSemaphores = &timeline});

    const VkSemaphoreWaitInfo done = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &timeline, &signalled};
    VkSemaphoreSignalInfo step = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline,
                                  awaited - 1};
    assert_vk(signal(vulkan.device, &step));
    assert_int_equal(wait(vulkan.device, &done, A_MOMENT), VK_TIMEOUT);
    assert_int_equal(job.words[0], 0);
    step.value = awaited;
    assert_vk(signal(vulkan.device, &step));
    assert_vk(wait(vulkan.device, &done, UINT64_MAX));
    assert_int_equal(job.words[0], 3);

    vkDestroySemaphore(vulkan.device, timeline, NULL);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

TEST(the_programs_rounding_mode_neither_matters_nor_changes)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    VkShaderModule shader =
        vulkan_shader(&vulkan, arena, VK_SHADER_STAGE_COMPUTE_BIT,
                      "layout(constant_id = 0) const float tiny = 1e-10;\n"
                      "void main() { words[0] = floatBitsToUint(1.0 + tiny);\n"
                      "              words[1] = floatBitsToUint(pushed.x + pushed.y); }");
    fesetround(FE_UPWARD);
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    VkPipeline pipeline;
    assert_vk(vulkan_compute_pipeline(&vulkan, shader, NULL, &pipeline));
    vkCmdPushConstants(job.commands, vulkan.layout, VK_SHADER_STAGE_ALL, 0, 8,
                       (float[]){1, 1e-10f});
    dispatch(&job, pipeline);
    assert_vk(vulkan_job_run(&job));
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_int_equal(job.words[0], 0x3f800000);
    assert_int_equal(job.words[1], 0x3f800000);

    vkDestroyPipeline(vulkan.device, pipeline, NULL);
    vkDestroyShaderModule(vulkan.device, shader, NULL);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_create_record_submit_and_destroy_at_once),
        cmocka_unit_test(events_order_the_queue_and_the_host),
        cmocka_unit_test(a_timeline_wait_may_come_before_its_signal),
        cmocka_unit_test(the_programs_rounding_mode_neither_matters_nor_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
