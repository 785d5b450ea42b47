/* The checker's rules, on listings small enough to judge by eye. Each has a twin with no finding.
 */
#include "base/text.h"
#include "gcnsim.h"
#include "tests/support/test.h"

#define QUAD_READ \
    "v_mov_b32_dpp v1, v0 quad_perm:[1,1,1,1] row_mask:0xf bank_mask:0xf bound_ctrl:1\n"
#define WQM "s_mov_b64 s[8:9], exec\n s_wqm_b64 exec, exec\n"
#define EXACT "s_and_b64 exec, exec, s[8:9]\n"
#define EXPORT "exp mrt0 v1, v1, v1, v1 done vm\n"
#define LOAD "buffer_load_dword v1, off, s[0:3], 0\n"
#define OTHER_LOAD "buffer_load_dword v2, off, s[0:3], 0\n"
#define STORE "buffer_store_dword v1, off, s[0:3], 0\n"
#define KILL_LANE_0 "s_andn2_b64 s[8:9], s[8:9], 1\n"

static const struct example {
    const char *target;
    uint64_t exec;
    const char *code;
    const char *finding; /* "" for none */
} examples[] = {
    {"gfx900", 0x1, QUAD_READ EXPORT, "sleeping-neighbour"},
    {"gfx900", 0x1, WQM QUAD_READ EXACT EXPORT, ""},
    {"gfx900", 0x1, QUAD_READ "v_mov_b32 v1, 0\n" EXPORT, ""},
    {"gfx900", 0x1, "v_mov_b32 v0, 1\n" WQM QUAD_READ EXACT EXPORT, "stale-neighbour"},
    {"gfx900", 0x1, QUAD_READ "v_cndmask_b32 v1, v2, v1, vcc\n" EXPORT, ""},
    {"gfx900", 0x1, QUAD_READ "v_cndmask_b32 v1, v1, v2, vcc\n" EXPORT, "sleeping-neighbour"},
    {"gfx900", 0x1,
     QUAD_READ "v_cmp_eq_u32 vcc, 0, v1\n s_and_b64 vcc, vcc, 2\n s_cbranch_vccz 0\n", ""},
    {"gfx900", 0x1, QUAD_READ "v_cmp_eq_u32 vcc, 0, v1\n s_cbranch_vccz 0\n", "sleeping-neighbour"},

    {"gfx900", 0x1, WQM STORE EXACT EXPORT, "helper-store"},
    {"gfx900", 0xf, WQM KILL_LANE_0 STORE EXACT EXPORT, "helper-store"},
    {"gfx900", 0xf, WQM KILL_LANE_0 EXACT STORE EXPORT, ""},
    {"gfx900", 0x1, WQM EXPORT, "helper-export"},
    {"gfx900", 0xf, WQM KILL_LANE_0 EXPORT, "killed-lane-returns"},
    {"gfx900", 0xf, "exp mrt0 v1, v1, v1, v1 done\n", "missing-vm"},
    {"gfx900", 0xf, "exp mrt0 v1, v1, v1, v1 vm\n", "missing-done"},

    {"gfx900", 0xf, LOAD EXPORT, "missing-wait"},
    {"gfx900", 0xf, LOAD STORE "s_waitcnt vmcnt(1)\n" EXPORT, "missing-wait"},
    {"gfx900", 0xf, LOAD "buffer_store_dword v2, off, s[0:3], 0\n s_waitcnt vmcnt(1)\n" EXPORT, ""},
    {"gfx1030", 0xf, LOAD "buffer_store_dword v2, off, s[0:3], 0\n s_waitcnt vmcnt(1)\n" EXPORT,
     "missing-wait"},
    {"gfx900", 0xf,
     "s_load_dword s4, s[0:1], 0\n s_load_dword s5, s[0:1], 4\n s_waitcnt lgkmcnt(1)\n v_mov_b32 "
     "v1, s4\n",
     "missing-wait"},
    {"gfx900", 0xf, LOAD "s_cbranch_scc0 use\n" OTHER_LOAD "use: s_waitcnt vmcnt(1)\n" EXPORT,
     "missing-wait"},
    {"gfx900", 0xf, LOAD "s_cbranch_scc0 use\n" OTHER_LOAD "use: s_waitcnt vmcnt(0)\n" EXPORT, ""},
    {"gfx900", 0xf, "exp mrt1 v1, v1, v1, v1\n v_mov_b32 v1, 0\n" EXPORT, "missing-wait"},
    {"gfx900", 0xf, "exp mrt1 v1, v1, v1, v1\n s_waitcnt expcnt(0)\n v_mov_b32 v1, 0\n" EXPORT, ""},

    {"gfx900", 0xf, "v_mov_b32 v0, 0\n s_nop 0\n" QUAD_READ, "missing-wait-states"},
    {"gfx900", 0xf, "v_mov_b32 v0, 0\n s_nop 1\n" QUAD_READ, ""},
    {"gfx1030", 0xf, "v_mov_b32 v0, 0\n" QUAD_READ, ""},
    {"gfx900", 0xf, "v_readfirstlane_b32 s2, v0\n s_nop 3\n" STORE, "missing-wait-states"},
    {"gfx900", 0xf, "v_readfirstlane_b32 s2, v0\n s_nop 4\n" STORE, ""},
    {"gfx900", 0xf, "s_mov_b32 m0, 0\n v_interp_p1_f32 v1, v0, attr0.x\n", "missing-wait-states"},
    {"gfx803", 0xf, "s_mov_b32 m0, 0\n v_interp_p1_f32 v1, v0, attr0.x\n", ""},
    {"gfx1010", 0xf, STORE "s_mov_b32 s0, 0\n", "uncured-erratum"},
    {"gfx1010", 0xf, STORE "s_waitcnt_depctr 0xffe3\n s_mov_b32 s0, 0\n", ""},

    {"gfx900", 0xf,
     "s_and_saveexec_b64 s[8:9], 0\n v_readfirstlane_b32 s4, v0\n s_mov_b64 exec, s[8:9]\n "
     "v_mov_b32 v1, s4\n" EXPORT,
     "empty-first-lane"},
    {"gfx900", 0xf, "again: s_branch again\n", "endless-loop"},
    {"gfx900", 0xf, "s_mov_b64 exec, 0\n again: s_branch again\n", "empty-loop"},
    {"gfx900", 0xf, "again: s_add_u32 s0, s0, 1\n s_cmp_lt_u32 s0, 1000\n s_cbranch_scc1 again\n",
     ""},
};

