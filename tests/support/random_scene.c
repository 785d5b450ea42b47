/* What stands around the shader's body: its resources, its stage's interface, and the commands.
 * The texts here are patterns for write_pattern(). */
#include "tests/support/random_scene.h"

#include "base/array.h"
#include "tests/support/random_shader.h"

#define EXTENSION(name) "#extension GL_" name " : require\n"
#define BIND(buffer, kind, binding) \
    "  BIND BUFFER " buffer " AS " kind " DESCRIPTOR_SET 0 BINDING " #binding "\n"
#define SAMPLED "combined_image_sampler SAMPLER nearest"
#define FOUR_WORDS " $X $X $X $X"
#define SIXTEEN_WORDS FOUR_WORDS FOUR_WORDS FOUR_WORDS FOUR_WORDS
#define FOUR_TEXELS " $5 $5 $5 $5  $5 $5 $5 $5  $5 $5 $5 $5  $5 $5 $5 $5"
#define SIXTEEN_TEXELS FOUR_TEXELS FOUR_TEXELS FOUR_TEXELS FOUR_TEXELS

enum section { EXTENSIONS, DECLARATIONS, OBJECTS, BINDINGS, SECTION_COUNT };

/* clang-format off */
static const struct resources {
    uint32_t features;
    const char *sections[SECTION_COUNT];
} resources[] = {
    {0, {
        "",
        "layout(binding = 0) uniform Inputs { uvec4 k[4]; vec4 special; };\n"
        "layout(binding = 1) buffer Outputs { uint total, slots[128], cells[]; };\n"
        "layout(binding = 2) uniform usampler2D levels;\n",
        "BUFFER inputs DATA_TYPE uint32 DATA" SIXTEEN_WORDS "\n"
        "  0x7fc00000 0x7f800000 0xff800000 0 END # NaN, both infinities and 0\n"
        "BUFFER outputs DATA_TYPE uint32 SIZE 1153 FILL 0\n"
        "IMAGE levels FORMAT R32_UINT DIM_2D WIDTH 16 HEIGHT 16 MIP_LEVELS 5 "
        "FILL_LEVELS 11 222 3333 44444 555555 END\n"
        "SAMPLER nearest MAX_LOD 4.0\n",
        BIND("inputs", "uniform", 0) BIND("outputs", "storage", 1) BIND("levels", SAMPLED, 2),
    }},
    {WITH_SIZED_TYPES, {
        EXTENSION("EXT_shader_explicit_arithmetic_types") EXTENSION("EXT_shader_atomic_int64"),
        "layout(binding = 3) readonly buffer Tables {\n"
        "  uint64_t table64[8]; uint16_t table16[8]; uint8_t table8[8];\n"
        "};\n"
        "layout(binding = 4) buffer SizedOutputs {\n"
        "  uint64_t total64, slots64[128]; uint16_t slots16[128]; uint8_t slots8[128];\n"
        "  u8vec2 pairs8[132]; u16vec2 pairs16[128]; u64vec2 pairs64[128];\n"
        "};\n",
        "BUFFER tables DATA_TYPE uint32 DATA" SIXTEEN_WORDS FOUR_WORDS FOUR_WORDS " END\n"
        "BUFFER sized_outputs DATA_TYPE uint32 SIZE 1060 FILL 0\n",
        BIND("tables", "storage", 3) BIND("sized_outputs", "storage", 4),
    }},
    {WITH_SUBGROUPS, {
        EXTENSION("KHR_shader_subgroup_arithmetic") EXTENSION("KHR_shader_subgroup_ballot")
        EXTENSION("KHR_shader_subgroup_clustered") EXTENSION("KHR_shader_subgroup_quad")
        EXTENSION("KHR_shader_subgroup_shuffle") EXTENSION("KHR_shader_subgroup_vote"),
        "#define PEER(lane) "
        "mix(gl_SubgroupInvocationID, lane, subgroupBallotBitExtract(subgroupBallot(REAL), lane))\n",
        "",
        "",
    }},
    {WITH_SIZED_TYPES | WITH_SUBGROUPS, {
        EXTENSION("EXT_shader_subgroup_extended_types_int8")
        EXTENSION("EXT_shader_subgroup_extended_types_int16")
        EXTENSION("EXT_shader_subgroup_extended_types_int64")
        EXTENSION("EXT_shader_subgroup_extended_types_float16"),
        "",
        "",
        "",
    }},
    {WITH_TEXTURES, {
        "",
        "layout(binding = 5) uniform usampler2DArray layers;\n"
        "layout(binding = 6) uniform sampler3D volume;\n"
        "layout(binding = 7) uniform samplerCube cube;\n"
        "layout(binding = 8) uniform usamplerBuffer texels;\n",
        "IMAGE layers FORMAT R16G16B16A16_UINT DIM_2D WIDTH 4 HEIGHT 4 LAYERS 2 DATA"
        SIXTEEN_TEXELS SIXTEEN_TEXELS " END\n"
        "IMAGE volume FORMAT R32_SFLOAT DIM_3D WIDTH 4 HEIGHT 4 DEPTH 4 "
        "SERIES_FROM -$5.0 INC_BY 1.0\n"
        "IMAGE cube FORMAT R32_SFLOAT DIM_CUBE WIDTH 1 HEIGHT 1 DATA 1 2 3 4 5 6 END\n"
        "BUFFER texels DATA_TYPE R8G8B8A8_UINT DATA" SIXTEEN_TEXELS " END\n",
        BIND("layers", SAMPLED, 5) BIND("volume", SAMPLED, 6) BIND("cube", SAMPLED, 7)
        BIND("texels", "uniform_texel_buffer", 8),
    }},
    {WITH_STORAGE_IMAGES, {
        "",
        "layout(binding = 9, rgba32ui) uniform uimage2D canvas;\n"
        "layout(binding = 10, r32ui) uniform uimage2D counters;\n"
        "layout(binding = 11, rgba16i) uniform iimageBuffer row;\n",
        "IMAGE canvas FORMAT R32G32B32A32_UINT DIM_2D WIDTH 16 HEIGHT 8 FILL 7\n"
        "IMAGE counters FORMAT R32_UINT DIM_2D WIDTH 16 HEIGHT 10 FILL 0\n"
        "BUFFER row DATA_TYPE R16G16B16A16_SINT SIZE 128 FILL -3\n",
        BIND("canvas", "storage_image", 9) BIND("counters", "storage_image", 10)
        BIND("row", "storage_texel_buffer", 11),
    }},
    {WITH_DESCRIPTOR_ARRAYS, {
        EXTENSION("EXT_nonuniform_qualifier"),
        "layout(set = 1, binding = 0) uniform usampler2D pictures[2];\n"
        "layout(set = 1, binding = 1) readonly buffer Bank { uint words[]; } banks[2];\n",
        "IMAGE picture FORMAT R32_UINT DIM_2D WIDTH 4 HEIGHT 4 SERIES_FROM $5 INC_BY 1001\n"
        "BUFFER bank DATA_TYPE uint32 DATA" FOUR_WORDS FOUR_WORDS " END\n"
        "BUFFER other_bank DATA_TYPE uint32 DATA" FOUR_WORDS FOUR_WORDS " END\n",
        "  BIND BUFFER_ARRAY levels picture AS " SAMPLED " DESCRIPTOR_SET 1 BINDING 0\n"
        "  BIND BUFFER_ARRAY bank other_bank AS storage DESCRIPTOR_SET 1 BINDING 1\n",
    }},
};

