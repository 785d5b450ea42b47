/* What involves more than one lane or instruction: EXEC, DPP, LDS, interpolation, exports, control
 * flow, and the ways in which a wave stops. */
#include "tests/support/one_wave.h"

#define FRESH WAVE_FRESH_BITS

/* Leaves 100 + the lane's number in v1, 4 times its number in v2, and 0 in v3. */
#define NUMBER_LANES                                                \
    "v_mbcnt_lo_u32_b32 v2, -1, 0\nv_mbcnt_hi_u32_b32 v2, -1, v2\n" \
    "v_mov_b32 v3, 0\nv_mov_b32 v1, 100\nv_sad_u32 v1, v1, 0, v2\nv_lshlrev_b32 v2, 2, v2\n"

struct sample {
    uint32_t lane, v0;
};

static struct one_wave *run(struct arena *arena, const char *target, const char *assembly,
                            enum wave_engine engine, enum wave_status expected)
{
    struct one_wave *one = one_wave_create(arena);
    one_wave_start(arena, one, one_wave_assemble(arena, target, assembly), DRIVER_MODE, engine);
    assert_int_equal(one_wave_finish(one), expected);
    return one;
}

static void check_lanes(struct arena *arena, const char *target, const char *assembly,
                        const struct sample *samples, size_t count)
{
    const char *whole = arena_printf(arena, NUMBER_LANES "%s", assembly);
    for (enum wave_engine engine = 0; engine < WAVE_ENGINE_COUNT; engine++) {
        const uint32_t *v0 = run(arena, target, whole, engine, WAVE_ENDED)->wave.state.vgpr[0];
        for (const struct sample *sample = samples; sample < samples + count; sample++) {
            if (v0[sample->lane] != sample->v0)
                fail_msg("%s: lane %u has %u, not %u", assembly, sample->lane, v0[sample->lane],
                         sample->v0);
        }
    }
}

#define CHECK(target, assembly, ...)                                           \
    check_lanes(arena, target, assembly, (const struct sample[]){__VA_ARGS__}, \
                sizeof((const struct sample[]){__VA_ARGS__}) / sizeof(struct sample))
#define DPP(control) "v_mov_b32_dpp v0, v1 " control
#define ALL " row_mask:0xf bank_mask:0xf"
#define LANE_1_OFF "s_bitset0_b64 exec, 1\n"

TEST(dpp_reads_the_lanes_that_the_manuals_name)
{
    CHECK("gfx900", DPP("quad_perm:[1,1,3,2]" ALL), {0, 101}, {62, 163}, {63, 162});
    CHECK("gfx900", DPP("row_shl:3" ALL), {0, 103}, {12, 115}, {13, FRESH});
    CHECK("gfx900", DPP("row_shr:1" ALL " bound_ctrl:1"), {16, 0}, {17, 116});
    CHECK("gfx900", DPP("row_ror:1" ALL), {16, 131}, {17, 116});
    CHECK("gfx900", DPP("wave_shr:1" ALL), {0, FRESH}, {16, 115});
    CHECK("gfx900", DPP("wave_rol:1" ALL), {63, 100});
    CHECK("gfx900", DPP("row_half_mirror row_mask:0xf bank_mask:0x2"), {3, FRESH}, {20, 119});
    CHECK("gfx900", DPP("row_bcast:15 row_mask:0xa bank_mask:0xf"), {20, 115}, {32, FRESH},
          {48, 147});
    CHECK("gfx900", DPP("row_bcast:31 row_mask:0xc bank_mask:0xf"), {31, FRESH}, {63, 131});
    CHECK("gfx1010", DPP("row_share:5" ALL), {40, 137});
    CHECK("gfx1010", DPP("row_xmask:9" ALL), {17, 124});
    CHECK("gfx1010", DPP("dpp8:[7,6,5,4,3,2,1,0]"), {9, 114});
}

TEST(dpp_does_not_see_lanes_that_are_off)
{
    CHECK("gfx900", LANE_1_OFF DPP("quad_perm:[1,0,0,1]" ALL), {0, FRESH}, {1, FRESH}, {2, 100});
    CHECK("gfx900", LANE_1_OFF DPP("quad_perm:[1,0,0,1]" ALL " bound_ctrl:1"), {0, 0}, {1, FRESH});
    CHECK("gfx900", LANE_1_OFF DPP("row_shr:1" ALL), {2, FRESH}, {3, 102});
    CHECK("gfx1030", LANE_1_OFF DPP("quad_perm:[1,0,0,1]" ALL " fi:1"), {0, 101});
}

