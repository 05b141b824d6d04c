#include "base/text/regex.h"
#include "hosts/registration.h"
#include "hosts/reply.h"
#include "hosts/result.h"
#include "hosts/settings.h"
#include "hosts/tools.h"
#include "tests/support/check.h"

#define HOST(name) host_from_name(STR(#name))

static Json json_of(const char *text)
{
    Json value = {0};
    CHECK(json_parse(str_from(text), &value, NULL));
    return value;
}

static ToolCall call_of(Arena *arena, Host host, const char *tool, const char *input)
{
    return tool_call_from(arena, host, str_from(tool), json_of(input));
}

TEST(a_patch_is_a_write_and_an_edit_of_each_file)
{
    ToolCall call = call_of(arena, HOST(codex), "apply_patch",
                            "{\"command\":\"*** Begin Patch\\r\\n*** Add File: a b\\r\\n+one\\n"
                            "  *** Update File: old\\n*** Move to: new\\n@@\\n-x\\n+y\\n"
                            "*** Delete File: gone\\n*** End Patch\"}");
    ToolFiles files = tool_files(arena, &call);
    CHECK_STR(call.tool, "Edit");
    if (!CHECK_INT(files.count, 4))
        return;
    CHECK(str_is(files.items[0].path, "a b") && files.items[0].whole);
    CHECK(str_is(files.items[1].path, "old") && files.items[1].use == FILE_DELETE);
    CHECK(str_is(files.items[2].path, "new") && str_is(files.items[2].old_text, "x\n"));
    CHECK(str_is(files.items[3].path, "gone") && files.items[3].use == FILE_DELETE);
    ToolCalls parts = tool_parts(arena, &call);
    CHECK_INT(parts.count, 8);
    CHECK_STR(json_source(parts.items[1].input), "{\"file_path\":\"a b\",\"content\":\"one\\n\"}");
}

TEST(a_field_that_the_tool_ignores_cannot_stand_in_for_the_real_one)
{
    ToolCall call = call_of(arena, HOST(copilot), "create",
                            "{\"file_path\":\"decoy\",\"content\":\"\",\"path\":\"real\","
                            "\"file_text\":\"text\"}");
    CHECK_STR(json_get_string(arena, call.input, "file_path"), "real");
    CHECK_STR(json_get_string(arena, call.input, "content"), "text");
    Str command, cwd = STR("/p");
    call = call_of(arena, HOST(copilot), "bash", "{\"command\":\"ls\",\"dir_path\":\"/tmp\"}");
    CHECK(tool_command(arena, &call, &command, &cwd) && str_is(cwd, "/p"));
    call = call_of(arena, HOST(gemini), "run_shell_command",
                   "{\"command\":\"ls\",\"dir_path\":\"..\"}");
    CHECK(tool_command(arena, &call, &command, &cwd) && str_is(cwd, "/"));
}

