#include "compiler/machine/coalesce.h"

#include "base/bits.h"

/* Tuples that overlap only in part make a wider bundle, and wide bundles are hard to place. */
enum { WIDEST_OVERLAP = 6 };

struct coalescer {
    const struct units *units;
    const struct affinities *affinities;
    struct arena *arena;
    struct bundles *bundles;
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

/* The index of the first at or after `position`, or the count. */
static uint32_t definition_from(const struct live_range *range, uint32_t position)
{
    uint32_t low = 0, high = range->definition_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (range->definitions[middle].position < position)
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
    if (!other->segment_count)
        return false;
    const uint32_t end = definition_from(writer, other->segments[other->segment_count - 1].end);
    for (uint32_t i = definition_from(writer, other->segments[0].start & ~1u); i < end; i++) {
        const struct definition *write = &writer->definitions[i];
        if (!is_live_at(other, write->position) && !is_live_at(other, write->position | 1))
            continue;
        const struct live_range *source =
            write->copied_unit == NO_UNIT ? NULL : slot_of(coalescer, write->copied_unit);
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

/* Opens a gap of `added` items at `at`. A list with no room yet is not ours, and is copied. */
static void *widen(struct arena *arena, const void *items, size_t size, uint32_t count,
                   uint32_t *room, uint32_t at, uint32_t added)
{
    char *wider = (char *)items;
    if (count + added > *room) {
        *room = (count + added) * 3 / 2;
        wider = memcpy(arena_allocate(arena, *room, size, _Alignof(uint32_t)), items, count * size);
    }
    memmove(wider + (at + added) * size, wider + at * size, (count - at) * size);
    return wider;
}

static void add_segments(struct arena *arena, struct live_range *range,
                         const struct live_range *more)
{
    const uint32_t added = more->segment_count, start = more->segments[0].start;
    const uint32_t total = range->segment_count + added;
    const uint32_t first = segment_after(range, start ? start - 1 : 0);
    struct segment *segments = widen(arena, range->segments, sizeof *segments, range->segment_count,
                                     &range->segment_room, first, added);
    uint32_t count = first, i = first + added;
    for (uint32_t j = 0;
         j < added || (i < total && segments[i].start <= segments[count - 1].end);) {
        const bool is_old =
            j == added || (i < total && segments[i].start < more->segments[j].start);
        const struct segment next = is_old ? segments[i++] : more->segments[j++];
        if (count && segments[count - 1].end >= next.start)
            segments[count - 1].end = MAX(segments[count - 1].end, next.end);
        else
            segments[count++] = next;
    }
    memmove(segments + count, segments + i, (total - i) * sizeof *segments);
    range->segments = segments;
    range->segment_count = count + total - i;
}

static void add_definitions(struct arena *arena, struct live_range *range,
                            const struct live_range *more)
{
    const uint32_t added = more->definition_count, total = range->definition_count + added;
    const uint32_t first = definition_from(range, more->definitions[0].position);
    struct definition *list = widen(arena, range->definitions, sizeof *list,
                                    range->definition_count, &range->definition_room, first, added);
    for (uint32_t count = first, i = first + added, j = 0; j < added; count++)
        list[count] = i < total && list[i].position < more->definitions[j].position
                          ? list[i++]
                          : more->definitions[j++];
    range->definitions = list;
    range->definition_count = total;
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

static void coalesce_copy(struct coalescer *coalescer, struct affinity copy)
{
    const struct bundles *bundles = coalescer->bundles;
    struct overlay overlay = {bundles->of[copy.destination].bundle, bundles->of[copy.source].bundle,
                              bundle_shift(bundles, copy)};
    if (overlay.shift < 0 || (overlay.shift == 0 && overlay.guest->members > overlay.host->members))
        overlay = (struct overlay){overlay.guest, overlay.host, -overlay.shift};
    if (overlay.host != overlay.guest && can_overlay(coalescer, overlay))
        merge(coalescer, overlay);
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
    struct coalescer coalescer = {&liveness->units, affinities, arena, bundles};
    uint32_t deepest = 0;
    for (uint32_t index = 0; index < program->blocks.count; index++)
        deepest = MAX(deepest, affinities->blocks[index].loop_depth);

    /* One merge can rule out another, so the copies that run most often choose first. */
    for (uint32_t depth = deepest + 1; depth--;)
        coalesce_at_depth(&coalescer, program->blocks.count, depth);
}
