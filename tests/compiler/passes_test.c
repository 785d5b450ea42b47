/* What each pass does to a few lines of IR, and what it must leave alone. */
#include <string.h>

#include "compiler/passes/passes.h"
#include "tests/support/test.h"

typedef bool pass(struct ir_shader *shader);

/* A line's end is written "|", to keep the cases short. */
static struct ir_shader *parse(struct arena *arena, const char *text)
{
    char *lines = arena_string(arena, text);
    for (char *bar = strchr(lines, '|'); bar; bar = strchr(bar, '|'))
        *bar = '\n';
    return ir_parse(arena, lines);
}

static const char *print(const struct ir_shader *shader)
{
    struct text text = {.arena = shader->arena};
    ir_validate(shader);
    ir_print(&text, shader);
    return text_string(&text);
}

static void assert_is(const struct ir_shader *shader, const char *expected)
{
    assert_string_equal(print(shader), print(parse(shader->arena, expected)));
}

static void check(struct arena *arena, pass *run, const char *before, const char *after)
{
    struct ir_shader *shader = parse(arena, before);
    shader->simplifies = true;
    ir_count_uses(shader);
    run(shader);
    assert_is(shader, after);
}

static void check_unchanged(struct arena *arena, pass *run, const char *text)
{
    check(arena, run, text, text);
}

static bool clean(struct ir_shader *shader)
{
    for (uint32_t round = 0; round < 3; round++)
        ir_optimise(shader, &(struct compile_options){0});
    return true;
}

#define THEN_CLEAN(name)                           \
    static bool name(struct ir_shader *shader)     \
    {                                              \
        return ir_##name(shader) && clean(shader); \
    }
THEN_CLEAN(unroll_loops)
THEN_CLEAN(merge_accesses)
THEN_CLEAN(select_from_arrays)
THEN_CLEAN(fold_offsets)

static void validate(void *shader)
{
    ir_validate(shader);
}

/* A fragment shader with a divergent value %x and a divergent condition %c. */
#define PIXEL "fragment|%x:32 = load_flat|%c:1 = folt %x, 0.5|"

/* clang-format off */

TEST(the_validator_names_the_rule)
{
    struct ir_shader *shader = parse(arena, PIXEL "if %c {|%y:32 = fneg %x|}|store_output %x");
    struct ir_inst *store = shader->body.last->previous;
    store->args[0] = store->previous->flow->blocks[IR_THEN].first;
    assert_false(diag_guard(arena->diag, validate, shader));
    assert_failed(arena->diag, STATUS_FAILED, "(an operand must be in scope): store_output");
}

TEST(a_variable_gets_phis_only_where_it_is_live)
{
    check(arena, ir_promote_scalars,
          "fragment|local 32 1|local 32 1|%c:1 = is_helper|store_local 0, 1|"
          "if %c {|store_local 0, 2 index=1|%t:32 = load_local 0 index=1|store_local 0, %t|}|"
          "%v:32 = load_local 0|store_output %v",
          "fragment|%c:1 = is_helper|if %c {|}|%v:32 = phi 2, 1|store_output %v");
}

TEST(nan_tests_survive_unless_the_user_says_otherwise)
{
    static const char text[] =
        "fragment|%x:32 = load_flat|%z:32 = fmul %x, 0.0|%n:1 = fune %z, %z|demote %n";
    check_unchanged(arena, clean, text);
    check(arena, clean, PIXEL "%n:1 = inot %c|demote %n",
          "fragment|%x:32 = load_flat|%n:1 = fuge %x, 0.5|demote %n");

    struct ir_shader *shader = parse(arena, text);
    shader->simplifies = shader->assume_no_nan = true;
    clean(shader);
    assert_is(shader, "fragment");
}

static bool spread_and_clean(struct ir_shader *shader)
{
    ir_spread_invariance(shader);
    return clean(shader);
}

TEST(what_feeds_an_invariant_output_is_not_regrouped)
{
#define SCALED "vertex|%x:32 = load_push 0|%y:32 = fmul %x, 3.0"
    check(arena, spread_and_clean, SCALED "|%z:32 = fmul %y, 5.0|store_output %z",
          "vertex|%x:32 = load_push 0|%z:32 = fmul %x, 15.0|store_output %z");
    check(arena, spread_and_clean, SCALED "|%z:32 = fmul %y, 5.0|store_output %z exact",
          SCALED " exact|%z:32 = fmul %y, 5.0 exact|store_output %z exact");
}

