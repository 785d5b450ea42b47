#!/bin/sh
# What `info` lists, for a script and for a capture.
set -eu
. tests/support/shell.sh
. tests/support/display.sh

cat >"$scratch/passes.amber" <<'END_OF_SCENE'
SHADER vertex vs PASSTHROUGH
SHADER fragment fs GLSL
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1); }
END
SHADER compute cs GLSL
#version 450
layout(binding = 0) buffer B { uint n; };
void main() { n = 1; }
END
BUFFER near FORMAT R8G8B8A8_UNORM
BUFFER far FORMAT R8G8B8A8_UNORM
BUFFER depth FORMAT D32_SFLOAT
BUFFER count DATA_TYPE uint32 SIZE 3 FILL 0
PIPELINE graphics first
  ATTACH vs
  ATTACH fs
  FRAMEBUFFER_SIZE 8 4
  BIND BUFFER near AS color LOCATION 0
  BIND BUFFER depth AS depth_stencil
END
DERIVE_PIPELINE second FROM first
  BIND BUFFER far AS color LOCATION 0
END
PIPELINE compute counter
  ATTACH cs
  BIND BUFFER count AS storage DESCRIPTOR_SET 0 BINDING 0
END
CLEAR first
RUN first DRAW_RECT POS 0 0 SIZE 4 4
RUN first DRAW_GRID POS 0 0 SIZE 4 4 CELLS 2 1
RUN second DRAW_RECT POS 0 0 SIZE 4 4
RUN counter 3 2 1
COPY near TO far
END_OF_SCENE
expect 0 info "$scratch/passes.amber" --json
expect_json 'map(select(has("draw")) | [.draw, .pass, .pipeline, .vertices // .workgroups]) ==
    [[0, 0, "first", 4], [1, 0, "first", 12], [2, 1, "second", 4], [3, 2, "counter", [3, 2, 1]]]'
expect_json 'map(select(.type == "pass") | [.kind, (.attachments | map([.image, .cleared])), .writes]) ==
    [["render", [["near", true], ["depth", true]], []], ["render", [["far", false], ["depth", false]], []],
     ["compute", [], ["count"]], ["transfer", [], ["far"]]]'
expect_json 'map(select(.type == "shader") | .name) == ["vs", "fs", "cs"]'
expect 0 info "$scratch/passes.amber"
expect_output 'draw 1 (line 32): first, triangle_list of 12 vertices'
expect_output 'depth: 8x4 D32_SFLOAT, written'
expect_output 'count: 12 bytes, written'

expect 0 capture -o "$scratch/leaf.gcap" -- "$example"
expect 0 info "$scratch/leaf.gcap" --json
expect_json 'map(select(has("draw")) | [.draw, .pass]) == [[0, 0], [1, 0]]'

expect 2 info "$scratch/absent.gcap"
expect_error 'absent.gcap'
