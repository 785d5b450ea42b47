	.amdgcn_target "amdgcn-unknown-amdpal--gfx900"
	.text
	.globl	_amdgpu_cs_main                 ; -- Begin function _amdgpu_cs_main
	.p2align	8
	.type	_amdgpu_cs_main,@function
_amdgpu_cs_main:                        ; @_amdgpu_cs_main
	s_getpc_b64 s[4:5]
	s_mov_b32 s4, s0
	s_load_dwordx4 s[4:7], s[4:5], 0x10
	s_mov_b32 s0, s1
	s_movk_i32 s1, 0x320
	v_mul_lo_u32 v1, v0, s1
	v_add_u32_e32 v2, 40, v0
	s_waitcnt lgkmcnt(0)
	s_add_u32 s4, s4, s2
	s_addc_u32 s5, s5, 0
	buffer_store_dword v2, v1, s[4:7], 0 offen
	s_waitcnt vmcnt(0)
	buffer_load_dword v1, v1, s[4:7], 0 offen glc
	s_waitcnt vmcnt(0)
	s_mov_b32 s1, 0
	s_load_dwordx4 s[0:3], s[0:1], 0x0
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	buffer_store_dword v1, v0, s[0:3], 0 offen
	s_endpgm
.Lfunc_end0:
	.size	_amdgpu_cs_main, .Lfunc_end0-_amdgpu_cs_main
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-unknown-amdpal--gfx900"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .debug_mode:     false
        .entry_point:    _amdgpu_cs_main
        .entry_point_symbol: _amdgpu_cs_main
        .excp_en:        0
        .forward_progress: false
        .ieee_mode:      false
        .lds_size:       0
        .mem_ordered:    false
        .scratch_en:     true
        .scratch_memory_size: 0xe20
        .sgpr_count:     0xc
        .trap_present:   false
        .vgpr_count:     0x3
        .wgp_mode:       false
    .registers:      {}
amdpal.version:
  - 0x3
  - 0
...
	.end_amdgpu_pal_metadata
