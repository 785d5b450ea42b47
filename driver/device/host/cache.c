#include "driver/device/host/cache.h"

#include "driver/device/host/memory.h"

/* No device asks for more alignment than this. */
enum { SCRATCH_ALIGNMENT = 256, SCRATCH_BLOCK_BYTES = 1 << 20 };

void *cache_entry(struct host *host, enum cached_kind kind, const void *key, size_t key_size,
                  size_t size)
{
    struct host_cache *cache = &host->cache;
    cache->tables[kind].arena = &cache->arena;
    void **slot = map_slot(&cache->tables[kind], key, key_size);
    if (!*slot)
        *slot = arena_allocate(&cache->arena, 1, size, _Alignof(max_align_t));
    return *slot;
}

void cache_adopt(struct host *host, VkObjectType type, const void *handle)
{
    struct owned_handle owned = {.type = type};
    memcpy(&owned.handle, handle, sizeof owned.handle);
    PUSH(&host->cache.arena, host->cache.handles, owned);
}

static void add_scratch_block(struct host *host, uint64_t size)
{
    struct mapped_buffer block = {0};
    const bool is_made = mapped_buffer_create(host, &block, size);
    cache_adopt(host, VK_OBJECT_TYPE_DEVICE_MEMORY, &block.memory);
    cache_adopt(host, VK_OBJECT_TYPE_BUFFER, &block.buffer);
    if (!is_made)
        diag_rethrow(&host->diag);
    PUSH(&host->cache.arena, host->cache.scratch_blocks,
         (struct mapped_range){block.buffer, block.memory, 0, size, block.bytes});
}

struct mapped_range cache_scratch(struct host *host, uint64_t size)
{
    struct host_cache *cache = &host->cache;
    const uint64_t room = (size + SCRATCH_ALIGNMENT - 1) & -(uint64_t)SCRATCH_ALIGNMENT;
    for (;; cache->scratch_block++, cache->scratch_used = 0) {
        if (cache->scratch_block == cache->scratch_blocks.count)
            add_scratch_block(host, MAX(room, SCRATCH_BLOCK_BYTES));
        const struct mapped_range *block = &cache->scratch_blocks.items[cache->scratch_block];
        const uint64_t offset = cache->scratch_used;
        if (offset + room <= block->size) {
            cache->scratch_used += room;
            return (struct mapped_range){block->buffer, block->memory, offset, size,
                                         block->bytes + offset};
        }
    }
}

void cache_rewind_scratch(struct host *host)
{
    host->cache.scratch_block = 0;
    host->cache.scratch_used = 0;
}

static void destroy_handle(const struct host *host, const struct owned_handle *owned)
{
#define DESTROY(TYPE, Type, function)                          \
    case VK_OBJECT_TYPE_##TYPE: {                              \
        Vk##Type handle;                                       \
        memcpy(&handle, &owned->handle, sizeof owned->handle); \
        host->function(host->handle, handle, NULL);            \
        break;                                                 \
    }
    switch (owned->type) {
        DESTROY(BUFFER, Buffer, DestroyBuffer)
        DESTROY(BUFFER_VIEW, BufferView, DestroyBufferView)
        DESTROY(DESCRIPTOR_POOL, DescriptorPool, DestroyDescriptorPool)
        DESTROY(DEVICE_MEMORY, DeviceMemory, FreeMemory)
        DESTROY(FRAMEBUFFER, Framebuffer, DestroyFramebuffer)
        DESTROY(IMAGE_VIEW, ImageView, DestroyImageView)
        DESTROY(PIPELINE, Pipeline, DestroyPipeline)
        DESTROY(RENDER_PASS, RenderPass, DestroyRenderPass)
        DESTROY(SAMPLER, Sampler, DestroySampler)
    default: break;
    }
#undef DESTROY
}

void cache_clear(struct host *host)
{
    struct host_cache *cache = &host->cache;
    while (cache->handles.count)
        destroy_handle(host, &cache->handles.items[--cache->handles.count]);
    arena_release(&cache->arena);
    *cache = (struct host_cache){.arena.diag = &host->diag};
}
