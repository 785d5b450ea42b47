;| #version 450
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(uv, uv.x * uv.y, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %product = fmul float %u, %v
  %rg = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %u, float %v)
  %ba = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %product, float 1.0)
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 15, <2 x half> %rg, <2 x half> %ba, i1 true, i1 true)
  ret void
}
