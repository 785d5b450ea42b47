/* Random GLSL expressions whose results are exact, for tests/support/random_shader.c.
 *
 * Every float is an infinity, a NaN, or a number that its type holds with bits to spare, so no
 * rounding, fusing or regrouping can change it; and nothing looks at the sign of a zero. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_EXPRESSION_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_EXPRESSION_H

#include "base/random.h"
#include "base/text.h"
#include "tests/support/random_plan.h"

/* The variables u0, f0, b0 and so on, and the words of the uniform block. */
enum { UINTS = 6, FLOATS = 4, BOOLS = 2, UNIFORM_VECTORS = 4, MAX_LOOP_DEPTH = 3 };

/* Over which lanes a value is the same. */
enum spread { SAME_IN_DRAW, SAME_IN_QUAD, VARYING };

struct writer {
    struct random random;
    struct text text;
    const struct random_plan *plan;
    uint32_t scalars, vectors; /* how many uvec4 there are named s0... and v0... */
    uint32_t loop_depth;       /* the counters i0... are in scope */
};

static inline uint32_t pick(struct writer *writer, uint32_t bound)
{
    return random_below(&writer->random, bound);
}

static inline bool one_in(struct writer *writer, uint32_t n)
{
    return pick(writer, n) == 0;
}

#define ANY_OF(writer, list) (list)[pick(writer, COUNT_OF(list))]

/* Appends the pattern, with these replaced, none spreading wider than `spread`:
 *
 *   $U  a uint               $N  a float within 256       $u, $f, $b  a variable of that type
 *   $B  a bool               $F  that, infinite or NaN    $x, $y      the same two floats each time
 *   $K  a uint constant      $W  as $F, but within 2^18   $a          an element of the array
 *   $C  a comparison sign    $1 to $5  a number of that many bits
 *   $O  a uint that is often a bare variable                $X  32 random bits, with no suffix
 *
 * A pattern also has one integer type, of 8, 16 or 64 bits, and one real type, half or double:
 *
 *   $I  an unsigned integer  $t, $s  its unsigned and signed type    $i  a variable
 *   $k  a constant           $w, $m  its width, and that less one
 *   $R  a real within 256    $V  that within 2048, infinite or NaN   $r  its type    $q  a variable
 *   $J  an integer of any width and sign                             $Q  a real of either type */
void write_pattern(struct writer *writer, enum spread spread, const char *pattern);

#endif
