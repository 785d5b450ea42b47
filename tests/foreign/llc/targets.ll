;| #version 450
;| layout(location = 1) out vec4 second;
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(uv, uv);
;|     second = vec4(uv.yx, 0.5, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %u, float %v, float %u, float %v, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %v, float %u, float 0.5, float 1.0, i1 true, i1 true)
  ret void
}
