/* The check of long functions takes on what compilers emit, and accepts nothing that SPIRV-Tools
 * would reject. */
#include "base/random.h"
#include "compiler/source/spirv_tools.h"
#include "compiler/source/steps.h"
#include "tests/support/test.h"

static const char every_construct[] =
    "#version 450\n"
    "layout(location = 0) flat in int n;\n"
    "layout(location = 0) out int x;\n"
    "int later(int a);\n"
    "void main() {\n"
    "  x = n;\n"
    "  if (x > 1 && later(x) > 2) discard; else if (x == 9) return; else x++;\n"
    "  for (int i = 0; i < n || later(i) < 0; i++) {\n"
    "    if (i == 3) continue;\n"
    "    switch (i) {\n"
    "    case 0: case 1: x++;\n"
    "    case 2: if (x > 4) break; x--;\n"
    "    default: x *= 2;\n"
    "    case 4: if (x > 7) continue; break;\n"
    "    case 5: return;\n"
    "    }\n"
    "    do { if (x > 5) break; x += 2; } while (x < n && later(x) > 0);\n"
    "    while (true) { if (x > 6) break; else return; }\n"
    "  }\n"
    "  switch (x) { case 0: switch (n) { case 1: x = 3; } break; default: x = 4; }\n"
    "  if (x > 8) { if (x > 9) return; else discard; }\n"
    "  x = x > 2 ? later(x) : later(n);\n"
    "  for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) if (j == x) break;\n"
    "}\n"
    "int later(int a) { return a - n; }\n";

static spirv_words sample_module(struct arena *arena)
{
    const struct shader_source source =
        source_from_file(arena, scratch_file(arena, "long.frag", every_construct));
    const struct spirv_binary binary = source_to_spirv(arena, &source);
    spirv_words module = {0};
    spirv_append(arena, &module, binary.words, binary.word_count);
    return module;
}

static bool is_valid(spirv_words module)
{
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = NULL;
    const spv_result_t result = spvValidateBinary(context, module.items, module.count, &diagnostic);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

static bool has_branches(spirv_words module)
{
    FOR_EACH_SPIRV (inst, module.items, module.count)
        if (spirv_opcode(inst) == SpvOpBranch)
            return true;
    return false;
}

TEST(a_long_function_reaches_the_validator_without_its_branches)
{
    const spirv_words module = sample_module(arena);
    assert_true(has_branches(module) && is_valid(module));
    const spirv_words rest = source_check_long_functions(arena, module);
    assert_true(!has_branches(rest) && is_valid(rest));
}

/* The words of these instructions that name a block or a value. */
static bool is_reference(const uint32_t *inst, uint32_t word)
{
    switch (spirv_opcode(inst)) {
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpStore: return true;
    case SpvOpSelectionMerge: return word == 1;
    case SpvOpLoopMerge: return word <= 2;
    case SpvOpSwitch: return word == 1 || word % 2 == 0;
    case SpvOpPhi:
    case SpvOpIAdd: return word >= 3;
    default: return false;
    }
}

TEST(nothing_invalid_is_accepted_when_a_reference_is_changed_to_a_nearby_one)
{
    enum { TRIALS = 2000, REACH = 8 };
    const spirv_words module = sample_module(arena);
    uint32_t **references = NEW_ARRAY(arena, uint32_t *, module.count), count = 0;
    FOR_EACH_SPIRV (inst, module.items, module.count)
        for (uint32_t word = 1; word < spirv_length(inst); word++)
            if (is_reference(inst, word))
                references[count++] = inst + word;

    struct random random = {1};
    uint32_t accepted = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const uint32_t index = random_below(&random, count - REACH);
        uint32_t *pair[] = {references[index],
                            references[index + 1 + random_below(&random, REACH)]};
        uint32_t *changed = pair[trial % 2], before = *changed;
        *changed = *pair[1 - trial % 2];

        struct arena trial_arena = {.diag = arena->diag};
        const spirv_words rest = source_check_long_functions(&trial_arena, module);
        if (*changed != before && !has_branches(rest) && is_valid(rest)) {
            if (!is_valid(module))
                fail_msg("word %td changed from %u to %u", changed - module.items, before,
                         *changed);
            accepted++;
        }
        arena_release(&trial_arena);
        *changed = before;
    }
    assert_in_range(accepted, 20, TRIALS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_function_reaches_the_validator_without_its_branches),
        cmocka_unit_test(nothing_invalid_is_accepted_when_a_reference_is_changed_to_a_nearby_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
