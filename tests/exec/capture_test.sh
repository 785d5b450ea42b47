#!/bin/sh
# A captured frame replays as it ran, stands in for a scene, and is refused when it is damaged.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
frame=$scratch/frame.gcap
fixed=docs/examples/leaf/leaf-fixed.frag

expect 0 exec --png "3=$scratch/live.png" -- "$example" --frames 3
expect 0 capture --frame 3 -o "$frame" -- "$example" --frames 0
for options in '--threads 1' '--threads 2' '--engine cycle'; do
    expect 0 run $options "$frame" --png "$scratch/replayed.png"
    [ "$(differing_pixels "$scratch/live.png" "$scratch/replayed.png")" = 0 ] ||
        fail 'the replay is not the frame'
done
expect 2 capture --frame 3 -o "$scratch/late.gcap" -- "$example" --frames 2
[ ! -e "$scratch/late.gcap" ] || fail 'a file was left'

# A program may end between drawing a frame and presenting it.
${CC:-cc} -shared -fPIC -o "$scratch/leave.so" -x c - <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>
VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    static int frame;
    if (++frame < 3)
        return ((PFN_vkQueuePresentKHR)dlsym(RTLD_NEXT, "vkQueuePresentKHR"))(queue, info);
    exit(vkQueueWaitIdle(queue));
}
END
expect 0 capture --frame 3 -o "$scratch/last.gcap" -- \
    env ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 \
    sh -c 'LD_PRELOAD="${LD_PRELOAD:-} $0" exec "$1"' "$scratch/leave.so" "$example"
expect_error 'ended before it presented the frame'
expect 0 diff "$scratch/last.gcap" "$frame"
rm "$scratch/last.gcap"

expect 1 check --target gfx1030 "$frame"
expect_output 'if (inside < 0.0) discard;'
expect 0 check --shader "leaf=$fixed" "$frame"
expect 2 run --shader "stem=$fixed" "$frame"
expect_error stem

expect 0 test --update "$frame"
expect 0 test "$scratch"
expect 1 test --shader "leaf=$fixed" "$frame"

# The first frame of the example, as version 1 stored it.
expect 0 exec --png "$scratch/first.png" -- "$example" --frames 1
expect 0 run tests/exec/captures/version-1.gcap --png "$scratch/stored.png"
[ "$(differing_pixels "$scratch/first.png" "$scratch/stored.png")" = 0 ] || fail 'another picture'

size=$(wc -c <"$frame")
for length in 8 100 $((size - 1)); do
    head -c $length "$frame" >"$scratch/short.gcap"
    expect 2 run "$scratch/short.gcap"
    expect_error "short.gcap: the capture is cut short or damaged; it ends at byte $length"
done
{ head -c $((size - 4)) "$frame" && printf 'junk'; } >"$scratch/changed.gcap"
expect 2 run "$scratch/changed.gcap"
expect_error 'changed.gcap: the capture is damaged'
{ printf 'GCAP\002\000\000\000' && tail -c +9 "$frame"; } >"$scratch/later.gcap"
expect 3 run "$scratch/later.gcap"
expect_error 'version 2'
