#version 450
// The classic: one directional light, a specular map and fog.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Scene {
    vec3 sun;
    float shininess;
    vec3 sun_color, ambient;
    vec4 fog;
};
layout(set = 1, binding = 0) uniform sampler2D diffuse_map;
layout(set = 1, binding = 1) uniform sampler2D specular_map;
layout(location = 0) out vec4 color;

void main() {
    vec4 diffuse = texture(diffuse_map, uv);
    vec3 n = normalize(world_normal), h = normalize(normalize(to_eye) + sun);
    float lambert = max(dot(n, sun), 0.0);
    float highlight = lambert > 0.0 ? pow(max(dot(n, h), 0.0), shininess) : 0.0;
    vec3 lit = diffuse.rgb * (ambient + lambert * sun_color) + texture(specular_map, uv).rgb * highlight;
    color = vec4(mix(fog.rgb, lit, exp2(-fog.a * dot(to_eye, to_eye))), diffuse.a);
}
