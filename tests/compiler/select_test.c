/* The shape of selected code, and the registers that go with it. Expected register values are
 * those that Mesa programs, less the bits that only tune speed. tests/scenes/select runs the code.
 */
#include <string.h>

#include "compiler/compiler.h"
#include "compiler/select/epilogue.h"
#include "compiler/select/exports.h"
#include "isa/files/assembler.h"
#include "tests/support/test.h"

static const struct texel_format rgba8 = {DATA_FORMAT_8_8_8_8, NUMBER_FORMAT_UNORM};
static const struct pipeline_state one_target = {
    .color_targets[0].format = {DATA_FORMAT_8_8_8_8, NUMBER_FORMAT_UNORM}};
static const struct pipeline_state no_target = {0};

static struct compile_options options_for(enum gcn_generation generation)
{
    return (struct compile_options){.target = gcn_target_of(generation), .validate = true};
}

static struct gcn_shader *compile_with(struct arena *arena, const char *body,
                                       const struct pipeline_state *state,
                                       struct compile_options options)
{
    const char *text = arena_printf(arena,
                                    "#version 450\n"
                                    "#extension GL_EXT_demote_to_helper_invocation : require\n"
                                    "layout(location = 0) in vec4 a;\n"
                                    "layout(location = 0) out vec4 color;\n"
                                    "layout(binding = 0) uniform sampler2D image;\n"
                                    "layout(binding = 1) buffer B { uint count; };\n"
                                    "layout(push_constant) uniform P { int n, m; };\n"
                                    "void main() { %s }\n",
                                    body);
    const struct shader_source source =
        source_from_file(arena, scratch_file(arena, "shader.frag", text));
    const struct stage_source stage = {.spirv = source_to_spirv(arena, &source)};
    return compile_pipeline(arena, &stage, 1, state, &options).stages[STAGE_FRAGMENT].shader;
}

static const char *listing_of(struct arena *arena, const struct gcn_shader *shader)
{
    struct text out = {.arena = arena};
    listing_print(&out, shader, NULL);
    return text_string(&out);
}

static const char *compile(struct arena *arena, const char *body)
{
    return listing_of(arena, compile_with(arena, body, &one_target, options_for(GCN_GFX9)));
}

/* `pattern` is a list of parts, separated by '*', that must occur in that order. */
static void assert_in_order(struct arena *arena, const char *listing, const char *pattern)
{
    const char *rest = listing;
    char *state = NULL;
    for (const char *part = strtok_r(arena_string(arena, pattern), "*", &state); part;
         part = strtok_r(NULL, "*", &state)) {
        assert_contains(rest, part);
        rest = strstr(rest, part) + strlen(part);
    }
}

TEST(helpers_run_only_while_they_are_needed)
{
    assert_null(strstr(compile(arena, "color = textureLod(image, a.xy, 1.0);"), "s_wqm"));
    assert_in_order(
        arena, compile(arena, "color = texture(image, a.xy); count = 1;"),
        "s_wqm_b64 exec*v_interp_p1*image_sample *s_mov_b64 exec, s[*buffer_store_dword*exp mrt0");
    assert_in_order(arena, compile(arena, "color = vec4(dFdx(a.x + atomicAdd(count, 1)));"),
                    "s_wqm_b64 exec*s_and_saveexec_b64*buffer_atomic_add*s_mov_b64 "
                    "exec*quad_perm:[0,0,0,0]*quad_perm:[1,1,1,1]*s_mov_b64 exec*exp mrt0");

    struct compile_options broken = options_for(GCN_GFX9);
    broken.omit_whole_quads = true;
    assert_null(strstr(
        listing_of(arena, compile_with(arena, "color = dFdx(a);", &one_target, broken)), "s_wqm"));
}

