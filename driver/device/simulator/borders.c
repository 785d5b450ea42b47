/* What the device keeps for a sampler is the count of its entry's users. */
#include "driver/device/simulator/borders.h"

#include "driver/device/simulator/simulator.h"

/* An entry that has the colour, else a free one; null if the table is full. */
static uint32_t *take_entry(struct border_table *table, const uint32_t color[4])
{
    uint32_t chosen = BORDER_TABLE_COLORS;
    for (uint32_t i = 0; i < BORDER_TABLE_COLORS; i++) {
        if (!table->users[i]) {
            chosen = MIN(chosen, i);
        } else if (memcmp(table->colors.data + i * BORDER_COLOR_BYTES, color, BORDER_COLOR_BYTES) ==
                   0) {
            chosen = i;
            break;
        }
    }
    if (chosen == BORDER_TABLE_COLORS)
        return NULL;
    if (!table->users[chosen]++)
        memcpy(table->colors.data + chosen * BORDER_COLOR_BYTES, color, BORDER_COLOR_BYTES);
    return &table->users[chosen];
}

void borders_add_sampler(struct device *device, struct diag *diag, const struct object *object,
                         void **state)
{
    const struct sampler *sampler = (const struct sampler *)object;
    if (sampler->state.border != BORDER_TABLE)
        return;
    struct simulator *simulator = simulator_of(device);
    struct border_table *table = &simulator->borders;
    pthread_mutex_lock(&device->lock);
    if (!table->colors.data) {
        table->colors = gpu_memory_allocate(&simulator->memory, diag,
                                            (uint64_t)BORDER_TABLE_COLORS * BORDER_COLOR_BYTES);
        table->address = table->colors.address;
    }
    const bool has_table = table->colors.data;
    *state = has_table ? take_entry(table, sampler->border_color) : NULL;
    pthread_mutex_unlock(&device->lock);
    if (!has_table)
        diag_rethrow(diag);
    if (!*state)
        diag_throw(diag, STATUS_BAD_INPUT, "a device holds at most %d custom border colours",
                   BORDER_TABLE_COLORS);
}

void borders_remove_sampler(struct device *device, void *state)
{
    uint32_t *users = state;
    pthread_mutex_lock(&device->lock);
    --*users;
    pthread_mutex_unlock(&device->lock);
}

struct sampler_descriptor borders_describe(const struct device *device,
                                           const struct sampler *sampler)
{
    struct sampler_descriptor descriptor = sampler->state;
    if (descriptor.border == BORDER_TABLE) {
        const uint32_t *users = device_state_of(device, &sampler->object);
        descriptor.border_index =
            (uint32_t)(users - ((const struct simulator *)device)->borders.users);
    }
    return descriptor;
}
