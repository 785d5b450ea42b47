/* exp2, log2, rsq, sin and cos. The hardware's exact bits are not published, so these keep to
 * its error bound and its special cases, and give the same bits on every host. Each reduces its
 * argument exactly, and then sums a Taylor series. */
#include <math.h>

#include "base/array.h"
#include "sim/wave/vector/meaning.h"

#define INVALID u32(0xffc00000)
#define TURN (2 * M_PI)

/* terms[0] + terms[1] * x + ... */
static struct lanes polynomial(struct lanes x, const float *terms, size_t count)
{
    struct lanes sum = f32(terms[count - 1]);
    for (size_t i = count - 1; i-- > 0;)
        sum = fma_f32(sum, x, f32(terms[i]));
    return sum;
}

/* Arithmetic on a NaN gives it back quiet. */
static struct lanes pass_nan(struct lanes x, struct lanes result)
{
    return choose(is_nan(x), add_f32(x, x), result);
}

struct lanes exp2_f32(struct lanes x)
{
    /* ln(2)^k / k! */
    static const float terms[] = {1.0f,           6.93147181e-1f, 2.40226507e-1f, 5.55041087e-2f,
                                  9.61812911e-3f, 1.33335581e-3f, 1.54035304e-4f, 1.52527338e-5f};
    const struct lanes bounded = min_f32(x, f32(128));
    const struct lanes whole = round_f32(bounded);
    const struct lanes power = polynomial(sub_f32(bounded, whole), terms, COUNT_OF(terms));
    const struct lanes scaled = add(power, shl(i32_from_f32(whole), u32(23)));
    return pass_nan(x, and_not(scaled, lt_f32(x, f32(-126))));
}

/* With x = 2^e * (1 + f) and s = f / (2 + f), ln(1 + f) = f + s * (2/3 s^2 + 2/5 s^4 + ... - f),
 * in which the large first term is exact. */
struct lanes log2_f32(struct lanes x)
{
    static const float terms[] = {2.0f / 3, 2.0f / 5, 2.0f / 7, 2.0f / 9};
    static const float scale = (float)M_LOG2E, scale_rest = (float)(M_LOG2E - (float)M_LOG2E);
    const struct lanes exponent = sar(sub(x, u32(0x3f3504f3)), u32(23)); /* sqrt(1/2) */
    const struct lanes f = sub_f32(sub(x, shl(exponent, u32(23))), f32(1));
    const struct lanes s = div_f32(f, add_f32(f, f32(2)));
    const struct lanes square = mul_f32(s, s);
    const struct lanes rest =
        mul_f32(s, fma_f32(square, polynomial(square, terms, COUNT_OF(terms)), neg_f32(f)));
    const struct lanes small = fma_f32(rest, f32(scale), mul_f32(f, f32(scale_rest)));
    const struct lanes result = add_f32(f32_from_i32(exponent), fma_f32(f, f32(scale), small));

    /* The square root has the right answer for infinity, NaN and negative numbers. */
    const struct lanes special = choose(eq_f32(x, f32(0)), f32(-INFINITY), sqrt_f32(x));
    return choose(bit_and(lt_f32(f32(0), x), lt_f32(x, f32(INFINITY))), result, special);
}

/* Taking the root last halves the division's error. The scale keeps the quotient normal. */
struct lanes rsq_f32(struct lanes x)
{
    const struct lanes is_large = lt_f32(f32(1), x);
    const struct lanes quotient = div_f32(choose(is_large, f32(4), f32(1)), x);
    const struct lanes root = mul_f32(sqrt_f32(quotient), choose(is_large, f32(0.5f), f32(1)));
    return choose(lt_f32(x, f32(0)), INVALID, choose(eq_f32(x, f32(0)), quotient, root));
}

/* sin(x turns + quarters / 4 turns) */
static struct lanes shifted_sine(struct lanes x, uint32_t quarters)
{
    /* (2 pi)^k / k! with alternating signs, for odd and even k. The sine's first term is split,
     * and this is what its float leaves out. */
    static const float sine_terms[] = {(float)(TURN - (float)TURN), -41.3417022f, 81.6052493f,
                                       -76.7058598f, 42.0586939f};
    static const float cosine_terms[] = {1.0f,         -19.7392088f, 64.9393940f,
                                         -85.4568172f, 60.2446414f,  -26.4262568f};
    static const float turn = (float)TURN;
    const struct lanes within_turn = sub_f32(x, round_f32(x));
    const struct lanes nearest = round_f32(mul_f32(within_turn, f32(4)));
    const struct lanes r = fma_f32(nearest, f32(-0.25f), within_turn);
    const struct lanes square = mul_f32(r, r);
    const struct lanes sine =
        fma_f32(r, f32(turn), mul_f32(r, polynomial(square, sine_terms, COUNT_OF(sine_terms))));
    const struct lanes cosine = polynomial(square, cosine_terms, COUNT_OF(cosine_terms));

    const struct lanes quadrant = add(i32_from_f32(nearest), u32(quarters));
    const struct lanes magnitude = choose(signed_field(quadrant, 0, 1), cosine, sine);
    const struct lanes result = bit_xor(magnitude, sign_bit(shl(quadrant, u32(30))));
    return and_not(result, eq_f32(result, f32(0)));
}

struct lanes sin_f32(struct lanes x)
{
    return choose(eq_f32(x, f32(0)), sign_bit(x), shifted_sine(x, 0));
}

struct lanes cos_f32(struct lanes x)
{
    return shifted_sine(x, 1);
}
