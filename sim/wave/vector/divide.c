/* The instructions that compilers build an exact division from, and v_trig_preop_f64.
 *
 * A division scales its operands away from the ends of the range with v_div_scale, refines a
 * reciprocal, undoes the scaling in its last step, v_div_fmas, and has v_div_fixup deal with zeros,
 * infinities and NaNs. The manuals' pseudo-code does not always undo what it did; where it does
 * not, this follows the purpose. */
#include <float.h>
#include <math.h>

#include "sim/wave/vector/per_lane.h"

static const struct format {
    int precision, min_exponent;
    int scale;          /* the power of two that operands are moved by */
    int large_quotient; /* an exponent from which it needs scaling */
} formats[] = {
    [false] = {FLT_MANT_DIG, FLT_MIN_EXP - 1, 64, 96},
    [true] = {DBL_MANT_DIG, DBL_MIN_EXP - 1, 128, 768},
};

/* Of a finite number that is not zero: the exponent of the quotient, before rounding. */
static int quotient_exponent(double numerator, double denominator)
{
    int above, below;
    const bool shrinks = fabs(frexp(numerator, &above)) < fabs(frexp(denominator, &below));
    return above - below - shrinks;
}

/* x is the operand to scale, y the denominator and z the numerator. The flag tells v_div_fmas
 * that only one of them has been scaled. */
double div_scale(struct lane *lane, bool is_double)
{
    const struct format *format = &formats[is_double];
    const double x = lane->x, denominator = lane->y, numerator = lane->z;
    lane->flag = false;
    if (numerator == 0 || denominator == 0)
        return NAN;
    if (!isfinite(numerator) || !isfinite(denominator))
        return x;

    const bool tiny_reciprocal = quotient_exponent(1, denominator) < format->min_exponent;
    const bool tiny_quotient = quotient_exponent(numerator, denominator) < format->min_exponent;
    if (ilogb(numerator) - ilogb(denominator) >= format->large_quotient) {
        lane->flag = true;
        return x == denominator ? ldexp(x, format->scale) : x;
    }
    if (ilogb(denominator) < format->min_exponent)
        return ldexp(x, format->scale);
    lane->flag = tiny_quotient;
    if (tiny_reciprocal)
        return !tiny_quotient || x == denominator ? ldexp(x, -format->scale) : x;
    if (tiny_quotient)
        return x == numerator ? ldexp(x, format->scale) : x;
    return ilogb(numerator) < format->min_exponent + format->precision ? ldexp(x, format->scale)
                                                                       : x;
}

/* z is the quotient so far, so its size says which way it was scaled. */
double div_fmas(const struct lane *lane, bool is_double)
{
    if (!lane->flag && !is_double)
        return fmaf((float)lane->x, (float)lane->y, (float)lane->z);
    double sum = fma(lane->x, lane->y, lane->z);
    if (!lane->flag)
        return sum;
    const int scale = fabs(lane->z) >= 1 ? formats[is_double].scale : -formats[is_double].scale;

    /* A denormal double is rounded a second time, and must not see a tie where there was none. */
    const double lost = fma(lane->x, lane->y, lane->z - sum);
    const double dropped = sum - ldexp(ldexp(sum, scale), -scale);
    if (lost != 0 && dropped != 0 && 2 * fabs(dropped) == ldexp(DBL_TRUE_MIN, -scale))
        sum = nextafter(sum, copysign(INFINITY, lost));
    return ldexp(sum, scale);
}

/* x is the quotient, y the denominator and z the numerator. */
double div_fixup(const struct lane *lane, bool is_double)
{
    const struct format *format = &formats[is_double];
    const double denominator = lane->y, numerator = lane->z;
    const double sign = !signbit(numerator) == !signbit(denominator) ? 1 : -1;
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    if (ilogb(numerator) - ilogb(denominator) < format->min_exponent - format->precision)
        return copysign(0, sign);
    return copysign(isnan(lane->x) ? INFINITY : lane->x, sign);
}

/* 53 bits of 2/pi, starting where they begin to matter for an angle of this size. */
double trig_preop(uint64_t angle_bits, uint32_t segment)
{
    static const uint64_t two_over_pi[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    };
    enum { KNOWN_BITS = 1201 };
    const uint32_t exponent = bit_field(angle_bits, 52, 11);
    const uint32_t first = 53 * segment + (exponent > 1077 ? exponent - 1077 : 0);
    uint64_t bits = 0;
    for (uint32_t i = first; i < first + 53; i++)
        bits = bits << 1 | (i < KNOWN_BITS ? bit_field(two_over_pi[i / 64], 63 - i % 64, 1) : 0);
    return ldexp((double)bits, -53 - (int)first + (exponent >= 1968 ? 128 : 0));
}
