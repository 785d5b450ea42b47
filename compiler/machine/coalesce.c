#include "compiler/machine/coalesce.h"

#include "base/bits.h"
#include "base/map.h"

/* Tuples that overlap only in part make a wider bundle, and wide bundles are hard to place. */
enum { WIDEST_OVERLAP = 6 };

struct coalescer {
    const struct units *units;
    const struct affinities *affinities;
    struct arena *arena;
    struct bundles *bundles;
    struct map conflicts; /* the overlays of large bundles that have failed */
};

/* A proposed merge: the guest's first slot lies `shift` slots after the host's. */
struct overlay {
    struct bundle *host, *guest;
    int32_t shift;
};

static uint32_t alignment_of(const struct mir_register *reg)
{
    if (reg->file != MIR_SGPR || reg->dwords == 1)
        return 1;
    return reg->dwords == 2 ? 2 : 4;
}

struct bundles make_bundles(const struct mir_program *program, const struct liveness *liveness,
                            struct arena *arena)
{
    const uint32_t count = program->registers.count;
    const struct bundles bundles = {NEW_ARRAY(arena, struct bundle, count),
                                    NEW_ARRAY(arena, struct membership, count)};
    for (uint32_t r = 0; r < count; r++) {
        const struct mir_register *reg = &program->registers.items[r];
        bundles.all[r] = (struct bundle){
            .file = reg->file,
            .width = reg->dwords,
            .slots = &liveness->ranges[liveness->units.first[r]],
            .alignment = alignment_of(reg),
            .fixed = r < MIR_FIXED_REGISTERS,
            .members = 1,
            .first_member = r,
        };
        bundles.of[r].bundle = &bundles.all[r];
    }
    return bundles;
}

static const struct live_range *slot_of(const struct coalescer *coalescer, uint32_t unit)
{
    const uint32_t reg = coalescer->units->register_of[unit];
    const struct membership *member = &coalescer->bundles->of[reg];
    return &member->bundle->slots[member->slot + unit - coalescer->units->first[reg]];
}

static struct segment segment_at(const struct live_range *range, uint32_t index)
{
    return range->segments[skip_gap(range->segment_gap, index)];
}

static struct definition definition_at(const struct live_range *range, uint32_t index)
{
    return range->definitions[skip_gap(range->definition_gap, index)];
}

