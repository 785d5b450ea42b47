;| #version 450
;| layout(set = 0, binding = 0) uniform sampler2D image;
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = texture(image, uv);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, <8 x i32> addrspace(6)* inreg %set, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %image = load <8 x i32>, <8 x i32> addrspace(6)* %set
  %beyond = getelementptr inbounds <8 x i32>, <8 x i32> addrspace(6)* %set, i32 1
  %sampler_at = bitcast <8 x i32> addrspace(6)* %beyond to <4 x i32> addrspace(6)*
  %sampler = load <4 x i32>, <4 x i32> addrspace(6)* %sampler_at
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %r = extractelement <4 x float> %texel, i32 0
  %g = extractelement <4 x float> %texel, i32 1
  %b = extractelement <4 x float> %texel, i32 2
  %a = extractelement <4 x float> %texel, i32 3
  call void @colour(float %r, float %g, float %b, float %a)
  ret void
}
