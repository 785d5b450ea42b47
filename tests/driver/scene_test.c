/* Scenes through the public interface alone: replaying, stopping early, and reading images. */
#include <string.h>

#include "gcnsim.h"
#include "tests/support/test.h"

static struct gcnsim_scene *load(const char *path)
{
    struct gcnsim_error error;
    struct gcnsim_scene *scene = gcnsim_scene_load(path, NULL, &error);
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

static float last_result(struct gcnsim_scene *scene)
{
    float results[12];
    memcpy(results, gcnsim_scene_bytes(scene, "result", NULL), sizeof results);
    return results[11];
}

/* Each of the scene's four dispatches adds 3 to a value that starts at 100. */
TEST(every_run_starts_afresh_and_can_stop_early)
{
    struct gcnsim_scene *scene = load("tests/scenes/script/data.amber");
    static const uint32_t stops[] = {4, 0, 3, 1, 4};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        assert_true(gcnsim_scene_run_draws(scene, stops[i], NULL));
        assert_int_equal(gcnsim_scene_statistics(scene)->draws, stops[i]);
        assert_float_equal(last_result(scene), 100 + 3 * (float)stops[i], 0);
    }
    gcnsim_scene_destroy(scene);
}

static void assert_pixel(struct gcnsim_scene *scene, struct gcnsim_view view, uint32_t x,
                         uint32_t y, uint32_t rgba)
{
    struct gcnsim_picture *picture = gcnsim_scene_picture(scene, &view, NULL);
    assert_non_null(picture);
    const uint8_t *pixel = picture->rgba + 4 * (y * picture->width + x);
    assert_int_equal(
        (uint32_t)pixel[0] << 24 | (uint32_t)(pixel[1] << 16 | pixel[2] << 8 | pixel[3]), rgba);
    gcnsim_free(picture);
}

TEST(pictures_of_colour_depth_and_stencil)
{
    struct gcnsim_scene *scene = load("tests/scenes/script/raster-state.amber");
    assert_true(gcnsim_scene_run(scene, NULL));
    assert_string_equal(gcnsim_scene_main_image(scene), "resolved");
    assert_pixel(scene, (struct gcnsim_view){.buffer = "fb"}, 7, 0, 0x01020304);
    assert_pixel(scene, (struct gcnsim_view){.buffer = "samples"}, 7, 7, 0x05404040);
    assert_pixel(scene, (struct gcnsim_view){.buffer = "ds"}, 7, 0, 0x404040ff);
    assert_pixel(scene, (struct gcnsim_view){"ds", .aspect = GCNSIM_ASPECT_FITTED_DEPTH}, 7, 0,
                 0x000000ff);
    assert_pixel(scene, (struct gcnsim_view){"ds", .aspect = GCNSIM_ASPECT_STENCIL}, 7, 0,
                 0x070707ff);

    double values[4];
    struct gcnsim_error error;
    assert_true(
        gcnsim_scene_pixel(scene, &(struct gcnsim_view){.buffer = "ds"}, 0, 0, 0, values, NULL));
    assert_true(values[0] == 1 && values[1] == 3);
    assert_false(
        gcnsim_scene_pixel(scene, &(struct gcnsim_view){.buffer = "ds"}, 8, 0, 0, values, &error));
    assert_int_equal(error.status, GCNSIM_BAD_INPUT);
    assert_null(gcnsim_scene_picture(scene, &(struct gcnsim_view){.buffer = "typo"}, &error));
    assert_contains(error.message, "it has: fb ds samples resolved");
    gcnsim_scene_destroy(scene);
}

TEST(a_bare_shader_gets_defaults)
{
    struct gcnsim_scene *scene = load(scratch_file(
        arena, "bare.frag",
        "#version 450\n"
        "layout(location = 0) in vec2 uv;\n"
        "layout(location = 2) in Block { flat int zero; mat2 unused; };\n"
        "layout(binding = 0) uniform Values { mat3 identity; vec3 ones[2]; int count; };\n"
        "layout(set = 1, binding = 4) uniform sampler2D chequers[2];\n"
        "layout(push_constant) uniform Push { float one; };\n"
        "layout(location = 0) out vec4 color;\n"
        "layout(location = 1) out vec4 texel;\n"
        "void main() {\n"
        "  color = vec4(identity * vec3(uv, 0.2) * ones[1], one * float(count + zero));\n"
        "  texel = texture(chequers[1], uv);\n"
        "}\n"));
    assert_true(gcnsim_scene_run(scene, NULL));
    assert_pixel(scene, (struct gcnsim_view){.buffer = "framebuffer"}, 255, 0, 0xff0033ff);
    assert_pixel(scene, (struct gcnsim_view){.buffer = "color1"}, 48, 16, 0x202060ff);
    gcnsim_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_run_starts_afresh_and_can_stop_early),
        cmocka_unit_test(pictures_of_colour_depth_and_stencil),
        cmocka_unit_test(a_bare_shader_gets_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
