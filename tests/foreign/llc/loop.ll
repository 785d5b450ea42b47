;| #version 450
;| layout(location = 0) in vec2 uv;
;| layout(location = 0) out vec4 colour;
;| void main() {
;|     float sum = 0.0;
;|     int i = 0;
;|     do sum += uv.y * float(i); while (++i < int(uv.x * 8.0));
;|     colour = vec4(sum, float(i), 0.0, 1.0);
;| }

define amdgpu_ps void @_amdgpu_ps_main(i32 inreg %table, i32 inreg %mask,
    <2 x float> %sample, <2 x float> %center) {
  %uv = call <2 x float> @first_xy(<2 x float> %center, i32 %mask)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %scaled = fmul float %u, 8.0
  %trips = fptosi float %scaled to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %total, %loop ]
  %weight = sitofp i32 %i to float
  %term = fmul float %v, %weight
  %total = fadd float %sum, %term
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %trips
  br i1 %again, label %loop, label %done
done:
  %count = sitofp i32 %next to float
  call void @colour(float %total, float %count, float 0.0, float 1.0)
  ret void
}