TEST(other_moves_between_lanes)
{
    CHECK("gfx900", LANE_1_OFF "ds_swizzle_b32 v0, v1 offset:0x80b1", {0, 0}, {2, 103});
    CHECK("gfx900", "ds_swizzle_b32 v0, v1 offset:0x401f", {33, 149});
    CHECK("gfx900", "ds_bpermute_b32 v0, v2, v1 offset:8", {31, 133}, {63, 101});
    CHECK("gfx1010", "ds_bpermute_b32 v0, v2, v1 offset:8", {31, 101}, {63, 133});
    CHECK("gfx900", LANE_1_OFF "ds_permute_b32 v0, v2, v1 offset:4", {0, 163}, {2, 0});
    CHECK("gfx1010", "v_permlanex16_b32 v0, v1, 3, 5", {0, 119}, {56, 137});
    CHECK("gfx900", "s_mov_b64 exec, 12\nv_readfirstlane_b32 s0, v1\nv_writelane_b32 v0, s0, 9",
          {9, 102}, {2, FRESH});
    CHECK("gfx900", "s_mov_b64 exec, 0\nv_readlane_b32 s0, v1, 40\nv_writelane_b32 v0, s0, 0",
          {0, 140});
}

TEST(registers_chosen_at_run_time)
{
    CHECK("gfx900", "s_set_gpr_idx_on 1, gpr_idx(SRC0)\nv_mov_b32 v0, v1\ns_set_gpr_idx_off",
          {5, 20});
    CHECK("gfx900",
          "s_set_gpr_idx_on 7, gpr_idx(DST)\nv_mov_b32 v2, v1\ns_set_gpr_idx_off\nv_mov_b32 v0, v9",
          {5, 105});
    CHECK("gfx1030", "s_mov_b32 m0, 1\nv_movrels_b32 v0, v1", {5, 20});
    CHECK("gfx803", "s_mov_b32 m0, -1\nv_movreld_b32 v1, v2\nv_mov_b32 v0, v1", {5, 105});
    CHECK("gfx900", LANE_1_OFF "v_swap_b32 v1, v0", {0, 100}, {1, FRESH});
}

TEST(local_data_share)
{
#define FILL_LDS "ds_write_b32 v2, v1\n"
    CHECK("gfx900", FILL_LDS "ds_read_b32 v0, v2 offset:8", {0, 102}, {62, 0});
    CHECK("gfx900", FILL_LDS "ds_read2_b32 v[3:4], v2 offset0:1 offset1:3\nv_mov_b32 v0, v4",
          {1, 104});
    CHECK("gfx900", "ds_write2st64_b32 v2, v2, v1 offset1:2\nds_read_b32 v0, v2 offset:512",
          {7, 107});
    CHECK("gfx900", "ds_write_b32 v2, v1 offset:4092\nds_read_b32 v0, v2 offset:4092", {0, 100},
          {1, 0});
    CHECK("gfx900", FILL_LDS "ds_read_i8 v0, v2", {27, 127}, {28, (uint32_t)-128});
    CHECK("gfx900", FILL_LDS "ds_read_u16_d16_hi v0, v2", {0, 100 << 16 | (FRESH & 0xffff)});
    CHECK("gfx900", "ds_add_rtn_u32 v0, v3, v1", {0, 0}, {2, 201});
    CHECK("gfx900", "ds_cmpst_rtn_b32 v0, v3, v3, v1", {0, 0}, {63, 100});
    CHECK("gfx803", "s_mov_b32 m0, 8\n" FILL_LDS "ds_read_b32 v0, v2", {1, 101}, {2, 0});
}

TEST(interpolation_finds_each_quads_primitive)
{
    /* Two primitives, the second from quad 3 on; LDS holds the dword numbers as floats. */
#define PARAMETERS                                                                       \
    "v_lshrrev_b32 v4, 2, v2\nv_cvt_f32_u32 v4, v4\nds_write_b32 v2, v4\ns_mov_b32 m0, " \
    "0x80040010\n"
    CHECK("gfx900", PARAMETERS "v_interp_mov_f32 v0, p20, attr1.y\nv_cvt_u32_f32 v0, v0",
          {11, 4 + 24 + 9}, {12, 4 + 36 + 9});
    CHECK("gfx900",
          PARAMETERS "v_mov_b32 v4, 2.0\nv_interp_p1_f32 v0, v4, attr0.z\n"
                     "v_interp_p2_f32 v0, v4, attr0.z\nv_cvt_u32_f32 v0, v0",
          {0, 6 + 2 * 10 + 2 * 14}, {63, 18 + 2 * 22 + 2 * 26});
    CHECK("gfx900", "s_mov_b32 m0, 0xff00\nv_interp_mov_f32 v0, p0, attr0.x", {0, 0});
}

