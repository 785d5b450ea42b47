#version 450
// A rounded box with a border, a shadow and a choice of gradient.
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(set = 0, binding = 2) uniform Panel {
    vec4 radii, border_color, stops[3];
    vec2 half_size, shadow_offset;
    float border, blur;
    int fill;
};
layout(location = 0) out vec4 color;

float box(vec2 p) {
    vec2 pair = p.x > 0.0 ? radii.xy : radii.zw;
    float radius = p.y > 0.0 ? pair.x : pair.y;
    vec2 q = abs(p) - half_size + radius;
    return min(max(q.x, q.y), 0.0) + length(max(q, 0.0)) - radius;
}

float along(vec2 p) {
    switch (fill) {
    case 1: return p.x * 0.5 + 0.5;
    case 2: return length(p);
    case 3: return atan(p.y, p.x) / 6.2831853 + 0.5;
    }
    return 0.0;
}

void main() {
    float d = box(uv), soft = fwidth(d), t = clamp(along(uv / half_size), 0.0, 1.0) * 2.0;
    vec4 inner = t < 1.0 ? mix(stops[0], stops[1], t) : mix(stops[1], stops[2], t - 1.0);
    inner = mix(inner * tint, border_color, smoothstep(-border - soft, -border, d));
    vec4 shadow = vec4(0.0, 0.0, 0.0, 0.5 - 0.5 * smoothstep(-blur, blur, box(uv - shadow_offset)));
    color = mix(inner, shadow, smoothstep(-soft, 0.0, d));
}
