/* The text that reaches the driver: its options, and the source inside a program's SPIR-V. */
#include <string.h>

#include "base/random.h"
#include "debugger/session/option_text.h"
#include "tests/support/test.h"

static const char *folder_from(struct arena *arena, const char *text)
{
    struct options options = options_default();
    option_text_apply(arena, &options, text);
    return options.program.shader_folder;
}

/* The values are those that sh gives the same words, but for the $ that it would expand. */
TEST(options_are_split_as_in_a_shell)
{
    static const char *const cases[][2] = {
        {"--save-shaders a", "a"},
        {"\t--check\r\n--save-shaders=a=b ", "a=b"},
        {"--save-shaders ''", ""},
        {"--save-shaders 'a \"b\" \\'", "a \"b\" \\"},
        {"--save-shaders \"it's \\\"b\\\" \\n\"", "it's \"b\" \\n"},
        {"--save-shaders a\\ b'c d'\"e\"", "a bc de"},
        {"'--save-shaders' --check", "--check"},
        {"--save-shaders $HOME/*", "$HOME/*"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(folder_from(arena, cases[i][0]), cases[i][1]);
}

TEST(any_value_survives_its_quotes)
{
    static const char characters[] = "a='\"\\ \t\n$`-\xff";
    struct random random = {1};
    for (uint32_t round = 0; round < 1000; round++) {
        char value[12] = "";
        for (uint32_t i = random_below(&random, sizeof value); i--;)
            value[i] = characters[random_below(&random, sizeof characters - 1)];
        struct text text = {.arena = arena};
        option_text_append(&text, "save-shaders", value);
        option_text_append(&text, "check", "on");
        assert_string_equal(folder_from(arena, text_string(&text)), value);
    }
}

/* Null if a module with these debug instructions carries no text. */
static const char *embedded_in(struct arena *arena, const char *debug)
{
    const char *module = arena_printf(arena,
                                      "OpCapability Shader\n"
                                      "OpMemoryModel Logical GLSL450\n"
                                      "OpEntryPoint Fragment %%main \"main\"\n"
                                      "OpExecutionMode %%main OriginUpperLeft\n"
                                      "%%file = OpString \"a.frag\"\n%s\n"
                                      "%%void = OpTypeVoid\n"
                                      "%%type = OpTypeFunction %%void\n"
                                      "%%main = OpFunction %%void None %%type\n"
                                      "%%entry = OpLabel\n"
                                      "OpLine %%file 1 0\n"
                                      "OpReturn\n"
                                      "OpFunctionEnd\n",
                                      debug);
    struct shader_source source = {.name = "a.spvasm",
                                   .bytes = {(const uint8_t *)module, strlen(module)},
                                   .language = SOURCE_SPIRV_TEXT,
                                   .stage = STAGE_FRAGMENT};
    const struct spirv_binary spirv = source_to_spirv(arena, &source);
    return source_take_embedded_text(arena, &spirv, &source) ? (const char *)source.bytes.data
                                                             : NULL;
}

TEST(embedded_lines_stand_where_directives_put_them)
{
    assert_null(embedded_in(arena, "OpSource GLSL 450 %file"));
    assert_string_equal(
        embedded_in(arena, "OpSource GLSL 450 %file \"one\nt\"\nOpSourceContinued \"wo\""),
        "one\ntwo\n");
    assert_string_equal(embedded_in(arena,
                                    "OpSource GLSL 450 %file \"// a preamble\n#line 1\none\n"
                                    "#line 1 \\\"b.h\\\"\nother\n#line 3 \\\"a.frag\\\"\nthree\n"
                                    "#line 4000000000\nfar\""),
                        "one\n\nthree\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_split_as_in_a_shell),
        cmocka_unit_test(any_value_survives_its_quotes),
        cmocka_unit_test(embedded_lines_stand_where_directives_put_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
