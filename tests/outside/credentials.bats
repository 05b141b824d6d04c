#!/usr/bin/env bats
# What a real host shows the model of a secret.
load ../support/common
load ../support/hosts

@test "Claude Code: a credential is flagged when shown, and never shown when masked" {
    token=ghp_$(printf %s R7wq2LkZ9xVb3NcY8mTf5HsJ1dPg6KuE4aWo)
    echo "deploy with $token" >notes.txt
    hooktally install claude
    script="{\"main\": [{\"bash\": \"cat notes.txt\"}, {\"tool\": \"Read\", \"input\": {\"file_path\": \"$PWD/notes.txt\"}}]}"
    model <<<"$script"
    run_host claude 'Do [[main]]'
    contains "$(model_results)" "$token"
    same "$(records 'select(.kind == "flag") | .rules[0]')" credentials.shown

    policy <<<'redact: {mask: true}'
    model <<<"$script"
    run_host claude 'Do [[main]]'
    lacks "$(model_requests .)" "$token"
    same "$(model_results | grep -c 'deploy with \[REDACTED:github:')" 2
    same "$(records 'select(.kind == "flag") | .rules[0]')" ''
}