#define NO_HELPERS "#define REAL true\n#define PART(value, identity) (value)\n"
#define IMAGE "BUFFER image FORMAT R32G32B32A32_UINT\n"
#define GRAPHICS "PIPELINE graphics pipeline\n  ATTACH vs\n  ATTACH fs\n  FRAMEBUFFER_SIZE 16 8\n" \
                 "  VERTEX_DATA vertices LOCATION 0\n  BIND BUFFER image AS color LOCATION 0\n"

struct frame {
    const char *heading;
    const char *declarations, *opening;
    const char *pipeline, *command;
};

/* Two triangles with ragged edges, so that many quads have helpers. */
static const struct frame fragment_frame = {
    "SHADER vertex vs PASSTHROUGH\n"
    "SHADER fragment fs GLSL\n#version 450\n" EXTENSION("EXT_demote_to_helper_invocation"),
    "#define REAL !helperInvocationEXT()\n"
    "#define PART(value, identity) mix(identity, value, REAL)\n"
    "layout(location = 0) out uvec4 color;\n",
    "  uvec2 at = uvec2(gl_FragCoord.xy);\n"
    "  id = at.x + 16u * at.y;\n"
    "  quad = ((at.x >> 1) + 8u * (at.y >> 1)) * 0x9e3779b1u >> 7;\n",
    "BUFFER vertices DATA_TYPE vec2<float> DATA\n"
    "  -0.9$3 -1.0  1.0 -0.$3$3  -0.$3$3 1.0  1.$2 1.0 END\n" IMAGE GRAPHICS,
    "RUN pipeline DRAW_ARRAY AS TRIANGLE_STRIP START_IDX 0 COUNT 4\n",
};

