#!/usr/bin/env bats
# otel-tui embeds the OpenTelemetry Collector's OTLP receiver, and shows what that decoded.
load ../support/common
load ../support/tools

terminal() { tmux -S "$BATS_TEST_TMPDIR/tmux" "$@"; }
# It does not always stop when its terminal goes.
teardown() { kill -KILL "$(terminal display-message -p '#{pane_pid}')"; }
shows() { contains "$(terminal capture-pane -p)" "$1"; }

@test "a receiver that we did not write takes the spans and the logs, and shows them" {
    local folder ports text
    folder=$(conda_tool otel-tui=0.7.1)
    read -ra ports < <(python3 -c 'import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]])')
    terminal new-session -d -x 220 -y 80 "$folder/bin/otel-tui" --host 127.0.0.1 \
        --http "${ports[0]}" --grpc "${ports[1]}" --disable-internal-metrics 3>&-
    eventually curl -s --noproxy '*' "http://127.0.0.1:${ports[0]}/"

    policy <<<'rules: [{id: no-launch, tool: Bash, command: ^launch, action: deny, reason: Wait.}]'
    start_session
    call_bash 'ls src' src/parser.c
    AGENT=a1 call Read "{\"file_path\":\"$PROJECT/src/parser.c\"}" '"int x;"'
    run -2 pre_bash launch
    end_session
    run -0 hooktally export --otlp "http://127.0.0.1:${ports[0]}" --content
    same "$output" 'Exported 7 records and 6 spans.'

    eventually shows hooktally
    terminal send-keys Enter
    for text in 'invoke_agent claude' 'execute_tool Read' '[!] execute_tool Bash' '2 logs found' \
        'gen_ai.conversation.id: s1'; do
        eventually shows "$text"
    done
}
