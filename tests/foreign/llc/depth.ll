;| #version 450
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     gl_FragDepth = uv.x * uv.y;
;|     colour = vec4(1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %depth = fmul float %u, %v
  call void @llvm.amdgcn.exp.f32(i32 8, i32 1, float %depth, float undef, float undef, float undef, i1 false, i1 false)
  call void @colour(float 1.0, float 1.0, float 1.0, float 1.0)
  ret void
}
