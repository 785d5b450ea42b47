;| #version 450
;| const float table[8] = float[](3.0, 1.0, 4.0, 1.5, 5.0, 9.0, 2.0, 6.0);
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     colour = vec4(table[int(uv.x * 8.0)], uv, 1.0);
;| }

@table = internal addrspace(4) constant [8 x float]
    [float 3.0, float 1.0, float 4.0, float 1.5, float 5.0, float 9.0, float 2.0, float 6.0]

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %scaled = fmul float %u, 8.0
  %index = fptosi float %scaled to i32
  %at = getelementptr [8 x float], [8 x float] addrspace(4)* @table, i32 0, i32 %index
  %entry = load float, float addrspace(4)* %at
  call void @colour(float %entry, float %u, float %v, float 1.0)
  ret void
}
