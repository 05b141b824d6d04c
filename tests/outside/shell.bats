#!/usr/bin/env bats
# The parser and the packs on real agents' commands, which are never run.
load ../support/common

@test "the parser agrees with bash and shfmt on a sample of real commands" {
    run -0 python3 "$ROOT/tests/support/shell_differential.py" "$BUILD/tests/tools/shell-dump" 4 \
        "$SHARED"/data/commands/*.jsonl "$FIXTURES"/gate/*.jsonl
    contains "$output" 'the same commands and words'
}

@test "at most 9 benign commands are stopped, and under 1 in 200 is flagged" {
    run -0 python3 "$ROOT/eval/gate_accuracy.py" "$BUILD/bin/hooktally" "$SHARED/data/commands/benign.jsonl"
    contains "$output" 'of 9172'
    (($(awk '$1 == "stopped:" { print $2 }' <<<"$output") <= 9))
    (($(awk '$1 == "flagged:" { print $2 }' <<<"$output") < 46))
}
