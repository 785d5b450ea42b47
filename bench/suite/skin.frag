#version 450
// Pre-integrated subsurface scattering with two specular lobes.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Skin {
    vec3 lamp;
    float curvature_scale;
    vec3 lamp_color;
    float oil;
};
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D normal_map;
layout(set = 1, binding = 2) uniform sampler2D scatter_table;
layout(location = 0) out vec4 color;

float lobe(float nh, float m) {
    float c2 = nh * nh;
    return exp((c2 - 1.0) / (c2 * m * m)) / (3.14159265 * m * m * c2 * c2);
}

void main() {
    vec3 n = normalize(world_normal), t = normalize(world_tangent.xyz), l = normalize(lamp - world);
    mat3 frame = mat3(t, cross(n, t) * world_tangent.w, n);
    vec3 sharp = normalize(frame * (texture(normal_map, uv).xyz * 2.0 - 1.0));
    vec3 soft = normalize(frame * (texture(normal_map, uv, 3.0).xyz * 2.0 - 1.0));
    float curvature = clamp(length(fwidth(n)) / length(fwidth(world)) * curvature_scale, 0.0, 1.0);
    vec3 diffuse;
    for (int channel = 0; channel < 3; channel++) {
        float nl = dot(normalize(mix(soft, sharp, float(channel) * 0.4)), l);
        diffuse[channel] = texture(scatter_table, vec2(nl * 0.5 + 0.5, curvature))[channel];
    }
    float nh = max(dot(sharp, normalize(l + normalize(to_eye))), 0.001);
    float specular = mix(lobe(nh, 0.45), lobe(nh, 0.2), oil) * 0.028 * max(dot(sharp, l), 0.0);
    color = vec4((texture(base_map, uv).rgb * diffuse + specular) * lamp_color, 1.0);
}
