/* The cycle engine against published measurements. It prints the rows of docs/timing.md, which
 * names the sources. Each kernel is our reading of what was measured, since none came as GCN. */
#include <math.h>

#include "base/text.h"
#include "tests/support/timed.h"

#define FORMAT(data, number) ((struct texel_format){DATA_FORMAT_##data, NUMBER_FORMAT_##number})

static void compare(const char *row, const char *gpu, double model, double measured,
                    double tolerance)
{
    print_message("| %s | %s | %.4g | %.4g | %+.1f%% |\n", row, gpu, measured, model,
                  100 * (model / measured - 1));
    assert_true(fabs(model / measured - 1) <= tolerance);
}

/* One wave */

static const char *const gcn_cards[] = {"rx480", "vega64"};

/* From the issue of a sequence to that of its next copy, once its data is in the caches. */
static uint64_t cycles_of(struct arena *arena, const char *gpu, const char *sequence)
{
    enum { COPIES = 40 };
    const char *code = arena_printf(
        arena,
        "v_lshlrev_b32 v1, 4, v0\nv_lshlrev_b32 v0, 2, v0\ns_mov_b32 m0, -1\n%s\ns_waitcnt 0\n%s",
        sequence, repeated(arena, sequence, COPIES));
    const struct timed_run run = run_timed(
        arena, (struct timed_kernel){.gpu = gpu, .code = code, .lds_bytes = 1024, .traced = true});
    const uint32_t length = (run.issues.count - 5) / (COPIES + 1);
    const uint64_t *first = &run.issues.items[4 + 2 * length];
    const uint64_t each = first[length] - first[0];
    assert_int_equal(first[(COPIES - 2) * length] - first[0], (COPIES - 2) * each);
    return each;
}

TEST(instructions_take_their_published_cycles)
{
    static const struct {
        const char *row, *sequence;
        uint32_t cycles;
    } rows[] = {
        {"M1", "v_add_f32 v2, v2, v2", 4},
        {"M1", "v_mad_f32 v2, v2, v2, v2", 4},
        {"M1", "v_cvt_f32_i32 v2, v2", 4},
        {"M2", "v_rcp_f32 v2, v2", 16},
        {"M2", "v_sin_f32 v2, v2", 16},
        {"M2", "v_mul_lo_u32 v2, v2, v2", 16},
        {"M4", "s_add_u32 s20, s20, 1", 4},
        {"M4", "s_and_saveexec_b64 s[20:21], -1", 8},
        {"M5", "s_cbranch_execz 0", 4},
        {"M5", "s_branch 0", 20},
        {"M6", "v_readfirstlane_b32 s20, v2\ns_add_u32 s21, s21, 1", 4 + 16 + 4},
        {"M7", "v_cmp_eq_u32 vcc, v2, v2\ns_cbranch_vccz 0", 4 + 4 + 4},
        {"M8", "ds_read_b32 v2, v0", 4},
        {"M8", "ds_swizzle_b32 v2, v0 offset:0x8000", 4},
        {"M9", "ds_read_b128 v[4:7], v1", 16},
        {"M10", "ds_write_b32 v0, v2", 8},
        {"M11", "ds_write_b128 v1, v[4:7]", 20},
        {"M12", "s_load_dwordx4 s[20:23], s[12:13], 0", 4},
        {"M12", "s_load_dwordx8 s[20:27], s[12:13], 0", 8},
        {"M13", "buffer_load_dword v2, v0, s[0:3], 0 offen", 8},
        {"M13", "buffer_load_dwordx4 v[4:7], v1, s[0:3], 0 offen", 16},
    };
    for (uint32_t card = 0; card < COUNT_OF(gcn_cards); card++)
        for (uint32_t i = 0; i < COUNT_OF(rows); i++)
            if (cycles_of(arena, gcn_cards[card], rows[i].sequence) != rows[i].cycles)
                fail_msg("%s on %s: %s", rows[i].row, gcn_cards[card], rows[i].sequence);
    assert_int_equal(cycles_of(arena, "rx480", "v_fma_f32 v2, v2, v2, v2"), 16); /* M3 */
}

/* Many waves. What a longer run adds leaves out the cost of starting, which at full size is small.
 */

static double added_cycles(struct arena *arena, struct timed_kernel kernel)
{
    const uint64_t once = run_timed(arena, kernel).totals.cycles;
    kernel.workgroups *= 2;
    return (double)(run_timed(arena, kernel).totals.cycles - once);
}

