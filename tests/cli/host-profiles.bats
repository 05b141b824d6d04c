#!/usr/bin/env bats
# A host is one folder.
load ../support/common

# Builds `hooktally` and the gate into ~/bin from the built objects and one more folder in hosts/.
add_toy_host() {
    local tree=$BATS_TEST_TMPDIR/tree file compile libraries
    mkdir -p "$tree/hosts/toy" "$tree/base" ~/bin
    cp -R "$ROOT/Makefile" "$ROOT/mk" "$ROOT/hosts" "$tree"
    cp "$ROOT/base/version.h" "$tree/base"
    cat >"$tree/hosts/toy/profile.c" <<'C'
#include "hosts/host.h"
extern const struct HostSettings toy_settings;
static const HostEvent events[] = {{"Before", .kind = EVENT_CALL}, {"After", .kind = EVENT_RESULT}, {.name = ""}};
const HostProfile host_toy = {
    .name = "toy", .title = "Toy", .programs = "toy-agent", .events = events,
    .variables.switches = "TOY_QUIET", .members = "use=tool_name with=tool_input chat=session_id",
    .tools = {.names = "sh=Bash", .fields = "Bash:line=command"}, .settings = &toy_settings};
C
    cat >"$tree/hosts/toy/settings.c" <<'C'
#include "hosts/registration.h"
static Str entry(Arena *arena, const EntryRequest *request)
{
    return arena_format(arena, "{\"command\": %s}", request->command);
}
const HostSettings toy_settings = {
    .folder = ".toy", .files = {"toy.json", ".toy/toy.json"}, .guarded = "toy.json",
    .off_switches = "mute=true", .off_arguments = "\\s--mute", .entry = entry};
C
    MAKEFLAGS='' make -s -C "$tree" BUILD=build build/generated/hosts.c
    { read -r compile && read -r libraries; } <"$BUILD/commands"
    # shellcheck disable=SC2086 # Each is a list of words.
    (
        cd "$ROOT" || exit
        for file in "$tree"/hosts/toy/*.c "$tree/build/generated/hosts.c"; do
            $compile -w -c "$file" -o "$tree/${file##*/}.o"
        done
        $compile "$tree"/*.o "$BUILD/obj/cli/main.o" "$BUILD/libhooktally.a" $libraries -o ~/bin/hooktally
        $compile "$tree"/*.o "$BUILD/obj/hooks/pre.o" "$BUILD/libhooktally.a" $libraries -o ~/bin/hooktally-pre
    )
    cp "$BUILD"/bin/hooktally-{post,stop,subagent,session} ~/bin
    PATH=~/bin:$PATH
}

rules_for() { hooktally check --json "$1" | jq -r '.rules | join(" ")'; }

@test "a host in one new folder gets install, doctor, the gate and protection of its settings" {
    lacks "$(rules_for 'rm ~/.toy/toy.json')" self-protection
    add_toy_host
    contains "$(hooktally install --help)" '|toy|'
    mkdir ~/.toy
    contains "$(hooktally install --bin-dir ~/bin)" 'Toy: hooks installed in ~/.toy/toy.json'
    contains "$(hooktally doctor toy)" 'denied through the configured command'
    run -2 sh -c "$(jq -r '.hooks.Before[0].command' ~/.toy/toy.json)" \
        <<<'{"chat": "s1", "use": "sh", "with": {"line": "rm -rf ~"}}'
    same "$(last_record '"\(.host) \(.tool) \(.decision)"')" 'toy Bash deny'
    contains "$(rules_for 'rm ~/.toy/toy.json')" self-protection.hooks-off
    contains "$(rules_for "echo '{\"mute\": true}' > .toy/toy.json")" self-protection.hooks-off
    same "$(rules_for 'toy-agent --mute')" self-protection.host-hooks-off
    same "$(rules_for 'TOY_QUIET=1 toy-agent')" self-protection.environment
    hooktally uninstall
    test ! -e ~/.toy/toy.json
}

@test "each host's own way to start without hooks is denied" {
    for command in 'codex exec --disable hooks go' 'codex -c features.hooks=false exec go' \
        'codex features disable codex_hooks' 'codex exec --ignore-user-config go' \
        'gemini hooks disable-all' 'gemini --no-hooks' 'copilot --config-dir /tmp/c'; do
        same "$(rules_for "$command")" self-protection.host-hooks-off
    done
    same "$(rules_for "codex exec 'add git hooks'; gemini -p go")" ''
}

@test "a host's constants are refused outside its folder" {
    "$ROOT/scripts/check-hosts"
    mkdir -p hosts/toy policy
    touch hosts/toy/settings.c
    for line in 'environment("TOY_HOME")' 'STR(".toy/toy.json")' 'str_is(name, "toy")' '&host_toy'; do
        echo "$line" >hosts/toy/profile.c
        "$ROOT/scripts/check-hosts" .
        echo "$line" >policy/rule.c
        run -1 "$ROOT/scripts/check-hosts" .
        rm policy/rule.c
    done
}
