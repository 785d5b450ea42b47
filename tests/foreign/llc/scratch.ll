;| #version 450
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     float cells[64];
;|     cells[3] = 2.0;
;|     cells[int(uv.x * 8.0)] = uv.y;
;|     colour = vec4(cells[3], uv, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %cells = alloca [64 x float], addrspace(5)
  %third = getelementptr [64 x float], [64 x float] addrspace(5)* %cells, i32 0, i32 3
  store volatile float 2.0, float addrspace(5)* %third
  %scaled = fmul float %u, 8.0
  %index = fptosi float %scaled to i32
  %at = getelementptr [64 x float], [64 x float] addrspace(5)* %cells, i32 0, i32 %index
  store volatile float %v, float addrspace(5)* %at
  %cell = load volatile float, float addrspace(5)* %third
  call void @colour(float %cell, float %u, float %v, float 1.0)
  ret void
}
