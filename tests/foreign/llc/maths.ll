;| #version 450
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     int quotient = int(uv.x * 1000.0) / (int(uv.y * 8.0) + 3);
;|     colour = vec4(sqrt(uv.x), sin(uv.y), exp2(uv.x) / (uv.y + 1.0), float(quotient));
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %root = call float @llvm.sqrt.f32(float %u)
  %sine = call float @llvm.sin.f32(float %v)
  %power = call float @llvm.exp2.f32(float %u)
  %below = fadd float %v, 1.0
  %ratio = fdiv float %power, %below
  %large = fmul float %u, 1000.0
  %small = fmul float %v, 8.0
  %dividend = fptosi float %large to i32
  %steps = fptosi float %small to i32
  %divisor = add i32 %steps, 3
  %quotient = sdiv i32 %dividend, %divisor
  %whole = sitofp i32 %quotient to float
  call void @colour(float %root, float %sine, float %ratio, float %whole)
  ret void
}
