;| #version 450
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(uv, 0.5, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  call void @colour(float %u, float %v, float 0.5, float 1.0)
  ret void
}