TEST(lds_has_its_published_throughput)
{
    enum { WAVES = 16, COPIES = 128 };
    static const struct {
        const char *instruction;
        uint32_t cycles;
    } rows[] = {
        {"ds_read_b32 v2, v0", 2},        {"ds_swizzle_b32 v2, v0 offset:0x8000", 2}, /* M8 */
        {"ds_read_b128 v[4:7], v1", 8},                                               /* M9 */
        {"ds_write_b32 v0, v2", 4},                                                   /* M10 */
        {"ds_write_b128 v1, v[4:7]", 10},                                             /* M11 */
    };
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        uint64_t cycles[2];
        for (uint32_t run = 0; run < 2; run++) {
            const char *code =
                arena_printf(arena, "v_lshlrev_b32 v1, 4, v0\nv_lshlrev_b32 v0, 2, v0\n%s",
                             repeated(arena, rows[i].instruction, COPIES << run));
            cycles[run] = run_timed(arena, (struct timed_kernel){.code = code,
                                                                 .width = WAVES * WAVE_LANES,
                                                                 .lds_bytes = 16 << 10})
                              .totals.cycles;
        }
        assert_int_equal(cycles[1] - cycles[0], WAVES * COPIES * rows[i].cycles);
    }
}

/* perftest: each thread of a group of 256 sums elements, from a start of its own. */

enum pattern { UNIFORM, LINEAR, RANDOM };
enum source { TYPED, IMAGE, SCALAR };
enum { UNROLLED = 4, LOADS = 64, UNITS = 4, GROUPS = 10 * UNITS };

struct load_test {
    enum source source;
    enum pattern pattern;
    struct texel_format format;
};

/* The start is in v0 and v1. The element is or-ed with a zero that the compiler cannot see. */
static void write_load(struct text *code, enum source source, uint32_t channels, uint32_t copy,
                       const char *dimension)
{
    static const char *const suffixes[] = {"", "x", "xy", "xyz", "xyzw"};
    const uint32_t first = 8 + 4 * copy, last = first + channels - 1;
    if (source == SCALAR) {
        text_printf(code, "s_add_u32 s16, s16, %u\ns_or_b32 s17, s16, s13\n", 4 * channels);
        text_printf(code, "s_buffer_load_dword%s s[%u:%u], s[0:3], s17\n",
                    channels == 4 ? "x4" : "", first + 12, last + 12);
        return;
    }
    text_printf(code, "v_mad_u32_u24 v%u, v0, 1, s%u\nv_or_b32 v%u, s13, v%u\n", first, 20 + copy,
                first, first);
    if (source == TYPED)
        text_printf(code, "buffer_load_format_%s v[%u:%u], v%u, s[0:3], 0 idxen\n",
                    suffixes[channels], first, last, first);
    else
        text_printf(code,
                    "v_mad_u32_u24 v%u, v1, 1, s17\nimage_load v[%u:%u], v[%u:%u], s[4:11] "
                    "dmask:%u unorm%s\n",
                    first + 1, first, last, first, first + 1, (1u << channels) - 1, dimension);
}

static const char *load_loop(struct arena *arena, struct load_test test, const char *dimension)
{
    const uint32_t channels = format_layout_of(test.format.data)->channels;
    struct text body = {.arena = arena};
    if (test.source != SCALAR) {
        /* Images are walked in rows of 16. */
        text_printf(&body,
                    "s_lshl_b32 s20, s15, 2\ns_lshr_b32 s17, s15, 2\ns_and_b32 s20, s20, %u\n",
                    test.source == IMAGE ? 15 : 255);
        for (uint32_t copy = 1; copy < UNROLLED; copy++)
            text_printf(&body, "s_add_u32 s%u, s20, %u\n", 20 + copy, copy);
    }
    for (uint32_t copy = 0; copy < UNROLLED; copy++)
        write_load(&body, test.source, channels, copy, dimension);
    text_append(&body, "s_waitcnt 0\n");
    for (uint32_t i = 0; i < UNROLLED * channels; i++) {
        const uint32_t loaded = 8 + i / channels * 4 + i % channels, sum = 4 + i % channels;
        if (test.source == SCALAR)
            text_printf(&body, "v_cvt_f32_u32 v%u, s%u\n", loaded, loaded + 12);
        text_printf(&body, "v_add_f32 v%u, v%u, v%u\n", sum, sum, loaded);
    }
    return looped(arena, text_string(&body), LOADS / UNROLLED);
}

