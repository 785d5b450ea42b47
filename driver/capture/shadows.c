#include "driver/capture/shadows.h"

#include "base/bits.h"

/* Changes that lie closer together than the gap make one write. */
enum { STRIDE = 256, LONGEST_GAP = 32 };

struct shadow *shadow_create(struct arena *arena, const struct memory *memory, const uint8_t *live)
{
    struct shadow *shadow = NEW(arena, struct shadow);
    shadow->live = live;
    shadow->initial = arena_allocate_sparse(arena, memory->size + 1, STRIDE);
    shadow->current = arena_allocate_sparse(arena, memory->size + 1, STRIDE);
    return shadow;
}

static void learn_outside(struct shadow *shadow, struct byte_span span, uint32_t first_known)
{
    for (uint32_t i = first_known; i < shadow->known.count && span.start < span.end; i++) {
        const struct byte_span known = shadow->known.items[i];
        if (known.end <= span.start || span.end <= known.start)
            continue;
        if (span.start < known.start)
            learn_outside(shadow, (struct byte_span){span.start, known.start}, i + 1);
        span.start = known.end;
    }
    if (span.start >= span.end)
        return;
    shadow_follow(shadow, span);
    memcpy(shadow->initial + span.start, shadow->current + span.start, span.end - span.start);
}

void shadow_learn(struct arena *arena, struct shadow *shadow, struct byte_span span)
{
    learn_outside(shadow, span, 0);
    PUSH(arena, shadow->known, span);
}

struct byte_span shadow_next_change(struct shadow *shadow, struct byte_span *rest)
{
    uint64_t at = rest->start;
    while (rest->end - at >= STRIDE && memcmp(shadow->live + at, shadow->current + at, STRIDE) == 0)
        at += STRIDE;
    while (at < rest->end && shadow->live[at] == shadow->current[at])
        at++;
    struct byte_span change = {at, at};
    for (; at < rest->end && at - change.end <= LONGEST_GAP; at++)
        if (at == change.start || shadow->live[at] != shadow->current[at])
            change.end = at + 1;
    rest->start = at;
    shadow_follow(shadow, change);
    return change;
}

void shadow_follow(struct shadow *shadow, struct byte_span span)
{
    memcpy(shadow->current + span.start, shadow->live + span.start, span.end - span.start);
}