static const char *findings_in(struct arena *arena, const struct example *example)
{
    struct gcnsim_error error;
    struct gcnsim_options *options = gcnsim_options_create(NULL);
    assert_true(gcnsim_options_set(options, "target", example->target, NULL));
    const char *path =
        scratch_file(arena, "example.lst", arena_printf(arena, "%ss_endpgm\n", example->code));
    const struct gcnsim_bare_wave wave = {path, "fragment", example->exec, NULL};
    const struct gcnsim_inspection *inspection =
        gcnsim_trace_code(&wave, options, NULL, NULL, &error);
    gcnsim_options_destroy(options);
    if (!inspection)
        return arena_string(arena, error.message);
    struct text names = {.arena = arena};
    for (uint32_t i = 0; i < inspection->finding_count; i++)
        text_append(&names, inspection->findings[i]->name);
    gcnsim_inspection_destroy(inspection);
    return text_string(&names);
}

TEST(each_listing_gets_its_finding_and_no_other)
{
    for (const struct example *example = examples; example < examples + COUNT_OF(examples);
         example++)
        assert_string_equal(arena_printf(arena, "%s%s", example->code, findings_in(arena, example)),
                            arena_printf(arena, "%s%s", example->code, example->finding));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_listing_gets_its_finding_and_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
