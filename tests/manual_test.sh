#!/bin/sh
# Runs the commands that the README and the tutorial show after a $, and looks for each line that
# they show as output.
set -eu
. tests/support/shell.sh
top=$PWD
PATH=$(dirname "$GCNSIM"):$PATH
cd "$scratch"
cp -R "$top/shaders" .
ln -s "$top/bench" "$top/docs" .
unset DISPLAY WAYLAND_DISPLAY

commands=0
for page in README.md docs/tutorial.md; do
    sed -n '/^```console/,/^```$/p' "$top/$page" | grep -vE '^(```|\.\.\.$)' >shown
    while IFS= read -r line; do
        case $line in
        '$ '*)
            last_command="${line#\$ } (in $page)"
            status=0
            sh -c "${line#\$ }" >"$out" 2>"$err" </dev/null || status=$?
            # The status is 1 just when there is a finding, a failed expectation or a difference.
            if grep -qE ': finding: |: FAILED |pixels differ; ' "$out" "$err"; then
                expect_status 1
            else
                expect_status 0
            fi
            commands=$((commands + 1))
            ;;
        *) expect_output "$line" ;;
        esac
    done <shown
done
[ "$commands" -ge 15 ] || fail "found only $commands commands"

# Every link leads somewhere.
cd "$top"
for page in README.md CONTRIBUTING.md docs/*.md; do
    for link in $(grep -oE '\]\([^)#]+' "$page" | grep -v :// | cut -c3-); do
        [ -e "$(dirname "$page")/$link" ] || fail "$page links to $link"
    done
done
