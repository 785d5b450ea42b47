;| #version 450
;| layout(set = 1, binding = 0) uniform Material { vec4 tint; };
;| layout(set = 2, binding = 4) readonly buffer Cells { float cells[]; };
;| layout(push_constant) uniform Push { float unread; float gain; };
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(tint.y, cells[int(uv.x * 8.0)], gain, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, float inreg %gain,
    <4 x i32> addrspace(4)* inreg %set1, <4 x i32> addrspace(6)* inreg %set2, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %material = load <4 x i32>, <4 x i32> addrspace(4)* %set1
  %cells = load <4 x i32>, <4 x i32> addrspace(6)* %set2
  %tint = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %material, i32 4, i32 0)
  %scaled = fmul float %u, 8.0
  %index = fptosi float %scaled to i32
  %offset = shl i32 %index, 2
  %cell = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %cells, i32 %offset, i32 0, i32 0)
  call void @colour(float %tint, float %cell, float %gain, float 1.0)
  ret void
}