static double load_cycles(struct arena *arena, const char *gpu, struct load_test test)
{
    const uint32_t mask = test.source == IMAGE ? 4 : 15;
    const char *const starts[] = {
        [UNIFORM] = "v_mov_b32 v0, 0\nv_mov_b32 v1, 0",
        [LINEAR] = "",
        [RANDOM] = arena_printf(arena,
                                "v_mul_u32_u24 v0, 3, v0\nv_and_b32 v0, %u, v0\nv_mul_u32_u24 v1, "
                                "3, v1\nv_and_b32 v1, %u, v1",
                                mask, mask),
    };
    const char *dimension = strcmp(gpu, "rx5700xt") == 0 ? " dim:SQ_RSRC_IMG_2D" : "";
    const char *code = arena_printf(arena, "s_mov_b32 s16, 0\n%s\n%s", starts[test.pattern],
                                    load_loop(arena, test, dimension));
    const uint32_t width = test.source == IMAGE ? 16 : 256;
    return added_cycles(
               arena,
               (struct timed_kernel){.gpu = gpu,
                                     .settings = arena_printf(arena, "compute_units=%d", UNITS),
                                     .code = code,
                                     .width = width,
                                     .height = 256 / width,
                                     .workgroups = GROUPS,
                                     .format = test.source == SCALAR ? (struct texel_format){0}
                                                                     : test.format}) /
           (GROUPS * 4.0 * LOADS / UNITS);
}

/* The baseline's time for 30 runs of 2^20 threads of 256 loads, at a clock that AMD gives the card.
 */
static double baseline_of(struct arena *arena, const char *row, const char *gpu, double units,
                          double mhz, double milliseconds)
{
    const double cycles =
        load_cycles(arena, gpu, (struct load_test){TYPED, RANDOM, FORMAT(8_8_8_8, UNORM)});
    compare(row, gpu, cycles * 30 * (1 << 14) * 256 / units / mhz / 1000, milliseconds, 0.1);
    return cycles;
}

TEST(loads_have_their_published_ratios)
{
    const struct texel_format r32f = FORMAT(32, FLOAT), rg32f = FORMAT(32_32, FLOAT),
                              rgba32f = FORMAT(32_32_32_32, FLOAT);
    const char *const cards[] = {"rx480", "vega64", "rx5700xt"};
    const double baselines[] = {
        baseline_of(arena, "M14 typed RGBA8 random, ms", cards[0], 36, 1266, 42.934),
        baseline_of(arena, "M18 typed RGBA8 random, ms", cards[1], 64, 1382, 22.251),
        baseline_of(arena, "M24 typed RGBA8 random, ms", cards[2], 40, 1905, 12.617),
    };
    const struct {
        const char *row;
        uint32_t card;
        struct load_test test;
        double ratio;
    } rows[] = {
        {"M15 typed R32F linear", 0, {TYPED, LINEAR, r32f}, 3.960},
        {"M15 typed R32F random", 0, {TYPED, RANDOM, r32f}, 1.003},
        {"M16 typed RG32F linear", 0, {TYPED, LINEAR, rg32f}, 0.891},
        {"M17 raw 4 dwords uniform", 0, {SCALAR, UNIFORM, rgba32f}, 1.966},
        {"M19 typed R32F linear", 1, {TYPED, LINEAR, r32f}, 3.552},
        {"M19 typed R32F random", 1, {TYPED, RANDOM, r32f}, 1.016},
        {"M20 typed RG32F linear", 1, {TYPED, LINEAR, rg32f}, 1.056},
        {"M21 raw 1 dword uniform", 1, {SCALAR, UNIFORM, r32f}, 4.289},
        {"M22 image R32F linear", 1, {IMAGE, LINEAR, r32f}, 1.041},
        {"M23 image RGBA32F random", 1, {IMAGE, RANDOM, rgba32f}, 0.529},
        {"M25 typed R32F linear", 2, {TYPED, LINEAR, r32f}, 2.686},
        {"M25 typed R32F random", 2, {TYPED, RANDOM, r32f}, 2.644},
        {"M26 image R32F linear", 2, {IMAGE, LINEAR, r32f}, 1.874},
        {"typed RGBA32F random", 0, {TYPED, RANDOM, rgba32f}, 0.891},
        {"image RGBA32F linear", 0, {IMAGE, LINEAR, rgba32f}, 0.668},
    };
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        compare(rows[i].row, cards[rows[i].card],
                baselines[rows[i].card] / load_cycles(arena, cards[rows[i].card], rows[i].test),
                rows[i].ratio, rows[i].card == 2 ? 0.15 : 0.1);
}

/* clpeak */

/* Billions of operations a second on the whole chip, from two of its compute units. */
static double peak_of(struct arena *arena, const char *gpu, const char *two_multiply_adds,
                      double units, double mhz)
{
    enum { TRIPS = 32, PAIRS = 32, PEAK_GROUPS = 20 };
    const double cycles = added_cycles(
        arena, (struct timed_kernel){
                   .gpu = gpu,
                   .settings = "compute_units=2",
                   .code = looped(arena, repeated(arena, two_multiply_adds, PAIRS), TRIPS),
                   .width = 256,
                   .workgroups = PEAK_GROUPS});
    return 4.0 * PAIRS * TRIPS * 256 * PEAK_GROUPS / cycles * units / 2 * mhz / 1000;
}

