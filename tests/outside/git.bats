#!/usr/bin/env bats
# A repository in the reftable format, as a git that has it writes one.
load ../support/common
load ../support/tools

@test "the branch and the commit are read from reftables, with either hash and in a worktree" {
    local hash
    PATH=$(conda_tool git=2.56.0)/bin:$PATH
    git config --global user.name dev
    git config --global user.email dev@example.com
    policy <<<'rules: [{id: here, branch: "zz/.*", action: deny}]'
    for hash in sha1 sha256; do
        git init -q -b main --ref-format=reftable --object-format=$hash "$HOME/$hash"
        cd "$HOME/$hash"
        git commit -q --allow-empty -m one
        printf 'create refs/heads/filler-%s HEAD\n' {1..900} | git update-ref --stdin
        run -0 hooktally check 'git commit'
        git switch -q -c zz/last
        run -1 hooktally check 'git commit'
        git pack-refs
        git worktree add -q "../$hash-linked" main
        run -0 hooktally check "git -C ../$hash-linked commit"
        run -1 hooktally check "git -C ../$hash-linked commit; git commit"
        SESSION=$hash start_session
        contains "$(SESSION=$hash records .)" "$(git rev-parse HEAD)"
    done
}
