; For compute-scratch.s: llc -mtriple=amdgcn--amdpal -mcpu=gfx900, with version 3 of the metadata.
define amdgpu_cs void @_amdgpu_cs_main(i32 inreg %table, ptr addrspace(6) inreg %set, i32 %lane) {
  %array = alloca [900 x i32], addrspace(5)
  %index = mul i32 %lane, 200
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %value = add i32 %lane, 40
  store volatile i32 %value, ptr addrspace(5) %element
  %again = load volatile i32, ptr addrspace(5) %element
  %buffer = load <4 x i32>, ptr addrspace(6) %set
  %offset = shl i32 %lane, 2
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %again, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\82\B0amdpal.pipelines\91\80\AEamdpal.version\92\03\00"}