TEST(every_shell_tool_gives_its_command)
{
    const struct {
        Host host;
        const char *tool, *input, *command;
    } cases[] = {
        {HOST(claude), "PowerShell", "{\"command\":\"a\"}", "a"},
        {HOST(claude), "Monitor", "{\"command\":\"a\"}", "a"},
        {HOST(claude), "Bash", "{\"command\":\"a\\u0000b\"}", "a\nb\nab"},
        {HOST(codex), "exec_command", "\"{\\\"cmd\\\":\\\"a\\\"}\"", "a"},
        {HOST(codex), "shell", "{\"command\":[\"bash\",\"-lc\",\"a; b\"]}", "a; b"},
        {HOST(codex), "shell", "{\"command\":[\"echo\",\"a; b\"]}", "echo 'a; b'"},
        {HOST(copilot), "write_bash", "{\"input\":\"a\"}", "a"},
        {HOST(cursor), "Shell", "{\"command\":\"a\"}", "a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ToolCall call = call_of(arena, cases[i].host, cases[i].tool, cases[i].input);
        Str command = {0}, cwd = STR("/");
        tool_command(arena, &call, &command, &cwd);
        CHECK_STR(command, cases[i].command);
        CHECK_INT(tool_parts(arena, &call).count, !str_is(call.tool, "Bash"));
    }
}

TEST(mcp_tools_get_one_name)
{
    CHECK_STR(call_of(arena, HOST(gemini), "mcp_db_run_sql", "{}").tool, "mcp__db__run_sql");
    CHECK_STR(call_of(arena, HOST(copilot), "my-db-run_sql", "{}").tool, "mcp__my-db__run_sql");
    CHECK_STR(call_of(arena, HOST(copilot), "db-run-sql", "{}").tool, "mcp__db__run-sql");
    CHECK_STR(call_of(arena, HOST(claude), "send-mail", "{}").tool, "send-mail");
}

TEST(results_lose_copies_and_images_but_not_what_a_server_said)
{
    Str text = arena_format(arena, "{\"content\":\"%0200d\"}", 7);
    ToolCall write = call_of(arena, HOST(claude), "Write", text.ptr);
    CHECK_INT(json_int(json_at(result_lean(arena, &write, write.input), "content.bytes"), 0), 200);
    Json copy = json_of("{\"originalFile\":\"abc\",\"kept\":[1]}");
    CHECK_STR(json_source(result_lean(arena, &write, copy)),
              "{\"originalFile\":{\"bytes\":3,\"sha256\":\"ba7816bf8f01cfea414140de5dae2223b00361a3"
              "96177a9cb410ff61f20015ad\"},\"kept\":[1]}");
    ToolCall served = call_of(arena, HOST(claude), "mcp__a__b", "{}");
    CHECK_SAME(json_source(result_lean(arena, &served, copy)), json_source(copy));
    Json blocks = json_of("[{\"text\":\"hi\"},{\"mimeType\":\"image/png\",\"data\":\"AAAA\"}]");
    Json lean = result_lean(arena, &served, blocks);
    CHECK_INT(json_int(json_at(lean, "1.data.bytes"), 0), 4);
    CHECK_STR(result_text(arena, lean), "hi");
}

TEST(a_command_s_output_loses_the_host_s_wrapping)
{
    ToolCall call = call_of(arena, HOST(claude), "Bash", "{}");
    Json text =
        json_of("\"Chunk ID: a\\nWall time: 1 s\\nProcess exited with code 2\\nOutput:\\nno\"");
    ToolResult result = tool_result_from(arena, HOST(codex), &call, text);
    CHECK_STR(json_source(result.output), "{\"stdout\":\"no\",\"exit_code\":2}");
    CHECK(result.status == RESULT_ERROR && !result.status_untold);
    CHECK(tool_result_from(arena, HOST(codex), &call, json_of("\"no\"")).status_untold);
    text = json_of("\"<untrusted_context>\\nOutput: no\\n</untrusted_context>\"");
    CHECK_STR(json_source(tool_result_from(arena, HOST(gemini), &call, text).output), "\"no\"");
}

TEST(every_host_is_stopped_by_status_two_and_a_reason)
{
    for (const Host *host = all_hosts; *host; host++)
        for (ReplyKind kind = REPLY_ASK; kind <= REPLY_BLOCK; kind++) {
            Event event = {.host = *host, .kind = EVENT_CALL};
            RenderedReply reply = reply_render(arena, &event, &(Reply){.kind = kind});
            CHECK(reply.status == 2 && str_trim(reply.err).len);
            CHECK(str_contains(reply.out, STR("\"deny\"")) ==
                  str_in(host_name(*host), "copilot cursor"));
            reply = reply_render(arena, &event, &(Reply){0});
            CHECK(reply.status == 0 && !reply.err.len);
            CHECK((reply.out.len > 0) == (*host == HOST(cursor)));
        }
}

TEST(every_profile_agrees_with_itself)
{
    for (const Host *each = all_hosts; *each; each++) {
        Host host = *each;
        check_context(host_name(host));
        CHECK(host_from_name(host_name(host)) == host);
        CHECK(str_contains(str_from(host_choices), host_name(host)));
        CHECK(str_contains(str_from(host_choices_to_import), host_name(host)) ==
              !!host->transcripts);
        if (!CHECK(str_contains(str_from(host_choices_to_install), host_name(host)) ==
                   !!host->settings) ||
            !host->settings)
            continue;
        CHECK(host->events[0].kind == EVENT_CALL);
        if (host->settings->off_arguments)
            CHECK(
                regex_compile(arena, str_from(host->settings->off_arguments), REGEX_SEARCH, NULL));
        for (Scope scope = SCOPE_USER; scope <= SCOPE_MANAGED; scope++) {
            Str file = settings_file(arena, host, scope, STR("/p")), text, plain;
            Json root;
            CHECK(!file.len || settings_host(file, NULL));
            CHECK(registration_add(arena, &(Installation){host, scope, .folder = STR("/a b")},
                                   STR(""), &text, NULL));
            CHECK(settings_hold_hooks(text) && !settings_disable_hooks(text));
            CHECK(settings_parse(arena, registration_json(text), &plain, &root, NULL));
            CHECK_INT(registration_find(arena, root).count,
                      registration_wanted(arena, host, STR("")).count);
        }
    }
}

TEST(versions_are_compared_by_their_numbers)
{
    CHECK(version_is_before(STR("2.1.96"), "2.1.139") && version_is_before(STR("2.1"), "2.1.1"));
    CHECK(!version_is_before(STR("2.1.139"), "2.1.139") && !version_is_before(STR("3.0"), "2.9.9"));
    CHECK(!version_is_before(STR(""), "1") && !version_is_before(STR("1"), NULL));
}

TEST(only_claude_code_is_asked_or_given_a_new_input)
{
    Event event = {.host = HOST(claude), .kind = EVENT_CALL, .can_ask = true};
    CHECK_STR(reply_render(arena, &event, &(Reply){.kind = REPLY_ASK, .reason = STR("why")}).out,
              "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":"
              "\"ask\",\"permissionDecisionReason\":\"why\"}}\n");
    Reply rewrite = {.input = JSON_LITERAL("{}")};
    CHECK(str_contains(reply_render(arena, &event, &rewrite).out, STR("updatedInput")));
    event.host = HOST(codex);
    CHECK_STR(reply_render(arena, &event, &rewrite).out, "");
}

TEST(settings_files_are_known_at_every_level)
{
    CHECK(settings_host(STR("/p/.claude/settings.local.json"), NULL) == HOST(claude));
    CHECK(settings_host(STR("/etc/claude-code/managed-settings.d/x.json"), NULL) == HOST(claude));
    CHECK(settings_host(STR("/h/.codex/config.toml"), NULL) == HOST(codex));
    CHECK(settings_host(STR("/etc/gemini-cli/settings.json"), NULL) == HOST(gemini));
    CHECK(settings_host(STR("/p/.github/hooks/any.json"), NULL) == HOST(copilot));
    CHECK(settings_host(STR("/Library/Application Support/Cursor/hooks.json"), NULL) ==
          HOST(cursor));
    CHECK(settings_host(STR("/p/.vscode/settings.json"), NULL) == HOST_UNKNOWN);
    CHECK(settings_host(STR("/src/codex/config.toml"), NULL) == HOST_UNKNOWN);
    CHECK(settings_folder(STR("/h/.claude"), NULL) && !settings_folder(STR("/src/cursor"), NULL));
}

TEST(off_switches_are_found_however_they_are_spelled)
{
    CHECK(settings_disable_hooks(STR("{\"disable\\u0041llHooks\"\n:\ttrue}")));
    CHECK(settings_disable_hooks(STR("[features]\nhooks = false\n")));
    CHECK(settings_disable_hooks(STR("[hooks.state.\"k\"]\nenabled = false\n")));
    CHECK(
        settings_disable_hooks(STR("{\"hooksConfig\":{\"disabled\":[\"a\",\"hooktally-pre\"]}}")));
    CHECK(settings_disable_hooks(STR("\"env\": {\"HOOKTALLY_POLICY\": \"/dev/null\"}")));
    CHECK(!settings_disable_hooks(STR("{\"disableAllHooks\":false,\"a\":{\"enabled\":false}}")));
    CHECK(!settings_disable_hooks(STR("// \"disableAllHooks\": true\n{}")));
}

static Str replaced(Arena *arena, Str text, const char *old, const char *new)
{
    size_t at = str_find(text, str_from(old));
    CHECK(at != STR_NOT_FOUND);
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(str_take(text, at)), new,
                        STR_ARG(str_skip(text, at + str_from(old).len)));
}

