#version 450
// Fills a G-buffer, with octahedral normals and motion vectors.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Frame {
    mat4 last_view_projection;
    vec4 factor;
    vec2 pixel_size;
};
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D normal_map;
layout(set = 1, binding = 2) uniform sampler2D surface_map;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 surface;
layout(location = 2) out vec4 motion;

vec2 to_octahedron(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    vec2 folded = (1.0 - abs(n.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
    return (n.z >= 0.0 ? n.xy : folded) * 0.5 + 0.5;
}

void main() {
    vec2 xy = texture(normal_map, uv).xy * 2.0 - 1.0;
    vec3 n = normalize(gl_FrontFacing ? world_normal : -world_normal), t = world_tangent.xyz;
    n = xy.x * t + xy.y * cross(n, t) * world_tangent.w + sqrt(max(1.0 - dot(xy, xy), 0.0)) * n;
    vec3 packed_surface = texture(surface_map, uv).rgb;
    vec4 before = last_view_projection * vec4(world, 1.0);
    albedo = vec4(texture(base_map, uv).rgb * factor.rgb, packed_surface.r);
    surface = vec4(to_octahedron(n), packed_surface.gb);
    motion = vec4(gl_FragCoord.xy * pixel_size - (before.xy / before.w * 0.5 + 0.5), 0.0, 0.0);
}
