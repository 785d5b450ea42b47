#version 450
// A height-mapped patch that morphs into the next level of detail.
layout(location = 0) in vec2 grid;
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; };
layout(set = 0, binding = 1) uniform Tile {
    vec2 corner, morph_range;
    float size, cells, extent, peak;
};
layout(set = 1, binding = 15) uniform sampler2D heights;
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

void main() {
    vec2 flat_position = corner + grid * size;
    float morph = smoothstep(morph_range.x, morph_range.y, distance(eye.xz, flat_position));
    flat_position -= fract(grid * cells * 0.5) * 2.0 / cells * size * morph;
    uv = flat_position / extent;
    float west = textureLodOffset(heights, uv, 0.0, ivec2(-1, 0)).r;
    float east = textureLodOffset(heights, uv, 0.0, ivec2(1, 0)).r;
    float south = textureLodOffset(heights, uv, 0.0, ivec2(0, -1)).r;
    float north = textureLodOffset(heights, uv, 0.0, ivec2(0, 1)).r;
    float spacing = 2.0 * extent / float(textureSize(heights, 0).x);
    world = vec3(flat_position.x, textureLod(heights, uv, 0.0).r * peak, flat_position.y);
    world_normal = normalize(vec3((west - east) * peak, spacing, (south - north) * peak));
    world_tangent = vec4(normalize(vec3(spacing, (east - west) * peak, 0.0)), 1.0);
    to_eye = eye - world;
    gl_Position = view_projection * vec4(world, 1.0);
}
