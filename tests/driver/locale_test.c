/* The library inside a program that writes decimal commas, or rounds another way. */
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "gcnsim.h"
#include "tests/support/test.h"

/* In single precision 0.1 + 0.7 is 0x3f4ccccd when rounded to nearest, and one less rounded down.
 */
static const char script[] = "#!amber\n"
                             "SHADER compute cs GLSL\n"
                             "#version 450\n"
                             "layout(binding = 0) buffer B { float a, sum; };\n"
                             "void main() { sum = a + 0.7; }\n"
                             "END\n"
                             "BUFFER b DATA_TYPE float DATA 0.1 0.5 END\n"
                             "PIPELINE compute p\n"
                             "  ATTACH cs\n"
                             "  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\n"
                             "END\n"
                             "RUN p 1 1 1\n"
                             "EXPECT b IDX 4 EQ 2.5\n";

static void expect_the_usual_results(struct arena *arena)
{
    struct gcnsim_error error;
    struct gcnsim_scene *scene =
        gcnsim_scene_load(scratch_file(arena, "sum.amber", script), NULL, &error);
    if (!scene || !gcnsim_scene_run(scene, &error))
        fail_msg("%s", error.message);
    uint32_t bits[2];
    memcpy(bits, gcnsim_scene_bytes(scene, "b", NULL), sizeof bits);
    assert_int_equal(bits[0], 0x3dcccccd);
    assert_int_equal(bits[1], 0x3f4ccccd);
    assert_contains(gcnsim_scene_mismatch(scene, 0)->message, "expected 2.5");
    gcnsim_scene_destroy(scene);
}

TEST(a_locale_with_a_decimal_comma_changes_nothing)
{
    assert_int_equal(system(arena_printf(arena, "localedef -i de_DE -f ISO-8859-1 '%s'",
                                         scratch_path(arena, "de_DE"))),
                     0);
    setenv("LOCPATH", scratch_path(arena, "."), 1);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    expect_the_usual_results(arena);
    assert_string_equal(arena_printf(arena, "%.1f", 2.5), "2,5");
    setlocale(LC_ALL, "C");
}

TEST(another_rounding_mode_changes_nothing)
{
    fesetround(FE_DOWNWARD);
    expect_the_usual_results(arena);
    assert_int_equal(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
        cmocka_unit_test(another_rounding_mode_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