TEST(divergent_loops_and_calls)
{
    CHECK("gfx900",
          "v_mov_b32 v0, 0\nagain:\nv_add_u32 v0, 3, v0\nv_cmpx_lt_u32 vcc, v0, "
          "v1\ns_cbranch_execnz again",
          {0, 102}, {2, 102}, {3, 105}, {63, 165});
    CHECK("gfx900",
          "s_call_b64 s[4:5], callee\ns_barrier\nv_add_u32 v0, 1, v0\ns_endpgm\n"
          "callee:\nv_mov_b32 v0, 7\ns_setpc_b64 s[4:5]",
          {0, 8});
}

TEST(exports_add_up_and_the_last_valid_mask_wins)
{
    const struct wave_exports *exports =
        &run(arena, "gfx900",
             "v_mov_b32 v0, 1\nv_mov_b32 v1, 2\ns_mov_b64 exec, 3\nexp mrt1 v0, off, v0, off vm\n"
             "s_mov_b64 exec, 6\nexp mrt1 v1, off, v1, off\nexp mrt0 v0, v0, v1, v1 done compr vm",
             RUN_TRANSLATED, WAVE_ENDED)
             ->wave.exports;
    assert_true(exports->done && exports->has_valid_mask && exports->targets[0].compressed);
    assert_int_equal(exports->written, 3);
    assert_int_equal(exports->valid_lanes, 6);
    assert_int_equal(exports->targets[0].values[1][1], 2);
    assert_int_equal(exports->targets[1].lanes, 7);
    assert_int_equal(exports->targets[1].enable, 5);
    assert_memory_equal(exports->targets[1].values[2], ((uint32_t[]){1, 2, 2}), 12);
}

TEST(a_wave_starts_fresh)
{
    struct one_wave *one =
        run(arena, "gfx900", "v_mov_b32 v9, 0\ns_mov_b32 s9, 0", RUN_INTERPRETED, WAVE_ENDED);
    wave_start(&one->wave, one->program, 0);
    assert_int_equal(one->wave.state.vgpr[9][63], FRESH);
    assert_int_equal(one->wave.state.sgpr[9], FRESH);
}

static void check_stop(struct arena *arena, const char *assembly, enum wave_status why,
                       const char *message)
{
    for (enum wave_engine engine = 0; engine < WAVE_ENGINE_COUNT; engine++) {
        assert_false(wave_report(&run(arena, "gfx900", assembly, engine, why)->wave, arena->diag));
        assert_failed(arena->diag, why == WAVE_UNSUPPORTED ? STATUS_UNSUPPORTED : STATUS_GPU_FAULT,
                      message);
    }
}

TEST(a_stopped_wave_says_where_and_why)
{
    check_stop(arena, "again:\nv_mov_b32 v0, 0\ns_branch again", WAVE_HUNG,
               "not ended after 10000 instructions (at 0x04, s_branch");
    check_stop(arena, "s_branch 1\nv_mov_b32 v0, 0x1234", WAVE_FAULTED, "jumps to 0x8");
    check_stop(arena, "s_branch 1", WAVE_FAULTED, "ends without s_endpgm (at 0x08)");
    check_stop(arena, "s_trap 2", WAVE_UNSUPPORTED, "s_trap is not simulated");
    check_stop(arena, "ds_add_u32 v0, v1 gds", WAVE_UNSUPPORTED, "ds_add_u32 on GDS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dpp_reads_the_lanes_that_the_manuals_name),
        cmocka_unit_test(dpp_does_not_see_lanes_that_are_off),
        cmocka_unit_test(other_moves_between_lanes),
        cmocka_unit_test(registers_chosen_at_run_time),
        cmocka_unit_test(local_data_share),
        cmocka_unit_test(interpolation_finds_each_quads_primitive),
        cmocka_unit_test(divergent_loops_and_calls),
        cmocka_unit_test(exports_add_up_and_the_last_valid_mask_wins),
        cmocka_unit_test(a_wave_starts_fresh),
        cmocka_unit_test(a_stopped_wave_says_where_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