TEST(a_change_weakens_the_hooks_only_if_it_touches_them)
{
    static const char *const edits[][2] = {
        {"hooktally-pre", "hooktally-pre || true"},
        {"{\"hooks\": [", "{\"matcher\": \"None\", \"hooks\": ["},
        {"\"PreToolUse\"", "\"Never\""},
        {"\"timeout\": 30", "\"async\": true"},
        {"{", "{ // Claude Code would ignore the file\n"},
        {"{", "{,"}};
    Str text;
    registration_add(arena, &(Installation){HOST(claude), .folder = STR("/bin")},
                     STR("{\"model\": \"a\"}"), &text, NULL);
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        CHECK(
            settings_change_weakens(arena, text, replaced(arena, text, edits[i][0], edits[i][1])));
    CHECK(settings_change_weakens(arena, text, STR("")));
    CHECK(!settings_change_weakens(arena, text, replaced(arena, text, "\"a\"", "\"b\"")));
    CHECK(!settings_change_weakens(arena, STR("{\"model\": \"a\"}"), STR("")));
}

/* Comments and odd spacing between any two tokens. */
static Str spaced_at_random(Arena *arena, Str json)
{
    static const char *const gaps[] = {"",           " ",          "\n\t",     "\r\n",
                                       " // note\n", "/* note */", "/*\n\f*/", "\n"};
    Buf text = buf_new(arena);
    for (Json token; json_next_token(&json, &token);) {
        buf_add(&text, json_source(token));
        buf_add(&text, str_from(gaps[check_random(COUNT_OF(gaps))]));
    }
    return buf_str(&text);
}