TEST(rounding_by_a_large_constant_is_left_to_work)
{
    check_unchanged(arena, clean, "vertex|%x:32 = load_push 0|%y:32 = fadd %x, 12582912.0|"
                                  "%z:32 = fadd %y, -12582912.0|store_output %z");
}

TEST(an_early_return_becomes_an_else)
{
    check(arena, clean,
          PIXEL "loop {|if %c {|break|}|%d:32 = ddx_fine %x|break|}|%v:32 = phi 0, %d|store_output %v",
          PIXEL "if %c {|} else {|%d:32 = ddx_fine %x|}|%v:32 = phi 0, %d|store_output %v");
}

TEST(a_discard_stays_before_what_followed_it)
{
    check(arena, clean,
          PIXEL "if %c {|terminate true|} else {|%y:32 = fmul %x, %x|}|%v:32 = phi 0, %y|"
                "%d:32 = ddx_fine %v|store_output %d",
          PIXEL "terminate %c|%y:32 = fmul %x, %x|%d:32 = ddx_fine %y|store_output %d");
}

TEST(a_loop_that_never_ends_is_kept)
{
    check_unchanged(arena, clean, "fragment|loop {|}");
}

TEST(loads_are_equal_only_until_a_store)
{
#define LOADS "compute 1 1 1|%a:32 = load_shared 0|"
    check(arena, clean,
          LOADS "%b:32 = load_shared 0|store_shared %a, %b|%c:32 = load_shared 0|store_shared 4, %c",
          LOADS "store_shared %a, %a|%c:32 = load_shared 0|store_shared 4, %c");
    check_unchanged(arena, clean, LOADS "loop {|%b:32 = load_shared 0|store_shared %a, %b|}");
}

TEST(an_if_is_flattened_unless_it_holds_a_derivative)
{
    check(arena, ir_flatten_ifs,
          PIXEL "if %c {|%y:32 = fmul %x, %x|}|%v:32 = phi %y, %x|store_output %v",
          PIXEL "%y:32 = fmul %x, %x|%v:32 = select %c, %y, %x|store_output %v");
    check_unchanged(arena, ir_flatten_ifs,
                    PIXEL "if %c {|%y:32 = ddx_fine %x|}|%v:32 = phi %y, %x|store_output %v");
}

#define COUNTED(hint, limit)                                                                     \
    "fragment|%x:32 = load_flat|loop " hint " {|%i:32 = phi 0.0, %next|%s:32 = phi %x, %t|"     \
    "%done:1 = foge %i, " limit "|if %done {|break|}|%t:32 = fmul %s, %s|%next:32 = fadd %i, 0.5|}|" \
    "%v:32 = phi %s|store_output %v"

TEST(short_counted_loops_are_unrolled)
{
    check(arena, unroll_loops, COUNTED("", "1.0"),
          "fragment|%x:32 = load_flat|%a:32 = fmul %x, %x|%b:32 = fmul %a, %a|store_output %b");
    check_unchanged(arena, unroll_loops, COUNTED("", "100.0"));
    check_unchanged(arena, unroll_loops, COUNTED("dont_unroll", "1.0"));
}

TEST(invariants_leave_a_loop_unless_they_feed_a_derivative)
{
#define EXIT "if %c {|break|}|"
    check(arena, ir_hoist_invariants,
          PIXEL "loop {|" EXIT "%y:32 = fmul %x, %x|store_shared 0, %y|}",
          "fragment|%x:32 = load_flat divergent|%c:1 = folt %x, 0.5 divergent|"
          "%y:32 = fmul %x, %x divergent|loop divergent {|if %c divergent {|break divergent|} else {|"
          "leave divergent|}|store_shared 0, %y divergent|}");

    struct ir_shader *shader =
        parse(arena, PIXEL "loop {|" EXIT "%y:32 = fmul %x, %x|%d:32 = ddx_fine %y|}");
    assert_false(ir_hoist_invariants(shader));
}

