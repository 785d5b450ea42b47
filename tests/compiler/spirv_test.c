/* The SPIR-V translator, where no scene can show it: refusals, limits, and the IR's shape. */
#include <string.h>

#include "compiler/spirv/spirv.h"
#include "tests/support/test.h"

struct attempt {
    struct arena *arena;
    struct shader_source source;
    struct text ir;
};

static void translate(void *context)
{
    struct attempt *attempt = context;
    const struct stage_source source = {.spirv = source_to_spirv(attempt->arena, &attempt->source)};
    struct ir_shader *shader = spirv_to_ir(attempt->arena, &source, &(struct compile_options){0});
    ir_validate(shader);
    ir_print(&attempt->ir, shader);
}

/* The IR's text. A failure is left in the diag. */
static const char *ir_of(struct arena *arena, enum shader_stage stage, const char *glsl)
{
    const char *text = arena_printf(arena, "#version 460\n%s", glsl);
    struct attempt attempt = {
        .arena = arena,
        .source = {.name = "test", .bytes = {(const uint8_t *)text, strlen(text)}, .stage = stage},
        .ir = {.arena = arena},
    };
    diag_guard(arena->diag, translate, &attempt);
    return text_string(&attempt.ir);
}

TEST(what_is_unsupported_is_named)
{
    static const struct {
        enum shader_stage stage;
        const char *glsl, *message;
    } cases[] = {
        {STAGE_FRAGMENT,
         "#extension GL_ARB_fragment_shader_interlock : require\n"
         "void main() { beginInvocationInterlockARB(); endInvocationInterlockARB(); }",
         "the capability FragmentShaderPixelInterlockEXT is not supported"},
        {STAGE_FRAGMENT,
         "#extension GL_AMD_gcn_shader : require\nlayout(location = 0) out float face;\n"
         "void main() { face = cubeFaceIndexAMD(vec3(1)); }",
         "test:4: instruction 1 of the set SPV_AMD_gcn_shader"},
        {STAGE_VERTEX, "layout(location = 30) out mat3 far; void main() { far = mat3(1); }",
         "'far', which goes past location 31"},
        {STAGE_COMPUTE, "shared float big[20000]; void main() { big[1] = 1.0; }",
         "more than 65536 bytes of shared memory"},
        {STAGE_COMPUTE, "void main() { float big[70000]; big[1] = 1.0; }",
         "'big', of more than 65536 scalars"},
        {STAGE_COMPUTE, "layout(local_size_x = 64, local_size_y = 32) in; void main() {}",
         "a workgroup of 64x32x1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ir_of(arena, cases[i].stage, cases[i].glsl);
        assert_failed(arena->diag, STATUS_UNSUPPORTED, cases[i].message);
    }
}

static const char *chain_of_calls(struct arena *arena, uint32_t length, uint32_t calls_in_each)
{
    struct text glsl = {.arena = arena};
    text_append(&glsl, "void f0() {}\n");
    for (uint32_t i = 1; i <= length; i++) {
        text_printf(&glsl, "void f%u() {", i);
        for (uint32_t call = 0; call < calls_in_each; call++)
            text_printf(&glsl, " f%u();", i - 1);
        text_append(&glsl, " }\n");
    }
    text_printf(&glsl, "void main() { f%u(); }", length);
    return glsl.chars;
}

TEST(inlining_has_limits)
{
    ir_of(arena, STAGE_COMPUTE, chain_of_calls(arena, 40, 2));
    assert_failed(arena->diag, STATUS_UNSUPPORTED, "with its functions inlined");
    ir_of(arena, STAGE_COMPUTE, chain_of_calls(arena, 510, 1));
    assert_failed(arena->diag, STATUS_UNSUPPORTED, "nested more than 500 deep");
}

TEST(physical_pointers_become_global_accesses)
{
    const char *ir = ir_of(arena, STAGE_COMPUTE,
                           "#extension GL_EXT_buffer_reference : require\n"
                           "layout(buffer_reference) buffer Node;\n"
                           "layout(buffer_reference) buffer Node { Node next; uint hits[]; };\n"
                           "layout(push_constant) uniform Start { Node first; };\n"
                           "void main() {\n"
                           "  Node node = first;\n"
                           "  while (atomicAdd(node.hits[gl_WorkGroupID.x], 1u) > 0u)\n"
                           "    node = node.next;\n"
                           "  node.next = first;\n"
                           "}");
    assert_contains(ir, "load_global");
    assert_contains(ir, "atomic_global");
    assert_contains(ir, "store_global");
}

TEST(only_jumps_from_inner_constructs_cost_a_loop)
{
    const char *plain =
        ir_of(arena, STAGE_FRAGMENT,
              "layout(location = 0) flat in int x; layout(location = 0) out int y;\n"
              "void main() { switch (x) { case 1: y = 4; break; case 2: discard; "
              "default: y = 5; } }");
    assert_contains(plain, "terminate");
    assert_null(strstr(plain, "loop"));
    assert_contains(ir_of(arena, STAGE_FRAGMENT,
                          "layout(location = 0) flat in int x; layout(location = 0) out int y;\n"
                          "void main() { if (x > 0) return; y = 1; }"),
                    "loop");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_unsupported_is_named),
        cmocka_unit_test(inlining_has_limits),
        cmocka_unit_test(physical_pointers_become_global_accesses),
        cmocka_unit_test(only_jumps_from_inner_constructs_cost_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
