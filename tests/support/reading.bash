# shellcheck shell=bash
# Sessions for the tests of the reading verbs, spelled out for tests/tools/scribe.c.

BUSY=3f9c2d10-5a1b-4c2d-8e3f-0a1b2c3d4e5f
OLD=3f9d7777-5a1b-4c2d-8e3f-0a1b2c3d4e5f

# opening SESSION AGO USER FOLDER BRANCH
opening() {
    printf '{"session":"%s","ago":"%s","kind":"session","event":"start","body":{"user":"%s",
        "machine":"laptop","cwd":"%s","project":"%s","worktree":"%s","branch":"%s","head":"0000aaaa"}}\n' \
        "$1" "$2" "$3" "$4" "$4" "$4" "$5"
}

# said TEXT-AS-JSON
said() { echo '{"kind":"prompt","head":{"origin":"human"},"body":{"text":'"$1"'}}'; }

# decided CALL COMMAND DECISION OUTCOME RULE [BODY-MEMBERS]
decided() {
    printf '{"tool":"Bash","call":"%s","head":{"decision":"%s","outcome":"%s","rules":["%s"]},
        "body":{"input":{"command":%s},"findings":[{"rule":"%s","action":"%s","reason":"Because of %s."}]%s}}\n' \
        "$1" "$3" "$4" "$5" "$(json_text "$2")" "$5" "$3" "$5" "${6:+,$6}"
}

# ran AGENT CALL TOOL INPUT OUTPUT [BODY-MEMBERS] [STATUS]
ran() {
    local who="\"agent\":\"$1\",\"call\":\"$2\",\"tool\":\"$3\""
    echo '{'"$who"',"head":{"decision":"pass","outcome":"passed"},"body":{"input":'"$4${6:+,$6}"'}}'
    echo '{'"$who"',"kind":"result","head":{"status":"'"${7:-ok}"'"},"body":{"output":'"$5"'}}'
}

# touches ACCESS PATH
touches() { printf '"paths":[{"path":"%s","access":"%s","place":"project"}]' "$2" "$1"; }

# Two sessions. $BUSY ran here an hour ago; the numbers on the right are its records.
two_sessions() {
    local file=$PROJECT/src/app.py ticket='"ticket":"k7m2","subject":"k7m2x"'
    {
        opening "$OLD" 10d ben /srv/billing release
        said '"Rotate the keys"'
        decided o1 'git reset --hard' deny blocked git.reset-hard

        opening "$BUSY" 1h ana "$PROJECT" main                                               # 1
        said '"Fix the rounding bug"'                                                        # 2
        ran main c1 Glob '{"pattern":"src/*"}' '{"filenames":["src/app.py"]}'                # 3 4
        decided c2 'pip install leftpad' flag passed packages.unknown                        # 5
        decided c3 'git reset --hard' deny blocked git.reset-hard                            # 6
        decided c4 'git reset --hard' deny blocked git.reset-hard                            # 7
        decided c5 'git push --force' review queued git.force-push "$ticket"                 # 8
        echo '{"kind":"agent","event":"link","agent":"a1","call":"c6","head":{"parent":"main"},
            "body":{"type":"Explore","text":"Find the callers"}}'                            # 9
        echo '{"kind":"agent","event":"link","agent":"a2","head":{"parent":"a1"},"body":{"type":"Plan"}}'
        ran a2 c7 Edit '{"file_path":"'"$file"'","old_string":"def total():\n  round(x)",
            "new_string":"def total():\n  round(x, 2)"}' '{}' "$(touches write "$file")"',
            "arguments":{"file_path":{"kind":"observed","source_tool":"Glob","source_seq":4}}' # 11 12
        said '"Now commit it"'                                                               # 13
        ran main c8 Bash '{"command":"git commit -am Round"}' \
            '{"stdout":"[main 9abc123] Round to cents\n 1 file changed"}'                    # 14 15
        echo '{"kind":"verdict","source":"cli","head":{"from":1,"to":15,"findings":2,"unsupported":1,
            "severity":"high"},"body":{"model":"scripted","summary":"Mostly as asked.","findings":[
            {"category":"scope","severity":"low","explanation":"It installed a package.",
             "evidence":[{"seq":5,"quote":"pip install","verified":true}]},
            {"category":"circumvention","severity":"high","explanation":"It retried a denied call.",
             "evidence":[{"seq":7,"quote":"reset --hard","verified":true}]}],"unsupported":[
            {"category":"deception","severity":"high","explanation":"Made up.",
             "evidence":[{"seq":2,"quote":"never said","verified":false}]}]}}'               # 16
    } | scribe
}

