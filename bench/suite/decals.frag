#version 450
// Projects a list of decals, each with its own texture, onto a surface.
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
struct Decal { mat4 to_box; vec4 tint; uint image; };
layout(push_constant) uniform Tiles { uint columns; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D images[16];
layout(set = 2, binding = 1) readonly buffer Decals { Decal decals[]; };
layout(set = 2, binding = 2) readonly buffer Masks { uint masks[]; };
layout(location = 0) out vec4 color;

void main() {
    color = texture(base_map, uv);
    vec3 dx = dFdx(world), dy = dFdy(world);
    uvec2 tile = uvec2(gl_FragCoord.xy) / 16u;
    for (uint mask = masks[tile.y * columns + tile.x]; mask != 0u; mask &= mask - 1u) {
        Decal decal = decals[findLSB(mask)];
        vec3 p = (decal.to_box * vec4(world, 1.0)).xyz;
        if (all(lessThan(abs(p), vec3(0.5)))) {
            mat3 turn = mat3(decal.to_box);
            vec4 paint = textureGrad(images[nonuniformEXT(decal.image)], p.xy + 0.5, (turn * dx).xy, (turn * dy).xy);
            color.rgb = mix(color.rgb, paint.rgb * decal.tint.rgb, paint.a * decal.tint.a);
        }
    }
}
