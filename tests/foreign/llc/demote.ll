;| #version 450
;| #extension GL_EXT_demote_to_helper_invocation : require
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     if (uv.x < uv.y) demote;
;|     colour = vec4(32.0 * dFdyCoarse(uv.y), uv, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %stays = fcmp uge float %u, %v
  call void @llvm.amdgcn.wqm.demote(i1 %stays)
  %bits = bitcast float %v to i32
  %top_bits = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 0, i32 15, i32 15, i1 true)
  %bottom_bits = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 170, i32 15, i32 15, i1 true)
  %top = bitcast i32 %top_bits to float
  %bottom = bitcast i32 %bottom_bits to float
  %step = fsub float %bottom, %top
  %slope = call float @llvm.amdgcn.wqm.f32(float %step)
  %scaled = fmul float %slope, 32.0
  call void @colour(float %scaled, float %u, float %v, float 1.0)
  ret void
}
