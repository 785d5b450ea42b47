;| #version 450
;| layout(location = 3) flat in vec2 pair;
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(uv, pair);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %a = call float @llvm.amdgcn.interp.mov(i32 2, i32 0, i32 1, i32 %mask)
  %b = call float @llvm.amdgcn.interp.mov(i32 2, i32 1, i32 1, i32 %mask)
  call void @colour(float %u, float %v, float %a, float %b)
  ret void
}
