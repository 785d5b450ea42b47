/* The address space, as a sorted list of blocks. */
#include "sim/memory/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/pages.h"

enum { FIRST_ADDRESS = 0x100000, BLOCK_ALIGNMENT = 256, GAP = 1024, HOST_ALIGNMENT = 64 };

/* Where the next block goes, or 0 if it would not fit. */
static uint32_t next_address(const struct gpu_memory *memory, struct diag *diag, uint64_t size)
{
    uint64_t address = FIRST_ADDRESS;
    if (memory->count) {
        const struct gpu_span *last = &memory->mappings[memory->count - 1].span;
        address = (uint64_t)last->address + last->size + GAP + BLOCK_ALIGNMENT - 1;
        address -= address % BLOCK_ALIGNMENT;
    }
    if (size <= UINT32_MAX && address + size <= UINT32_MAX)
        return (uint32_t)address;
    diag_fail(diag, STATUS_BAD_INPUT, "%llu more bytes do not fit in the GPU's 4 GiB of memory",
              (unsigned long long)size);
    return 0;
}

static bool make_room(struct gpu_memory *memory)
{
    if (memory->count < memory->capacity)
        return true;
    uint32_t capacity = MAX(2 * memory->capacity, 32);
    struct gpu_mapping *mappings = realloc(memory->mappings, capacity * sizeof *mappings);
    if (!mappings)
        return false;
    memory->mappings = mappings;
    memory->capacity = capacity;
    return true;
}

static struct gpu_span out_of_memory(struct diag *diag, uint64_t size)
{
    diag_fail(diag, STATUS_BAD_INPUT, "out of memory for a GPU block of %llu bytes",
              (unsigned long long)size);
    return (struct gpu_span){0};
}

static struct gpu_span allocate_at(struct gpu_memory *memory, struct diag *diag, uint32_t address,
                                   uint64_t size)
{
    /* calloc, because the pages of a large block then cost nothing until they are touched. */
    uint8_t *owned = make_room(memory) ? calloc(1, size + HOST_ALIGNMENT) : NULL;
    if (!owned)
        return out_of_memory(diag, size);
    prefer_huge_pages(owned, size);
    struct gpu_span span = {owned + -(uintptr_t)owned % HOST_ALIGNMENT, address, (uint32_t)size};
    memory->mappings[memory->count++] = (struct gpu_mapping){span, owned};
    return span;
}

struct gpu_span gpu_memory_allocate(struct gpu_memory *memory, struct diag *diag, uint64_t size)
{
    const uint32_t address = next_address(memory, diag, size);
    return address ? allocate_at(memory, diag, address, size) : (struct gpu_span){0};
}

struct gpu_span gpu_memory_allocate_at_zero(struct gpu_memory *memory, struct diag *diag,
                                            uint32_t size)
{
    return allocate_at(memory, diag, 0, size);
}

struct gpu_span gpu_memory_add_code(struct gpu_memory *memory, struct diag *diag,
                                    const uint32_t *words, uint32_t count)
{
    /* Instruction prefetch and wide loads of constants read a little beyond the end. */
    enum { CODE_PADDING = 64 };
    const struct gpu_span block =
        gpu_memory_allocate(memory, diag, count * sizeof *words + CODE_PADDING);
    if (block.data && count)
        memcpy(block.data, words, count * sizeof *words);
    return block;
}

struct gpu_span gpu_memory_map(struct gpu_memory *memory, struct diag *diag, void *data,
                               uint64_t size)
{
    uint32_t address = next_address(memory, diag, size);
    if (!address)
        return (struct gpu_span){0};
    if (!make_room(memory))
        return out_of_memory(diag, size);
    struct gpu_span span = {data, address, (uint32_t)size};
    memory->mappings[memory->count++] = (struct gpu_mapping){span, NULL};
    return span;
}

void gpu_memory_rewind(struct gpu_memory *memory, uint32_t count)
{
    while (memory->count > count)
        free(memory->mappings[--memory->count].owned);
}

void gpu_memory_release(struct gpu_memory *memory)
{
    gpu_memory_rewind(memory, 0);
    free(memory->mappings);
    *memory = (struct gpu_memory){0};
}

struct gpu_span gpu_memory_search(const struct gpu_memory *memory, uint32_t address, uint32_t *hint)
{
    if (!memory->count)
        return (struct gpu_span){0};
    const struct gpu_mapping *found = memory->mappings;
    for (uint32_t left = memory->count; left > 1; left -= left / 2)
        found += found[left / 2].span.address <= address ? left / 2 : 0;
    *hint = (uint32_t)(found - memory->mappings);
    return rest_of_span(found->span, address);
}

struct gpu_span gpu_memory_span(const struct gpu_memory *memory, uint64_t address)
{
    uint32_t hint;
    return gpu_memory_search(memory, (uint32_t)address, &hint);
}