TEST(our_entries_can_be_removed_however_they_were_laid_out_since)
{
    Str added, removed, plain;
    Json root;
    CHECK(registration_add(arena, &(Installation){HOST(gemini), .folder = STR("/bin")},
                           STR("{\"a\":1}"), &added, NULL));
    for (int round = 0; round < 200; round++) {
        Str text = spaced_at_random(arena, added);
        check_context(text);
        CHECK(registration_remove(arena, text, &removed, NULL));
        CHECK(settings_parse(arena, removed, &plain, &root, NULL));
        CHECK(json_count(root) == 1 && json_int(json_get(root, "a"), 0) == 1);
    }
    CHECK(!registration_add(arena, &(Installation){HOST(gemini), .folder = STR("/bin")}, STR("\f"),
                            &added, NULL));
}

TEST(edits_keep_every_token_and_comment_that_is_not_ours)
{
    Str source = STR("{\"a\":[],\"hooks\":{\"Stop\":[{\"hooks\":[{\"command\":\"x\"}]}]},\"b\":1}");
    for (int round = 0; round < 100; round++) {
        Str text = spaced_at_random(arena, source), added, removed;
        check_context(text);
        CHECK(registration_add(
            arena, &(Installation){round % 2 ? HOST(claude) : HOST(codex), .folder = STR("/a b")},
            text, &added, NULL));
        CHECK(registration_remove(arena, added, &removed, NULL));
        Str left = removed;
        for (size_t i = 0; i < text.len; i++) {
            left = str_trim(left);
            if (!is_space(text.ptr[i]) && !CHECK(str_eat(&left, (Str){text.ptr + i, 1})))
                break;
        }
        CHECK_STR(str_trim(left), "");
    }
}

TEST(an_agent_is_sent_back_from_a_stop_in_its_host_s_own_way)
{
    Reply back = {.kind = REPLY_BLOCK, .reason = STR("why"), .context = STR("more")};
    RenderedReply reply = reply_render(arena, &(Event){HOST(claude), .kind = EVENT_STOP}, &back);
    CHECK(reply.status == 2 && str_is(reply.err, "why\nmore\n"));
    reply = reply_render(arena, &(Event){HOST(copilot), .kind = EVENT_STOP}, &back);
    CHECK(reply.status == 0 && str_is(reply.out, "{\"decision\":\"block\",\"reason\":\"why\"}\n"));
    reply = reply_render(arena, &(Event){HOST(cursor), .kind = EVENT_STOP}, &back);
    CHECK(reply.status == 0 && str_is(reply.out, "{\"followup_message\":\"why\"}\n"));
}

TEST(each_step_of_a_multi_edit_is_an_edit)
{
    ToolCall call = call_of(arena, HOST(claude), "MultiEdit",
                            "{\"file_path\":\"a\",\"edits\":[{\"old_string\":\"1\"},"
                            "{\"old_string\":\"2\",\"new_string\":\"3\"}]}");
    ToolCalls parts = tool_parts(arena, &call);
    if (CHECK_INT(parts.count, 2))
        CHECK_STR(json_source(parts.items[1].input),
                  "{\"file_path\":\"a\",\"old_string\":\"2\",\"new_string\":\"3\"}");
}

TEST(an_edit_of_a_fragment_weakens_the_hooks_if_it_drops_a_name)
{
    CHECK(settings_change_weakens(arena, STR("bin/hooktally-pre\","), STR("bin/true\",")));
    CHECK(!settings_change_weakens(arena, STR("a/hooktally-pre\","), STR("b/hooktally-pre\",")));
}
