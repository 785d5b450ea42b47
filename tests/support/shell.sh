# For test scripts, which source it. Each helper ends the script if its claim is false.
# $scratch is a folder that is removed at the end; $out and $err hold the last command's output.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/out
err=$scratch/err

fail() {
    echo "FAILED: $*"
    echo "after: gcnsim $last_command"
    head -n 60 "$out" "$err"
    exit 1
}

# attempt ARGUMENT...: runs the program, and leaves its exit status in $status.
attempt() {
    last_command=$*
    status=0
    "$GCNSIM" "$@" >"$out" 2>"$err" || status=$?
}

# expect_status N: the last exit status was this.
expect_status() {
    [ "$status" = "$1" ] || fail "exit status $status, expected $1"
}

# expect STATUS ARGUMENT...
expect() {
    wanted=$1
    shift
    attempt "$@"
    expect_status "$wanted"
}

expect_output() {
    grep -qF -- "$1" "$out" || fail "no '$1' in the output"
}

expect_error() {
    grep -qF -- "$1" "$err" || fail "no '$1' in the error"
}

# expect_json FILTER: true of the list of the objects printed.
expect_json() {
    jq -se "$1" "$out" >/dev/null || fail "not true of the output: $1"
}