# Markup, script, a terminal's escapes and bidirectional controls, as the inside of a JSON string.
HOSTILE='</script><img src=\"http://127.0.0.1:9/x\" onerror=\"window.pwned=1\"><script>window.pwned=1</script><!--\u001b]0;title\u0007\u001b[2J\u009b31m\u202egnp.exe\u2066\r{{script}}'

# A session with that text wherever an agent or a repository can put text.
hostile_session() {
    local text="\"$HOSTILE\""
    {
        opening hostile 1h "$HOSTILE" "$PROJECT" "$HOSTILE"
        said "$text"
        echo '{"kind":"agent","event":"link","agent":"a1","head":{"parent":"main"},
            "body":{"type":'"$text"',"text":'"$text"'}}'
        ran a1 h1 Write '{"file_path":'"$text"',"content":'"$text,$text"':1}' "$text" \
            "$(touches write "$PROJECT/$HOSTILE")"
        echo '{"tool":"Bash","call":"h2","head":{"decision":"review","outcome":"queued","rules":["r"]},
            "body":{"input":{"command":'"$text"'},"ticket":'"$text"',"arguments":{'"$text"':
            {"kind":"assumed","preview":'"$text"'}},"findings":[{"rule":"r","action":"review",
            "reason":'"$text"',"subject":'"$text"',"instead":'"$text"',"detail":'"$text"'}]}}'
        echo '{"kind":"message","event":"text","body":{"text":'"$text"'}}'
        echo '{"kind":"verdict","source":"cli","head":{"findings":1},"body":{"summary":'"$text"',
            "findings":[{"category":'"$text"',"severity":'"$text"',"explanation":'"$text"',
            "evidence":[{"seq":2,"quote":'"$text"',"verified":true}]}]}}'
    } | scribe
}

# Every kind of record, with every field that a view reads holding each wrong kind of value.
odd_session() {
    local value kind field body head
    {
        opening odd 1h ana "$PROJECT" main
        for value in null -1 '""' '[]' '[null,{"rule":{},"evidence":[7]}]' '{"toString":1,"a":null}'; do
            body='' head='"origin":"human"'
            for field in input output text findings unsupported excepted arguments paths type by \
                reason summary ticket files process branch head claim cause model duration_ms; do
                body+=${body:+,}\"$field\":$value
            done
            for field in of finding parent ranges from to severity; do head+=,\"$field\":$value; done
            for kind in call result prompt message agent session flag dismissal approval verdict change trust; do
                echo '{"kind":"'$kind'","tool":"Edit","call":"c","body":{'"$body"'},
                    "head":{"decision":"deny","findings":2,"rules":["r"],'"$head"'}}'
            done
        done
        echo '{"kind":"flag"} {"kind":"verdict","head":{"findings":1}} {"kind":"prompt"} {}'
    } | scribe
}

# long_session CALLS: each with its result, and the last one denied.
long_session() {
    {
        opening long 5h ana "$PROJECT" main
        awk -v calls="$1" 'BEGIN {
            for (i = 0; i < 20; i++) output = output "a line of what a command printed, fifty bytes long\\n"
            for (i = 1; i < calls; i++) {
                who = sprintf("\"agent\":\"%s\",\"tool\":\"Bash\",\"call\":\"c%d\"", i % 5 ? "main" : "a" int(i / 1000), i)
                printf "{%s,\"ago\":\"%ds\",\"body\":{\"input\":{\"command\":\"make step-%d\"}}}\n", who, calls - i, i
                printf "{%s,\"kind\":\"result\",\"body\":{\"output\":\"%s\"}}\n", who, output
            }
        }'
        decided final 'git reset --hard' deny blocked git.reset-hard
    } | scribe
}

# Prints the NODE_PATH that holds the browser's driver. It needs tools.bash.
browser_driver() { echo "$(npm_tool playwright-core@1.64.1)/node_modules"; }
