#include "sim/pipeline/depth.h"

static quad_i32 depth_passes(const struct depth_plan *depth, quad_f32 z, quad_f32 stored)
{
    return quad_select(z < stored, depth->less_passes,
                       quad_select(z == stored, depth->equal_passes, depth->greater_passes));
}

static quad_i32 stencil_passes(const struct stencil_face *face, quad_i32 reference, quad_i32 stored)
{
    reference &= face->compare_mask;
    stored &= face->compare_mask;
    const quad_i32 relation = ((reference < stored) & COMPARE_LESS) |
                              ((reference == stored) & COMPARE_EQUAL) |
                              ((reference > stored) & COMPARE_GREATER);
    return (relation & (int32_t)face->compare) != 0;
}

/* Only the low eight bits of the result count. A true comparison is -1. */
static quad_i32 apply_stencil_op(enum stencil_op op, quad_i32 reference, quad_i32 stored)
{
    switch (op) {
    case STENCIL_KEEP: break;
    case STENCIL_ZERO: return quad_splat(0);
    case STENCIL_REPLACE: return reference;
    case STENCIL_INCREMENT_AND_CLAMP: return stored - (stored < UINT8_MAX);
    case STENCIL_DECREMENT_AND_CLAMP: return stored + (stored > 0);
    case STENCIL_INVERT: return ~stored;
    case STENCIL_INCREMENT_AND_WRAP: return stored + 1;
    case STENCIL_DECREMENT_AND_WRAP: return stored - 1;
    }
    return stored;
}

typedef uint32_t quad_u32 __attribute__((vector_size(16)));

/* Tests the `tested` pixels, and returns where the stencil test passes. */
static quad_i32 test_stencil(const struct depth_plan *depth, const struct depth_test *test,
                             quad_i32 tested, quad_i32 depth_passed)
{
    const struct stencil_face *face = &depth->faces[test->front_facing];
    const uint32_t word = depth->layout.stencil_word, shift = depth->layout.stencil_shift;
    const quad_i32 stored = quad_load(&depth->view, test->site, word) >> shift & UINT8_MAX;
    const quad_i32 reference =
        test->stencil_references ? *test->stencil_references : quad_splat(face->reference);
    const quad_i32 passed = stencil_passes(face, reference, stored);
    if (test->writes) {
        const quad_i32 if_passed =
            quad_select(depth_passed, apply_stencil_op(face->pass, reference, stored),
                        apply_stencil_op(face->depth_fail, reference, stored));
        const quad_i32 value =
            quad_select(passed, if_passed, apply_stencil_op(face->fail, reference, stored));
        quad_store(&depth->view, test->site, word,
                   tested & quad_splat((uint32_t)face->write_mask << shift),
                   (quad_i32)((quad_u32)value << shift));
    }
    return passed;
}

uint32_t test_depth_stencil(const struct depth_plan *depth, const struct depth_test *test,
                            quad_f32 z)
{
    const quad_i32 depth_bits = quad_splat(depth->layout.depth_mask);
    const quad_i32 old_bits = quad_load(&depth->view, test->site, 0) & depth_bits;
    z = quad_clamp(z, depth->low, depth->high);
    quad_f32 stored = (quad_f32)old_bits;
    quad_i32 new_bits = (quad_i32)z;
    if (depth->layout.depth_scale > 0) { /* a float holds 24 bits exactly */
        new_bits = quad_round(z * depth->layout.depth_scale);
        z = __builtin_convertvector(new_bits, quad_f32);
        stored = __builtin_convertvector(old_bits, quad_f32);
    }

    quad_i32 tested = quad_mask(test->pixels);
    if (depth->tests_bounds)
        tested &= (stored >= depth->min_bound) & (stored <= depth->max_bound);
    quad_i32 passed = tested & depth_passes(depth, z, stored);
    if (depth->tests_stencil)
        passed &= test_stencil(depth, test, tested, passed);
    if (test->writes && depth->writes)
        quad_store(&depth->view, test->site, 0, passed & depth_bits, new_bits);
    return quad_mask_bits(passed);
}
