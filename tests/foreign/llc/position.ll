;| #version 450
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(gl_FragCoord.yzw, gl_FrontFacing ? 2.0 : 4.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center, <2 x float> %centroid, <3 x float> %pull,
    <2 x float> %linear_sample, <2 x float> %linear, <2 x float> %linear_centroid, float %stipple,
    float %x, float %y, float %z, float %w, i32 %front) {
  %inverse = fdiv float 1.0, %w
  %is_front = icmp ne i32 %front, 0
  %side = select i1 %is_front, float 2.0, float 4.0
  call void @colour(float %y, float %z, float %inverse, float %side)
  ret void
}