/* The index of the first at or after `position`, or the count. */
static uint32_t definition_from(const struct live_range *range, uint32_t position)
{
    uint32_t low = 0, high = range->definition_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (definition_at(range, middle).position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether a write of `writer` gives it a new value while `other` is live (Chaitin's rule). */
static bool overwrites(const struct coalescer *coalescer, const struct live_range *writer,
                       const struct live_range *other)
{
    for (uint32_t i = 0; i < writer->definition_count;) {
        const struct definition write = definition_at(writer, i);
        const uint32_t next = segment_after(other, write.position);
        if (next == other->segment_count)
            return false;
        /* Leaping from one list to the other makes the cost that of the shorter. */
        const uint32_t start = segment_at(other, next).start;
        if (start > (write.position | 1)) {
            i = definition_from(writer, start & ~1u);
            continue;
        }
        i++;
        const struct live_range *source =
            write.copied_unit == NO_UNIT ? NULL : slot_of(coalescer, write.copied_unit);
        if (source != other && source != writer)
            return true;
    }
    return false;
}

static bool can_overlay(const struct coalescer *coalescer, struct overlay overlay)
{
    const struct bundle *host = overlay.host, *guest = overlay.guest;
    const uint32_t shift = (uint32_t)overlay.shift;
    const uint32_t width = MAX(host->width, shift + guest->width);
    if (host->file != guest->file || (guest->fixed && (host->fixed || shift)))
        return false;
    const uint32_t widest = host->fixed ? host->width : guest->width;
    if (width >
        (host->fixed || guest->fixed ? widest : MAX(MAX(host->width, widest), WIDEST_OVERLAP)))
        return false;
    if ((host->phase + shift - guest->phase) % MIN(host->alignment, guest->alignment))
        return false;
    /* A fixed bundle cannot move to suit a stricter alignment. */
    if ((host->fixed && (shift - guest->phase) % guest->alignment) || (guest->fixed && host->phase))
        return false;

    for (uint32_t slot = shift; slot < MIN(host->width, shift + guest->width); slot++) {
        const struct live_range *ours = &host->slots[slot], *theirs = &guest->slots[slot - shift];
        if (overwrites(coalescer, ours, theirs) || overwrites(coalescer, theirs, ours))
            return false;
    }
    return true;
}

/* Moves a list's gap to `at`, and makes it hold `added` items. A list that has never had one is not
 * ours, and is copied. Merges come mostly in the order of the program, so the gap has not far to go
 * even in a register that takes a copy from each of thousands of paths. */
static void *move_gap(struct arena *arena, const void *list, size_t size, uint32_t count,
                      struct gap *gap, uint32_t at, uint32_t added)
{
    char *items = (char *)list;
    if (gap->size < added) {
        const uint32_t room = added + (count + added) / 2;
        char *wider = arena_allocate(arena, count + room, size, _Alignof(uint32_t));
        memcpy(wider, items, gap->at * size);
        memcpy(wider + (gap->at + room) * size, items + (gap->at + gap->size) * size,
               (count - gap->at) * size);
        items = wider;
        gap->size = room;
    }
    if (at < gap->at)
        memmove(items + (at + gap->size) * size, items + at * size, (gap->at - at) * size);
    else
        memmove(items + gap->at * size, items + (gap->at + gap->size) * size,
                (at - gap->at) * size);
    gap->at = at;
    return items;
}

static void add_segments(struct arena *arena, struct live_range *range,
                         const struct live_range *more)
{
    const uint32_t added = more->segment_count, start = segment_at(more, 0).start;
    struct gap *gap = &range->segment_gap;
    struct segment *segments =
        move_gap(arena, range->segments, sizeof *segments, range->segment_count, gap,
                 segment_after(range, start ? start - 1 : 0), added);
    const uint32_t end = range->segment_count + gap->size;
    uint32_t count = gap->at, i = gap->at + gap->size;
    for (uint32_t j = 0; j < added || (i < end && segments[i].start <= segments[count - 1].end);) {
        const bool is_old =
            j == added || (i < end && segments[i].start < segment_at(more, j).start);
        const struct segment next = is_old ? segments[i++] : segment_at(more, j++);
        if (count && segments[count - 1].end >= next.start)
            segments[count - 1].end = MAX(segments[count - 1].end, next.end);
        else
            segments[count++] = next;
    }
    *gap = (struct gap){count, i - count};
    range->segments = segments;
    range->segment_count = end - gap->size;
}

static void add_definitions(struct arena *arena, struct live_range *range,
                            const struct live_range *more)
{
    const uint32_t added = more->definition_count;
    struct gap *gap = &range->definition_gap;
    struct definition *list =
        move_gap(arena, range->definitions, sizeof *list, range->definition_count, gap,
                 definition_from(range, definition_at(more, 0).position), added);
    const uint32_t end = range->definition_count + gap->size;
    for (uint32_t i = gap->at + gap->size, j = 0; j < added; gap->at++)
        list[gap->at] = i < end && list[i].position < definition_at(more, j).position
                            ? list[i++]
                            : definition_at(more, j++);
    gap->size -= added;
    range->definitions = list;
    range->definition_count += added;
}

/* The shorter goes into the longer, since one register may take a copy from each of many paths. */
static struct live_range unite_ranges(struct arena *arena, struct live_range a, struct live_range b)
{
    if (!a.segment_count || !b.segment_count)
        return a.segment_count ? a : b;
    if (a.segment_count + a.definition_count < b.segment_count + b.definition_count)
        return unite_ranges(arena, b, a);
    add_segments(arena, &a, &b);
    if (b.definition_count)
        add_definitions(arena, &a, &b);
    return a;
}

static void adopt_members(struct bundles *bundles, struct overlay overlay)
{
    struct bundle *host = overlay.host, *guest = overlay.guest;
    for (; guest->members; guest->members--, host->members++) {
        const uint32_t reg = guest->first_member;
        struct membership *member = &bundles->of[reg];
        guest->first_member = member->next_member;
        *member =
            (struct membership){host, member->slot + (uint32_t)overlay.shift, host->first_member};
        host->first_member = reg;
    }
}

static void merge(struct coalescer *coalescer, struct overlay overlay)
{
    struct bundle *host = overlay.host;
    const struct bundle *guest = overlay.guest;
    const uint32_t shift = (uint32_t)overlay.shift;
    const uint32_t width = MAX(host->width, shift + guest->width);

    struct live_range *slots = NEW_ARRAY(coalescer->arena, struct live_range, width);
    memcpy(slots, host->slots, host->width * sizeof *slots);
    for (uint32_t i = 0; i < guest->width; i++)
        slots[shift + i] = unite_ranges(coalescer->arena, slots[shift + i], guest->slots[i]);
    host->slots = slots;
    host->width = width;
    host->fixed |= guest->fixed;
    if (guest->alignment > host->alignment) {
        host->alignment = guest->alignment;
        host->phase = (guest->phase - shift) % guest->alignment;
    }
    adopt_members(coalescer->bundles, overlay);
}

static bool is_large(const struct bundle *bundle)
{
    enum { LARGE = 64 };
    return bundle->members + bundle->slots[0].definition_count >= LARGE;
}

/* Two large bundles take long to compare, and may have a copy between them on every path. */
static void try_overlay(struct coalescer *coalescer, struct overlay overlay)
{
    const bool is_costly = is_large(overlay.host) && is_large(overlay.guest);
    const uintptr_t key[] = {(uintptr_t)overlay.host, (uintptr_t)overlay.guest,
                             (uintptr_t)overlay.shift};
    if (is_costly && map_find(&coalescer->conflicts, key, sizeof key))
        return;
    if (can_overlay(coalescer, overlay))
        merge(coalescer, overlay);
    else if (is_costly)
        *map_slot(&coalescer->conflicts, key, sizeof key) = overlay.host;
}

static void coalesce_copy(struct coalescer *coalescer, struct affinity copy)
{
    const struct bundles *bundles = coalescer->bundles;
    struct overlay overlay = {bundles->of[copy.destination].bundle, bundles->of[copy.source].bundle,
                              bundle_shift(bundles, copy)};
    if (overlay.shift < 0 || (overlay.shift == 0 && overlay.guest->members > overlay.host->members))
        overlay = (struct overlay){overlay.guest, overlay.host, -overlay.shift};
    if (overlay.host != overlay.guest)
        try_overlay(coalescer, overlay);
}

static void coalesce_block(struct coalescer *coalescer, const struct block_copies *block)
{
    for (uint32_t i = block->start; i < block->end; i++)
        coalesce_copy(coalescer, coalescer->affinities->copies.items[i]);
}

/* A merge costs the size of its result. Taking every other run of blocks, then every other one of
 * the rest, grows a variable that spans the shader by doubling rather than piece by piece. */
static void coalesce_at_depth(struct coalescer *coalescer, uint32_t count, uint32_t depth)
{
    enum { RUN = 32 };
    const struct block_copies *blocks = coalescer->affinities->blocks;
    for (uint32_t stride = RUN; stride - RUN < count; stride *= 2) {
        for (uint32_t start = stride - RUN; start < count; start += 2 * stride) {
            for (uint32_t index = start; index < MIN(start + RUN, count); index++) {
                if (blocks[index].loop_depth == depth)
                    coalesce_block(coalescer, &blocks[index]);
            }
        }
    }
}

void coalesce_copies(const struct mir_program *program, const struct liveness *liveness,
                     const struct affinities *affinities, struct arena *arena,
                     struct bundles *bundles)
{
    struct coalescer coalescer = {&liveness->units, affinities, arena, bundles, {.arena = arena}};
    uint32_t deepest = 0;
    for (uint32_t index = 0; index < program->blocks.count; index++)
        deepest = MAX(deepest, affinities->blocks[index].loop_depth);

    /* One merge can rule out another, so the copies that run most often choose first. */
    for (uint32_t depth = deepest + 1; depth--;)
        coalesce_at_depth(&coalescer, program->blocks.count, depth);

    /* Assignment reads the segments as a plain list. */
    for (struct bundle *bundle = bundles->all; bundle < bundles->all + program->registers.count;
         bundle++) {
        for (uint32_t i = 0; bundle->members > 1 && i < bundle->width; i++) {
            struct live_range *slot = &bundle->slots[i];
            if (slot->segment_gap.size)
                move_gap(arena, slot->segments, sizeof *slot->segments, slot->segment_count,
                         &slot->segment_gap, slot->segment_count, 0);
        }
    }
}