TEST(arithmetic_reaches_its_published_peak)
{
    const char *floats = "v_mad_f32 v2, v3, v2, v3\nv_mad_f32 v3, v2, v3, v2";
    const char *integers = "v_mul_lo_u32 v2, v3, v2\nv_add_u32 v2, vcc, v2, v3\n"
                           "v_mul_lo_u32 v3, v2, v3\nv_add_u32 v3, vcc, v3, v2";
    compare("M27 FP32, GFLOPS", "rx570", peak_of(arena, "rx570", floats, 32, 1268), 5134, 0.1);
    compare("M27 integer, GIOPS", "rx570", peak_of(arena, "rx570", integers, 32, 1268), 1032, 0.1);
    compare("M30 FP32, GFLOPS", "rx5500xt", peak_of(arena, "rx5500xt", floats, 22, 1900), 5047,
            0.15);
}

TEST(streaming_reaches_its_published_bandwidth)
{
    enum { STREAM_GROUPS = 256, GROUP_BYTES = 16 * 256 * 16 };
    const char *load =
        "buffer_load_dwordx4 v[4:7], v0, s[0:3], s14 offen\ns_add_u32 s14, s14, 4096";
    const char *code = arena_printf(arena, "s_mul_i32 s14, s14, %d\nv_lshlrev_b32 v0, 4, v0\n%s",
                                    GROUP_BYTES, repeated(arena, load, 16));
    const double cycles =
        added_cycles(arena, (struct timed_kernel){.gpu = "rx570",
                                                  .code = code,
                                                  .width = 256,
                                                  .workgroups = STREAM_GROUPS,
                                                  .bytes = 2 * STREAM_GROUPS * GROUP_BYTES});
    compare("M28 streaming reads, GB/s", "rx570",
            STREAM_GROUPS * GROUP_BYTES / cycles * 1268 / 1000, 193, 0.1);
}

/* Pointer chases */

/* Cycles a hop around a ring of nodes; in the second lap, or else in the first. */
static double chase(struct arena *arena, const char *gpu, uint32_t nodes, uint32_t stride,
                    bool warm)
{
    enum { HOPS = 8 };
    uint32_t *memory = NEW_ARRAY(arena, uint32_t, (size_t)nodes * stride / 4);
    for (uint32_t node = 0; node < nodes; node++)
        memory[(size_t)node * stride / 4] = (node + 1) % nodes * stride;
    const char *hops =
        repeated(arena, "buffer_load_dword v0, v0, s[0:3], 0 offen\ns_waitcnt vmcnt(0)", HOPS);
    uint64_t cycles[2];
    for (uint32_t run = 0; run < 2; run++)
        cycles[run] =
            run_timed(arena,
                      (struct timed_kernel){
                          .gpu = gpu,
                          .code = looped(arena, hops, (run + 1) * nodes / HOPS / (warm ? 1 : 2)),
                          .width = 1,
                          .bytes = nodes * stride,
                          .memory = memory})
                .totals.cycles;
    return (double)(cycles[1] - cycles[0]) / nodes * (warm ? 1 : 2);
}

TEST(pointer_chases_have_their_published_latency)
{
    compare("M31 chase in L1, cycles", "vega64", chase(arena, "vega64", 16, 256, true), 140, 0.1);
    compare("M32 chase in L2, cycles", "vega64", chase(arena, "vega64", 5000, 256, true), 290, 0.1);
    compare("M33 chase in memory, cycles", "vega64", chase(arena, "vega64", 1024, 256, false), 625,
            0.1);
    compare("M35 chase in 16 KiB, cycles", "rx6900xt", chase(arena, "rx6900xt", 128, 128, true), 73,
            0.15);
    compare("M35 chase in 96 KiB, cycles", "rx6900xt", chase(arena, "rx6900xt", 768, 128, true),
            123, 0.15);
    compare("M36 chase in 2 MiB, cycles", "rx6900xt", chase(arena, "rx6900xt", 16384, 128, true),
            223, 0.15);
    compare("M36 chase in 6 MiB, cycles", "rx6900xt", chase(arena, "rx6900xt", 49152, 128, true),
            423, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_take_their_published_cycles),
        cmocka_unit_test(lds_has_its_published_throughput),
        cmocka_unit_test(loads_have_their_published_ratios),
        cmocka_unit_test(arithmetic_reaches_its_published_peak),
        cmocka_unit_test(streaming_reaches_its_published_bandwidth),
        cmocka_unit_test(pointer_chases_have_their_published_latency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
