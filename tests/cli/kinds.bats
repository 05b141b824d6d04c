#!/usr/bin/env bats
# No row of the tables in ledger/kinds.h is dead: each is written by the product, and documented.
load ../support/common
load ../support/transcript

# names KIND|OUTCOME: the table's stored names, sorted.
names() { sed -n "s/^ *ROW($1_[A-Z_]*, \"\\([a-z-]*\\)\").*/\\1/p" "$ROOT/ledger/kinds.h" | sort; }

written() {
    cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl "$HOOKTALLY_HOME/seals.jsonl" | jq -r ".$1 // empty" | sort -u
}

every_outcome() {
    call_bash ls ok
    run -2 pre_bash 'rm -rf /'
    run -2 pre_bash 'git clean -fd'
    hooktally dismiss "$SESSION" "$(last_record .seq)" --yes
    hooktally approve --all --yes
    call_bash 'git clean -fd' ok
    CLAUDE_CODE_SESSION_ATTENDED=1 CLAUDE_CODE_ENTRYPOINT=cli hooktally-pre < <(payload PreToolUse \
        '"permission_mode":"default","tool_name":"Bash","tool_input":{"command":"git clean -fdx"},"tool_use_id":"asked"')
    hooktally pause 1m --yes
    call_bash 'git reset --hard' ok
    user_says 'Go on.'
    model_says 'I will.'
    ran_bash unseen 'make clean'
}

changes_a_file() {
    local input="{\"file_path\":\"$PROJECT/new.txt\",\"content\":\"new\"}"
    pre Write "$input" write
    echo new >new.txt
    post Write "$input" '{}' write
}

@test "the product writes every kind and every outcome" {
    start_session
    every_outcome
    changes_a_file
    AGENT=a1 payload SubagentStart | hooktally-subagent
    printf 'torn' >>"$(ledger)"
    end_session
    cp "$HOME/s1.jsonl" "$HOME/s2.jsonl"
    SESSION=s2 stop
    hooktally review s1 --command "echo '{\"summary\":\"Fine.\",\"findings\":[]}'"
    echo 'version: 1' >.hooktally.yaml
    hooktally trust --yes
    hooktally intent read --yes
    hooktally erase s1 --record 2 --yes
    hooktally bundle -o "$HOME/all.tar"
    same "$(written outcome)" "$(names OUTCOME)"
    same "$(written kind)" "$(names KIND)"
}

@test "the manual describes every kind and every outcome" {
    local kinds outcomes name count=0
    kinds=$(sed -n '/^## Kinds/,$p' "$ROOT/docs/ledger.md" | cut -s -d'|' -f2)
    outcomes=$(grep '^| .outcome. |' "$ROOT/docs/ledger.md")
    for name in $(names KIND); do contains "$kinds" "\`$name\`" && count=$((count + 1)); done
    for name in $(names OUTCOME); do contains "$outcomes" "\`$name\`" && count=$((count + 1)); done
    same "$count" "$(grep -c '^ *ROW(' "$ROOT/ledger/kinds.h")"
}
