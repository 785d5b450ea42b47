/* Transcendentals against the C library's doubles, and the division that LLVM builds from
 * v_div_scale, v_div_fmas and v_div_fixup against the host's. */
#include <math.h>

#include "base/random.h"
#include "sim/wave/mode.h"
#include "tests/support/one_wave.h"

enum { WAVES = 1000 };

static struct one_wave *prepare(struct arena *arena, const char *assembly, uint32_t mode)
{
    struct one_wave *one = one_wave_create(arena);
    one_wave_start(arena, one, one_wave_assemble(arena, "gfx900", assembly), mode, RUN_TRANSLATED);
    return one;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static double sine_of_turns(double x)
{
    return sin(2 * M_PI * (x - round(2 * x) / 2)) * (fmod(round(2 * x), 2) == 0 ? 1 : -1);
}

static double cosine_of_turns(double x)
{
    return sine_of_turns(x + 0.25);
}

/* Over the floats whose bits lie between those of `low` and `high`. */
static void check_error(struct arena *arena, const char *name, double (*exact)(double), float low,
                        float high, double ulps)
{
    struct one_wave *one = prepare(arena, arena_printf(arena, "%s v0, v1", name), DRIVER_MODE);
    struct random random = {1};
    uint32_t(*vgpr)[WAVE_LANES] = one->wave.state.vgpr;
    double worst = 0;
    for (uint32_t wave = 0; wave < WAVES; wave++) {
        wave_start(&one->wave, one->program, 2);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
            vgpr[1][lane] =
                float_bits(low) + random_below(&random, float_bits(high) - float_bits(low));
        assert_int_equal(wave_run(&one->wave, ONE_WAVE_LIMIT), WAVE_ENDED);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
            const double wanted = exact(float_from_bits(vgpr[1][lane]));
            const double error = fabs(float_from_bits(vgpr[0][lane]) - wanted);
            assert_true(error >= 0);
            worst = fmax(worst, error == 0 ? 0 : ldexp(error, 23 - ilogb(wanted)));
        }
    }
    wave_program_release(one->program);
    if (worst > ulps)
        fail_msg("%s is %.3f ULP off between %g and %g", name, worst, low, high);
}

TEST(transcendentals_keep_their_bounds)
{
    check_error(arena, "v_exp_f32", exp2, 0x1p-8f, 128, 1);
    check_error(arena, "v_exp_f32", exp2, -0x1p-8f, -126, 1);
    check_error(arena, "v_log_f32", log2, 0x1p-126f, 0x1p127f, 1);
    check_error(arena, "v_log_f32", log2, 0.5f, 2, 1);
    check_error(arena, "v_rsq_f32", reciprocal_root, 0x1p-126f, INFINITY, 1);
    check_error(arena, "v_sin_f32", sine_of_turns, 0x1p-12f, 300, 1.5);
    check_error(arena, "v_cos_f32", cosine_of_turns, -0x1p-12f, -300, 1.5);
}

/* v[0:1] = v[2:3] / v[4:5], as llc writes it. */
static const char float_division[] = "v_div_scale_f32 v6, vcc, v4, v4, v2\n"
                                     "v_div_scale_f32 v7, vcc, v2, v4, v2\n"
                                     "v_rcp_f32 v8, v6\n"
                                     "v_fma_f32 v9, -v6, v8, 1.0\n"
                                     "v_fma_f32 v8, v9, v8, v8\n"
                                     "v_mul_f32 v9, v7, v8\n"
                                     "v_fma_f32 v10, -v6, v9, v7\n"
                                     "v_fma_f32 v9, v10, v8, v9\n"
                                     "v_fma_f32 v6, -v6, v9, v7\n"
                                     "v_div_fmas_f32 v6, v6, v8, v9\n"
                                     "v_div_fixup_f32 v0, v6, v4, v2";
static const char double_division[] = "v_div_scale_f64 v[6:7], vcc, v[4:5], v[4:5], v[2:3]\n"
                                      "v_rcp_f64 v[8:9], v[6:7]\n"
                                      "v_fma_f64 v[10:11], -v[6:7], v[8:9], 1.0\n"
                                      "v_fma_f64 v[8:9], v[8:9], v[10:11], v[8:9]\n"
                                      "v_div_scale_f64 v[10:11], vcc, v[2:3], v[4:5], v[2:3]\n"
                                      "v_fma_f64 v[12:13], -v[6:7], v[8:9], 1.0\n"
                                      "v_fma_f64 v[8:9], v[8:9], v[12:13], v[8:9]\n"
                                      "v_mul_f64 v[12:13], v[10:11], v[8:9]\n"
                                      "v_fma_f64 v[6:7], -v[6:7], v[12:13], v[10:11]\n"
                                      "v_div_fmas_f64 v[6:7], v[6:7], v[8:9], v[12:13]\n"
                                      "v_div_fixup_f64 v[0:1], v[6:7], v[4:5], v[2:3]";

static double operand(const struct wave *wave, uint32_t vgpr, uint32_t lane, bool is_double)
{
    const uint32_t low = wave->state.vgpr[vgpr][lane], high = wave->state.vgpr[vgpr + 1][lane];
    return is_double ? double_from_bits((uint64_t)high << 32 | low) : float_from_bits(low);
}

static void check_division(struct arena *arena, const char *assembly, bool is_double)
{
    struct one_wave *one = prepare(arena, assembly, DRIVER_MODE | MODE_DENORMALS);
    struct wave *wave = &one->wave;
    struct random random = {2};
    for (uint32_t round = 0; round < WAVES; round++) {
        wave_start(wave, one->program, 6);
        for (uint32_t i = 2 * WAVE_LANES; i < 6 * WAVE_LANES; i++)
            wave->state.vgpr[i / WAVE_LANES][i % WAVE_LANES] = (uint32_t)random_next(&random);
        assert_int_equal(wave_run(wave, ONE_WAVE_LIMIT), WAVE_ENDED);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
            const double a = operand(wave, 2, lane, is_double),
                         b = operand(wave, 4, lane, is_double);
            const double wanted = is_double ? a / b : (float)(a / b);
            const double got = operand(wave, 0, lane, is_double);
            if (isnan(wanted) ? !isnan(got) : double_bits(got) != double_bits(wanted))
                fail_msg("%a / %a gives %a, not %a", a, b, got, wanted);
        }
    }
    wave_program_release(one->program);
}

TEST(division_of_floats_is_exact)
{
    check_division(arena, float_division, false);
}

TEST(division_of_doubles_is_exact)
{
    check_division(arena, double_division, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transcendentals_keep_their_bounds),
        cmocka_unit_test(division_of_floats_is_exact),
        cmocka_unit_test(division_of_doubles_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
