#include "driver/device/simulator/queries.h"

#include "driver/device/simulator/queue.h"

static void publish(struct query_slot *slot, uint64_t value)
{
    __atomic_store_n(&slot->value, value, __ATOMIC_RELAXED);
    __atomic_store_n(&slot->is_available, 1, __ATOMIC_RELEASE);
}

void query_begin_occlusion(struct simulator *simulator, const struct command *command)
{
    (void)command;
    queue_finish(simulator);
    simulator->samples_before_query = simulator->samples_passed;
}

void query_end_occlusion(struct simulator *simulator, const struct command *command)
{
    struct query_slot *slot = queue_access(simulator, &command->query, sizeof *slot);
    publish(slot, simulator->samples_passed - simulator->samples_before_query);
}

/* Time is the GPU's own, so that every run gives the same. Without the clock, each instruction of
 * each wave counts as a nanosecond. */
void query_write_timestamp(struct simulator *simulator, const struct command *command)
{
    struct query_slot *slot = queue_access(simulator, &command->query, sizeof *slot);
    const struct device *device = &simulator->device;
    publish(slot, device->statistics.cycles
                      ? device->statistics.cycles * 1000 / device->options.timing.clock_mhz
                      : device->statistics.wave_instructions);
}

void query_copy_results(struct simulator *simulator, const struct command *command)
{
    const struct query_copy *copy = &command->query_copy;
    const uint64_t count = copy->slots.size / sizeof(struct query_slot);
    const size_t bytes = copy->is_64_bit ? sizeof(uint64_t) : sizeof(uint32_t);
    if (!count)
        return;
    const struct query_slot *slots = queue_access(simulator, &copy->slots, copy->slots.size);
    uint8_t *results = queue_access(
        simulator, &copy->to, (count - 1) * copy->stride + (1u + copy->with_availability) * bytes);
    for (uint64_t i = 0; i < count; i++) {
        if (slots[i].is_available || copy->takes_partial)
            memcpy(results + i * copy->stride, &slots[i].value, bytes);
        if (copy->with_availability)
            memcpy(results + i * copy->stride + bytes, &slots[i].is_available, bytes);
    }
}