TEST(discard_switches_the_lane_off_and_demote_keeps_it)
{
    const char *discard = compile(arena, "if (a.z < 0.5) discard; color = texture(image, a.xy);");
    assert_in_order(arena, discard,
                    "s_wqm_b64*s_andn2_b64 exec, exec*s_cbranch_scc0*image_sample*s_endpgm*exp "
                    "null*done vm*s_endpgm");
    assert_null(strstr(strstr(discard, "s_andn2_b64"), "s_wqm"));

    const char *demote = compile(arena, "if (a.z < 0.5) demote; color = texture(image, a.xy);");
    assert_in_order(arena, demote,
                    "s_wqm_b64*s_andn2_b64 s[*s_cbranch_scc0*s_wqm_b64 exec, s[*image_sample");
    assert_null(strstr(demote, "s_andn2_b64 exec"));
}

static uint32_t occurrences(const char *listing, const char *part)
{
    uint32_t count = 0;
    for (const char *at = strstr(listing, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

/* ACO's code for this has the same nine DPP instructions, and three NOPs among them. */
TEST(the_derivatives_of_a_vector_share_their_reads_and_fill_their_wait_states)
{
    const char *listing = compile(arena, "color = vec4(cross(dFdx(a.xyz), dFdy(a.xyz)), 1.0);");
    assert_int_equal(occurrences(listing, "v_mov_b32_dpp"), 3);
    assert_int_equal(occurrences(listing, "v_sub_f32_dpp"), 6);
    assert_true(occurrences(listing, "s_nop") < 3);
}

TEST(only_divergent_flow_touches_exec)
{
    const char *uniform = compile(arena, "color = a; for (int i = 0; i < n; i += m) color *= a;");
    assert_in_order(arena, uniform, "s_cmp_*s_cbranch_scc*s_add_u32");
    assert_null(strstr(uniform, "exec"));
    assert_in_order(arena, compile(arena, "color = a; while (color.x < 9.0) color += a;"),
                    "], exec*v_cmp_*_b64 exec, exec, vcc*s_cbranch_scc0*s_mov_b64 exec, s[");
}

TEST(patterns_fold_into_one_instruction)
{
    assert_in_order(arena, compile(arena, "color.x = clamp(a.x * -abs(a.y) + a.z, 0.0, 1.0);"),
                    "v_mad_f32*-|v*clamp");
    assert_in_order(arena, compile(arena, "color.x = sqrt(a.x) * 4.0;"), "v_sqrt_f32*mul:4");
    assert_contains(compile(arena, "color.x = a.x * a.y + 3.0;"), "v_madak_f32");
    assert_contains(compile(arena, "color.x = clamp(a.x, -2.0, 4.0);"), "v_med3_f32");
    assert_contains(compile(arena, "count = (uint(a.x) << 3) + uint(a.y);"), "v_lshl_add_u32");
    assert_contains(compile(arena, "count = uint(a.x) >> 16 ^ uint(a.y);"), "WORD_1");
    assert_null(strstr(compile(arena, "color.x = dot(a.xy, a.zw) + sin(a.x);"), "v_add_f32"));
}

TEST(precise_products_are_never_fused)
{
    const char *body = "precise float x = a.x * a.y + a.z; color.x = x;";
    assert_null(
        strstr(listing_of(arena, compile_with(arena, body, &one_target, options_for(GCN_GFX10_3))),
               "v_fma"));
}

TEST(registers_are_those_of_drivers)
{
    const struct compile_options options = options_for(GCN_GFX9);
    const struct shader_registers *depth =
        &compile_with(arena, "color = a; gl_FragDepth = gl_FragCoord.z + a.x;", &one_target,
                      options)
             ->registers;
    assert_int_equal(depth->spi_ps_input_ena, 0x402);
    assert_int_equal(depth->spi_shader_col_format, 4);
    assert_int_equal(depth->spi_shader_z_format, 1);
    assert_int_equal(depth->cb_shader_mask, 0xf);
    assert_int_equal(depth->db_shader_control, 0x11);
    assert_int_equal(
        compile_with(arena, "count = 1;", &no_target, options)->registers.db_shader_control, 0x200);

    const struct texel_format r32 = {DATA_FORMAT_32, NUMBER_FORMAT_FLOAT};
    assert_int_equal(choose_export_format(rgba8, false), EXPORT_FORMAT_FP16_ABGR);
    assert_int_equal(choose_export_format(r32, false), EXPORT_FORMAT_32_R);
    assert_int_equal(choose_export_format(r32, true), EXPORT_FORMAT_32_AR);
}

static const char discards[] = "if (a.x < 0.5) discard; color = a;", survives[] = "color = a;";

static void assert_dummy_export(struct arena *arena, const struct gcn_shader *shader, bool expected)
{
    assert_int_equal(shader->registers.spi_shader_col_format,
                     expected ? EXPORT_FORMAT_32_R : EXPORT_FORMAT_ZERO);
    assert_int_equal(shader->registers.cb_shader_mask, 0);
    assert_int_equal(strstr(listing_of(arena, shader), " exp ") != NULL, expected);
}

TEST(a_shader_with_no_attachment_exports_only_where_it_must)
{
    struct compile_options gfx10 = options_for(GCN_GFX10_1);
    assert_dummy_export(arena, compile_with(arena, survives, &no_target, options_for(GCN_GFX9)),
                        true);
    assert_dummy_export(arena, compile_with(arena, survives, &no_target, gfx10), false);
    assert_dummy_export(arena, compile_with(arena, discards, &no_target, gfx10), true);
    gfx10.never_dummy_export = true;
    assert_dummy_export(arena, compile_with(arena, discards, &no_target, gfx10), false);
}

TEST(an_epilogue_follows_the_kill_and_the_formats)
{
    const struct compile_options options = options_for(GCN_GFX10_1);
    const struct pipeline_state unknown = {.color_targets_unknown = true};
    const struct gcn_shader *plain = compile_with(arena, survives, &unknown, options);

    assert_dummy_export(arena, link_epilogue(arena, plain, &no_target, &options), false);

    assert_dummy_export(arena,
                        link_epilogue(arena, compile_with(arena, discards, &unknown, options),
                                      &no_target, &options),
                        true);

    assert_in_order(arena, listing_of(arena, link_epilogue(arena, plain, &one_target, &options)),
                    "v_interp*v_cvt_pkrtz*exp mrt0*done compr vm");
}

TEST(a_view_index_comes_in_a_user_sgpr_and_picks_an_input_attachments_layer)
{
    const char *text = "#version 450\n"
                       "#extension GL_EXT_multiview : require\n"
                       "layout(input_attachment_index = 0, binding = 0) uniform subpassInput i;\n"
                       "layout(location = 0) out vec4 color;\n"
                       "void main() { color = subpassLoad(i) + gl_ViewIndex; }\n";
    const struct shader_source source =
        source_from_file(arena, scratch_file(arena, "views.frag", text));
    const struct stage_source stage = {.spirv = source_to_spirv(arena, &source)};
    const struct compile_options options = options_for(GCN_GFX10_3);
    for (uint32_t multiview = 0; multiview < 2; multiview++) {
        struct pipeline_state state = one_target;
        state.multiview = multiview;
        const struct gcn_shader *shader =
            compile_pipeline(arena, &stage, 1, &state, &options).stages[STAGE_FRAGMENT].shader;
        const struct shader_abi *abi = &shader->abi;
        assert_int_equal(abi->user_sgprs[abi->user_sgpr_count - 1].kind == USER_SGPR_VIEW_INDEX,
                         multiview);
        assert_int_equal(strstr(listing_of(arena, shader), "IMG_2D_ARRAY") != NULL, multiview);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(helpers_run_only_while_they_are_needed),
        cmocka_unit_test(discard_switches_the_lane_off_and_demote_keeps_it),
        cmocka_unit_test(the_derivatives_of_a_vector_share_their_reads_and_fill_their_wait_states),
        cmocka_unit_test(only_divergent_flow_touches_exec),
        cmocka_unit_test(patterns_fold_into_one_instruction),
        cmocka_unit_test(precise_products_are_never_fused),
        cmocka_unit_test(registers_are_those_of_drivers),
        cmocka_unit_test(a_shader_with_no_attachment_exports_only_where_it_must),
        cmocka_unit_test(an_epilogue_follows_the_kill_and_the_formats),
        cmocka_unit_test(a_view_index_comes_in_a_user_sgpr_and_picks_an_input_attachments_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