/* Each vertex is a point on a pixel of its own. */
static const struct frame vertex_frame = {
    "SHADER fragment fs GLSL\n#version 450\n"
    "layout(location = 0) flat in uvec4 result;\n"
    "layout(location = 0) out uvec4 color;\n"
    "void main() { color = result; }\n"
    "END\n"
    "SHADER vertex vs GLSL\n#version 450\n",
    NO_HELPERS
    "layout(location = 0) in uint number;\n"
    "layout(location = 0) flat out uvec4 color;\n",
    "  id = number + 64u * uint(gl_InstanceIndex);\n"
    "  quad = uint(gl_VertexIndex >> 2) * 0x9e3779b1u >> 7;\n"
    "  gl_Position = vec4((vec2(id & 15u, id >> 4) + 0.5) * vec2(0.125, 0.25) - 1.0, 0, 1);\n"
    "  gl_PointSize = 1.0;\n",
    "BUFFER vertices DATA_TYPE uint32 SIZE 64 SERIES_FROM 0 INC_BY 1\n" IMAGE GRAPHICS,
    "RUN pipeline DRAW_ARRAY AS POINT_LIST START_IDX $2 COUNT 5$3 START_INSTANCE $1 "
    "INSTANCE_COUNT 1\n",
};

/* GROUP is how many invocations of a workgroup take part. */
static const struct frame compute_frame = {
    "SHADER compute cs GLSL\n#version 450\n",
    NO_HELPERS
    "layout(binding = 12) buffer Results { uvec4 results[]; };\n"
    "#define color results[id]\n"
    "shared uint tile[128]; shared uvec4 rows[128];\n",
    "  id = gl_LocalInvocationIndex + GROUP * gl_WorkGroupID.y;\n"
    "  quad = (id >> 2) * 0x9e3779b1u >> 7;\n"
    "  tile[id] = id; rows[id] = k[3] + id;\n",
    "BUFFER results DATA_TYPE uint32 SIZE 512 FILL 0\n"
    "PIPELINE compute pipeline\n  ATTACH cs\n" BIND("results", "storage", 12),
    NULL,
};
/* clang-format on */

static const struct workgroup {
    uint32_t x, y, z;
    uint32_t working; /* invocations */
    uint32_t count;
} workgroups[] = {{64, 1, 1, 64, 1}, {8, 8, 1, 64, 1},  {20, 1, 1, 20, 2},
                  {4, 3, 7, 84, 1},  {12, 4, 1, 48, 1}, {100, 1, 1, 100, 1}},
  crowded_workgroup = {1024, 1, 1, 60, 1};

static struct frame compute_frame_for(struct writer *writer)
{
    struct arena *arena = writer->text.arena;
    const struct random_plan *plan = writer->plan;
    const struct workgroup group =
        plan->is_crowded ? crowded_workgroup : ANY_OF(writer, workgroups);
    const bool has_sized_types = plan->features & WITH_SIZED_TYPES;
    struct frame frame = compute_frame;
    frame.declarations =
        arena_printf(arena,
                     "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n"
                     "#define GROUP %uu\n%s%s",
                     group.x, group.y, group.z, group.working, frame.declarations,
                     has_sized_types ? "shared uint8_t tile8[128]; shared uint16_t tile16[128]; "
                                       "shared uint64_t tile64[128];\n"
                                     : "");
    frame.opening = arena_printf(
        arena, "%s%s%s",
        plan->is_crowded ? "  if (gl_LocalInvocationIndex >= GROUP) return;\n" : "", frame.opening,
        has_sized_types ? "  tile8[id] = uint8_t(1); tile16[id] = 2us; tile64[id] = 3ul;\n" : "");
    frame.command = arena_printf(arena, "RUN pipeline 1 %u 1\n", group.count);
    return frame;
}

static void write_section(struct writer *writer, enum section section)
{
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        if (!(resources[i].features & ~writer->plan->features))
            write_pattern(writer, SAME_IN_DRAW, resources[i].sections[section]);
}

const char *random_scene(struct arena *arena, const struct random_plan *plan)
{
    struct writer writer = {.random = {plan->seed}, .text = {.arena = arena}, .plan = plan};
    const struct frame frame = plan->stage == STAGE_COMPUTE  ? compute_frame_for(&writer)
                               : plan->stage == STAGE_VERTEX ? vertex_frame
                                                             : fragment_frame;
    text_printf(&writer.text, "#!amber\n%s", frame.heading);
    write_section(&writer, EXTENSIONS);
    write_section(&writer, DECLARATIONS);
    text_append(&writer.text, frame.declarations);
    write_shader_body(&writer, frame.opening);
    text_append(&writer.text, "END\n\n");

    write_section(&writer, OBJECTS);
    write_pattern(&writer, SAME_IN_DRAW, frame.pipeline);
    write_section(&writer, BINDINGS);
    text_append(&writer.text, "END\n");
    write_pattern(&writer, SAME_IN_DRAW, frame.command);
    return text_string(&writer.text);
}