TEST(what_feeds_a_derivative_sinks_into_no_branch_and_past_no_kill)
{
#define INPUT "fragment|%c:1 = is_helper|%x:32 = load_flat|"
    assert_true(ir_sink(parse(arena, INPUT "if %c {|store_shared 0, %x|}")));
    assert_true(ir_sink(parse(arena, INPUT "terminate %c|store_shared 0, %x")));
    assert_false(ir_sink(parse(arena, INPUT "if %c {|%d:32 = ddx_fine %x|}")));
    assert_false(ir_sink(parse(arena, INPUT "terminate %c|%d:32 = ddx_fine %x")));
    assert_false(ir_sink(parse(arena, INPUT "loop {|store_shared 0, %x|}")));
}

TEST(a_uniform_counter_diverges_where_lanes_leave_apart)
{
    struct ir_shader *shader = parse(arena,
        "fragment|%x:32 = load_flat|loop {|%i:32 = phi 0, %next|%done:1 = ieq %i, %x|"
        "if %done {|break|}|%next:32 = iadd %i, 1|}|%v:32 = phi %i|%u:32 = read_first %v");
    ir_analyse_divergence(shader);
    assert_contains(print(shader), "%1:32 = phi 0, %3\n");
    assert_contains(print(shader), "%4:32 = phi %1 divergent\n%5:32 = read_first %4\n");
}

TEST(a_divergent_continue_makes_later_jumps_divergent)
{
    struct ir_shader *shader = parse(arena,
        PIXEL "%u:1 = vote_any %c|loop {|%i:32 = phi 0, 1, 2|if %c {|continue|}|if %u {|break|}|}");
    ir_analyse_divergence(shader);
    assert_contains(print(shader), "phi 0, 1, 2 divergent\n");
    assert_contains(print(shader), "break divergent\n");
}

TEST(neighbouring_loads_merge_and_unread_parts_go)
{
    struct ir_shader *shader = parse(arena,
        "vertex|%a:32x4 = load_push 0|%y:32 = extract %a index=3|%b:32 = load_push 0 offset=16|"
        "%s:32 = fadd %y, %b|store_output %s");
    merge_accesses(shader);
    assert_is(shader, "vertex|%v:32x2 = load_push 0 offset=12|%y:32 = extract %v|"
                      "%b:32 = extract %v index=1|%s:32 = fadd %y, %b|store_output %s");
}

TEST(an_offset_is_split_off_only_where_the_sum_cannot_wrap)
{
#define BUFFER "vertex|binding 0 0 buffer|%d:32x4 = descriptor 0|%i:32 = load_push 0|"
    check_unchanged(arena, fold_offsets, BUFFER "%a:32 = iadd %i, 16|store_buffer %d, %a, 0");
    check(arena, fold_offsets, BUFFER "%k:32 = ishl %i, 3|%a:32 = iadd %k, 4|store_buffer %d, %a, 0",
          BUFFER "%k:32 = ishl %i, 3|store_buffer %d, %k, 0 offset=4");
    check(arena, fold_offsets, BUFFER "%k:32 = iand %i, 60|%a:32 = iadd %k, 16|store_buffer %d, %a, 0",
          BUFFER "%k:32 = iand %i, 60|store_buffer %d, %k, 0 offset=16");
}

TEST(arrays_become_selects_or_tables)
{
    check(arena, select_from_arrays,
          "vertex|local 32 4|%i:32 = load_push 0|store_local 1, 7|store_local 3, 9|"
          "%k:32 = ishl %i, 1|%e:32 = iadd %k, 1|%v:32 = load_local %e|store_output %v",
          "vertex|%i:32 = load_push 0|%c:1 = ieq %i, 1|%v:32 = select %c, 9, 7|store_output %v");
    check(arena, ir_find_tables,
          "vertex|local 32 5|%i:32 = load_push 0|store_local 1, 7|store_local 4, 9|%v:32 = load_local %i",
          "vertex|local 32 5 0 7 0 0 9|%i:32 = load_push 0|%v:32 = load_local %i read_only");
    check_unchanged(arena, ir_find_tables,
          "vertex|local 32 5|%i:32 = load_push 0|store_local 1, 7|store_local 1, 9|%v:32 = load_local %i");
}

