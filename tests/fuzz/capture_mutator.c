#include "tests/fuzz/capture_mutator.h"

#include <endian.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "driver/capture/file/container.h"

/* A member of an object, or an element of an array. */
struct slot {
    json_t *parent, *value;
    const char *key;
    size_t index;
};

struct choice {
    unsigned *seed;
    const char *wanted_key; /* null for any */
    size_t seen;
    struct slot chosen;
};

static size_t random_below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

/* Every slot under `parent` is as likely to be chosen. */
static void choose_slot(struct choice *choice, json_t *parent)
{
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++) {
        const struct slot slot = {
            parent, member ? json_object_iter_value(member) : json_array_get(parent, i),
            json_object_iter_key(member), i};
        if ((!choice->wanted_key || (slot.key && strcmp(slot.key, choice->wanted_key) == 0)) &&
            random_below(choice->seed, ++choice->seen) == 0)
            choice->chosen = slot;
        choose_slot(choice, slot.value);
        member = json_object_iter_next(parent, member);
    }
}

static json_t *other_number(unsigned *seed, json_int_t old)
{
    const json_int_t power = (json_int_t)1 << random_below(seed, 33);
    const json_int_t numbers[] = {old + 1, old - 1, old * 2,   old / 2,
                                  power,   -power,  power - 1, (json_int_t)random_below(seed, 16)};
    return json_integer(numbers[random_below(seed, COUNT_OF(numbers))]);
}

/* A number is changed. Anything may be removed, or replaced by a value that has its name. */
static void change_slot(unsigned *seed, json_t *root)
{
    struct choice target = {.seed = seed};
    choose_slot(&target, root);
    const struct slot slot = target.chosen;
    if (!slot.value)
        return;
    struct choice donor = {seed, .wanted_key = slot.key};
    choose_slot(&donor, slot.key ? root : slot.parent);
    json_t *value = random_below(seed, 6) == 0 ? NULL
                    : json_is_number(slot.value) && random_below(seed, 8)
                        ? other_number(seed, json_integer_value(slot.value))
                        : json_deep_copy(donor.chosen.value);
    if (slot.key && value)
        json_object_set_new(slot.parent, slot.key, value);
    else if (slot.key)
        json_object_del(slot.parent, slot.key);
    else if (value)
        json_array_set_new(slot.parent, slot.index, value);
    else
        json_array_remove(slot.parent, slot.index);
}

size_t capture_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t length;
    if (size < sizeof length)
        return 0;
    memcpy(&length, data, sizeof length);
    length = le64toh(length);
    if (length > size || sizeof length + container_padded(length) > size)
        return 0;
    json_t *root = json_loadb((const char *)data + sizeof length, length, 0, NULL);
    if (!root)
        return 0;
    change_slot(&seed, root);

    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9);
    const size_t new_length = json_dumpb(root, NULL, 0, flags);
    const size_t start = sizeof length + container_padded(length),
                 new_start = sizeof length + container_padded(new_length),
                 new_size = new_start + size - start;
    if (new_size <= max_size) {
        memmove(data + new_start, data + start, size - start);
        memset(data, 0, new_start);
        memcpy(data, &(uint64_t){htole64(new_length)}, sizeof length);
        json_dumpb(root, (char *)data + sizeof length, new_length, flags);
    }
    json_decref(root);
    return new_size <= max_size ? new_size : 0;
}
