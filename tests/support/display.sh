# For tests that run programs on the Vulkan driver; they source it after shell.sh. They have no
# display until they start one.
unset DISPLAY WAYLAND_DISPLAY
example=$(dirname "${GCNSIM:-}")/leaf-example
server=
background=
last_command=
trap 'kill $background $server 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

# eventually WHAT COMMAND...: tries the command until it succeeds.
eventually() {
    what=$1
    shift
    deadline=$(($(date +%s) + 300))
    until "$@"; do
        if [ "$(date +%s)" -gt "$deadline" ] || ! kill -0 ${background:-$server} 2>/dev/null; then
            "$@" && return
            fail "waited in vain for $what"
        fi
        sleep 0.1
    done
}

# start_display [XVFB_OPTION...]
start_display() {
    Xvfb -displayfd 3 -screen 0 1024x768x24 -nolisten tcp -noreset "$@" 3>"$scratch/display" \
        2>"$scratch/server" &
    server=$!
    eventually 'the X server' test -s "$scratch/display"
    DISPLAY=:$(cat "$scratch/display")
    export DISPLAY
}

stop_display() {
    kill "$server"
    wait "$server" || true
    server=
    rm "$scratch/display"
    unset DISPLAY
}

# start ARGUMENT...: runs gcnsim in the background; `finish` waits for it, and sets $status.
start() {
    last_command=$*
    "$GCNSIM" "$@" >"$out" 2>"$err" &
    background=$!
}

finish() {
    status=0
    wait "$background" || status=$?
    background=
}

# A program that was built without the sanitizer can load a sanitized driver only behind its runtime.
allow_other_programs() {
    runtime=$(ldd "$GCNSIM" | awk '/libasan/ { print $3 }')
    [ -z "$runtime" ] || export LD_PRELOAD="$runtime libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0
}

# differing_pixels A.png B.png
differing_pixels() {
    compare -metric AE -fuzz "${fuzz:-0}" "$1" "$2" null: 2>&1 | cut -d' ' -f1
}