TEST(linking_drops_constant_repeated_and_dead_varyings_and_packs_the_rest)
{
    struct ir_shader *vertex = parse(arena,
        "vertex|%x:32 = load_push 0|%y:32 = load_push 4|store_output 1.0|store_output %x index=5|"
        "store_output %x index=9|store_output %y index=13|store_output %x index=17");
    struct ir_shader *fragment = parse(arena,
        "fragment|%w:32x2 = barycentric|%a:32 = interpolate %w|%b:32 = interpolate %w index=5|"
        "%c:32 = interpolate %w index=9|%d:32 = load_flat index=17|store_output %a|"
        "store_output %b index=1|store_output %c index=2|store_output %d index=3");
    ir_forward_varyings(vertex, fragment);
    clean(fragment);
    ir_remove_dead_varyings(vertex, fragment);
    clean(vertex);
    ir_pack_varyings(vertex, fragment);
    assert_is(vertex, "vertex|%x:32 = load_push 0|store_output %x|store_output %x index=4");
    assert_is(fragment, "fragment|%w:32x2 = barycentric|%b:32 = interpolate %w|"
                        "%d:32 = load_flat index=4|store_output 1.0|store_output %b index=1|"
                        "store_output %b index=2|store_output %d index=3");
    assert_int_equal(fragment->declared_slots[4], 17);
}

TEST(a_read_of_the_provoking_vertex_alone_is_flat)
{
    static const char text[] = "fragment|%a:32 = load_per_vertex offset=2|%b:32 = load_per_vertex index=4";
    struct ir_shader *first = parse(arena, text), *last = parse(arena, text);
    ir_flatten_provoking_reads(first, &(struct pipeline_state){0});
    ir_flatten_provoking_reads(last, &(struct pipeline_state){.last_vertex_provokes = true});
    assert_is(first, "fragment|%a:32 = load_per_vertex offset=2|%b:32 = load_flat index=4");
    assert_is(last, "fragment|%a:32 = load_flat|%b:32 = load_per_vertex index=4");
}

TEST(alpha_to_coverage_keeps_an_alpha_that_no_target_receives)
{
    struct ir_shader *shader = parse(arena, "fragment|store_output 1.0|store_output 0.5 index=3");
    ir_remove_unused_outputs(shader, &(struct pipeline_state){.alpha_to_coverage = true});
    assert_is(shader, "fragment|store_output 0.5 index=3");
    ir_remove_unused_outputs(shader, &(struct pipeline_state){0});
    assert_is(shader, "fragment");
}

/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_validator_names_the_rule),
        cmocka_unit_test(a_variable_gets_phis_only_where_it_is_live),
        cmocka_unit_test(nan_tests_survive_unless_the_user_says_otherwise),
        cmocka_unit_test(what_feeds_an_invariant_output_is_not_regrouped),
        cmocka_unit_test(rounding_by_a_large_constant_is_left_to_work),
        cmocka_unit_test(an_early_return_becomes_an_else),
        cmocka_unit_test(a_discard_stays_before_what_followed_it),
        cmocka_unit_test(a_loop_that_never_ends_is_kept),
        cmocka_unit_test(loads_are_equal_only_until_a_store),
        cmocka_unit_test(an_if_is_flattened_unless_it_holds_a_derivative),
        cmocka_unit_test(short_counted_loops_are_unrolled),
        cmocka_unit_test(invariants_leave_a_loop_unless_they_feed_a_derivative),
        cmocka_unit_test(what_feeds_a_derivative_sinks_into_no_branch_and_past_no_kill),
        cmocka_unit_test(a_uniform_counter_diverges_where_lanes_leave_apart),
        cmocka_unit_test(a_divergent_continue_makes_later_jumps_divergent),
        cmocka_unit_test(neighbouring_loads_merge_and_unread_parts_go),
        cmocka_unit_test(an_offset_is_split_off_only_where_the_sum_cannot_wrap),
        cmocka_unit_test(arrays_become_selects_or_tables),
        cmocka_unit_test(linking_drops_constant_repeated_and_dead_varyings_and_packs_the_rest),
        cmocka_unit_test(a_read_of_the_provoking_vertex_alone_is_flat),
        cmocka_unit_test(alpha_to_coverage_keeps_an_alpha_that_no_target_receives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
