# shellcheck shell=sh
# Builds scenes in which each fragment shader is drawn twice, as NAME and as NAME-ours, and the two
# images must agree. Replacing NAME then compares other code with our compiler's.

radv() {
    RADV_DEBUG=nongg ASAN_OPTIONS=detect_leaks=0 "$(dirname "$GCNSIM")/aco-compile" "$@"
}

# The radv preset is Mesa 22's calling convention, which later versions change.
require_mesa_22() {
    mesa=$(dpkg-query -W -f '${Version}' mesa-vulkan-drivers 2>/dev/null || echo unknown)
    [ "${mesa%%.*}" != 22 ] || return 0
    echo "needs RADV from Mesa 22, not $mesa"
    exit 77
}

scene_head() {
    cat <<'END_OF_HEAD'
#!amber
SHADER vertex vs GLSL
#version 450
layout(location = 0) in vec4 corner;
layout(location = 0) out vec4 varyings[5];
void main() {
    vec2 at = corner.xy * 0.5 + 0.5;
    gl_Position = vec4(corner.xy, 0.25 + 0.25 * at.y, 1.0) * (1.0 + at.y);
    for (int i = 0; i < 5; i++)
        varyings[i] = vec4(at.x, at.y, at.x, 0.75) * (1.0 + float(i)) + 0.125 * float(i);
    // Crosses a half between two quads, so that a discard there leaves derivatives defined.
    varyings[0].z = 0.5 + corner.x * (1.0 + at.y);
}
END
IMAGE texels FORMAT R32G32B32A32_SFLOAT DIM_2D WIDTH 2 HEIGHT 2 DATA
  0.1 0.2 0.3 0.4   0.9 0.1 0.5 0.7   0.4 0.8 0.0 0.2   0.6 0.3 1.0 0.9
END
IMAGE others FORMAT R32G32B32A32_SFLOAT DIM_2D WIDTH 2 HEIGHT 1 DATA 1 0 0.5 0 0 1 0.25 1 END
SAMPLER linear MAG_FILTER linear MIN_FILTER linear
BUFFER small DATA_TYPE float DATA 0.5 0.25 0.75 0.125 0.3 0.6 0.9 0.7 END
BUFFER large DATA_TYPE float DATA 2.0 3.0 1.5 1.25 4.0 5.0 6.0 7.0 END
BUFFER shift DATA_TYPE float DATA 0.125 -0.25 0.0 0.0 END
BUFFER corners DATA_TYPE float DATA
  -1.0 -1.0 0.5 0.0 0.0   1.0 -0.5 0.5 1.0 0.25   -0.5 1.0 0.25 0.5 1.0
END
END_OF_HEAD
}

# NAME FILE VERTEX_SHADER EXTRA_PIPELINE_LINES DRAW
scene_draw() {
    cat <<END_OF_DRAW
SHADER fragment $1 GLSL FILE $2
BUFFER $1-0 FORMAT R32G32B32A32_SFLOAT
BUFFER $1-1 FORMAT R32G32B32A32_SFLOAT
BUFFER $1-2 FORMAT R32G32B32A32_SFLOAT
BUFFER $1-z FORMAT D32_SFLOAT
PIPELINE graphics $1
  ATTACH $3
  ATTACH $1
  FRAMEBUFFER_SIZE 32 32
  BIND BUFFER $1-0 AS color LOCATION 0
  BIND BUFFER $1-1 AS color LOCATION 1
  BIND BUFFER $1-2 AS color LOCATION 2
  BIND BUFFER $1-z AS depth_stencil
  DEPTH
    TEST on
    WRITE on
    COMPARE_OP always
  END
  BIND BUFFER small AS push_constant
  BIND BUFFER large AS uniform DESCRIPTOR_SET 1 BINDING 0
  BIND BUFFER large AS uniform DESCRIPTOR_SET 2 BINDING 0
  BIND BUFFER others AS sampled_image DESCRIPTOR_SET 2 BINDING 1
  BIND SAMPLER linear DESCRIPTOR_SET 2 BINDING 2
  BIND BUFFER_ARRAY others texels AS combined_image_sampler SAMPLER linear DESCRIPTOR_SET 2 BINDING 3
  BIND BUFFER small AS storage DESCRIPTOR_SET 2 BINDING 4
$4
END
CLEAR $1
RUN $1 $5
END_OF_DRAW
}

# Half-precision exports round toward zero, by up to 2^-10 of the value.
scene_compare() {
    for buffer in 0 1 2 z; do
        echo "EXPECT $1-$buffer RMSE_BUFFER $1-ours-$buffer TOLERANCE 0.001"
    done
}

# NAME FILE
scene_twins() {
    for twin in "$1" "$1-ours"; do
        scene_draw "$twin" "$2" vs \
            "BIND BUFFER texels AS combined_image_sampler SAMPLER linear DESCRIPTOR_SET 0 BINDING 0" \
            "DRAW_RECT POS 0 0 SIZE 32 32"
    done
    scene_compare "$1"
}

# NAME VERTEX_FILE FRAGMENT_FILE. The vertex shader is NAME-vs.
scene_twin_pairs() {
    for twin in "$1" "$1-ours"; do
        echo "SHADER vertex $twin-vs GLSL FILE $2"
        scene_draw "$twin" "$3" "$twin-vs" \
            "BIND BUFFER shift AS uniform DESCRIPTOR_SET 0 BINDING 0
             BIND BUFFER texels AS combined_image_sampler SAMPLER linear DESCRIPTOR_SET 0 BINDING 1
             VERTEX_DATA corners LOCATION 0 OFFSET 0 STRIDE 20 FORMAT R32G32B32_SFLOAT
             VERTEX_DATA corners LOCATION 1 OFFSET 12 STRIDE 20 FORMAT R32G32_SFLOAT" \
            "DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT 3 START_INSTANCE 2"
    done
    scene_compare "$1"
}
