#include "hosts/registration.h"

#include "base/json/json_write.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "hosts/json_edit.h"
#include "hosts/settings.h"

/* Well over the gate's own deadline. Codex allows no more than 3 s at the end of a turn or run. */
enum { TIMEOUT_S = 30, CODEX_EXIT_TIMEOUT_S = 3 };

/* An administrator's folder that is not absolute lies beside hooktally's own, in /etc. */
#ifdef __APPLE__
#define SYSTEM_FOLDER(elsewhere, apple) "/Library/Application Support/" apple
#else
#define SYSTEM_FOLDER(elsewhere, apple) elsewhere
#endif

static const struct {
    char variable[18], file[24], project_file[32], managed_file[64];
    char events[272]; /* each executable's name, then its events */
} hosts[] = {
    [HOST_CLAUDE] = {"CLAUDE_CONFIG_DIR", "settings.json", ".claude/settings.json",
                     SYSTEM_FOLDER("claude-code", "ClaudeCode") "/managed-settings.json",
                     "pre: PreToolUse PreSkillShellCommand post: PostToolUse PostToolUseFailure "
                     "PermissionRequest PermissionDenied stop: Stop StopFailure Interrupt "
                     "subagent: SubagentStart SubagentStop "
                     "session: SessionStart SessionEnd UserPromptSubmit PreCompact ConfigChange"},
    [HOST_CODEX] = {"CODEX_HOME", "hooks.json", ".codex/hooks.json", "codex/hooks.json",
                    "pre: PreToolUse post: PostToolUse PermissionRequest stop: Stop Interrupt "
                    "subagent: SubagentStart SubagentStop "
                    "session: SessionStart SessionEnd UserPromptSubmit PreCompact"},
    [HOST_GEMINI] = {"", "settings.json", ".gemini/settings.json",
                     SYSTEM_FOLDER("gemini-cli", "GeminiCli") "/settings.json",
                     "pre: BeforeTool post: AfterTool stop: AfterAgent "
                     "session: SessionStart SessionEnd BeforeAgent"},
    [HOST_COPILOT] = {"COPILOT_HOME", "hooks/hooktally.json", ".github/hooks/hooktally.json",
                      "github-copilot/policy.d/hooktally.json",
                      "pre: preToolUse post: postToolUse postToolUseFailure stop: agentStop "
                      "subagent: subagentStart subagentStop "
                      "session: sessionStart sessionEnd userPromptSubmitted preCompact"},
    [HOST_CURSOR] = {"", "hooks.json", ".cursor/hooks.json",
                     SYSTEM_FOLDER("cursor", "Cursor") "/hooks.json",
                     "pre: preToolUse post: postToolUse postToolUseFailure stop: stop "
                     "subagent: subagentStart subagentStop "
                     "session: sessionStart sessionEnd beforeSubmitPrompt preCompact"},
};

Str registration_moved_folder(Host host)
{
    return hosts[host].variable[0] ? environment(hosts[host].variable) : STR("");
}

Str registration_host_folder(Arena *arena, Host host)
{
    Str moved = registration_moved_folder(host);
    if (moved.len)
        return path_resolve(arena, path_current(arena), moved);
    Str home = host == HOST_GEMINI ? environment("GEMINI_CLI_HOME") : STR("");
    return path_join(arena, home.len ? home : place_user_home(arena),
                     arena_format(arena, ".%s", host_name(host).ptr));
}

Str registration_file(Arena *arena, Host host, Scope scope, Str project)
{
    switch (scope) {
    case SCOPE_USER:
        return path_join(arena, registration_host_folder(arena, host), str_from(hosts[host].file));
    case SCOPE_PROJECT: return path_join(arena, project, str_from(hosts[host].project_file));
    case SCOPE_MANAGED:
        return path_resolve(arena, path_parent(place_managed()),
                            str_from(hosts[host].managed_file));
    default:
        return host == HOST_CLAUDE ? path_join(arena, project, STR(".claude/settings.local.json"))
                                   : STR("");
    }
}

WantedHooks registration_wanted(Arena *arena, Host host)
{
    WantedHooks wanted = {0};
    Str executable = {0};
    for (Str rest = str_from(hosts[host].events), word; str_next(&rest, ' ', &word);)
        if (str_ends(word, STR(":")))
            executable = arena_format(arena, "hooktally-%.*s", (int)word.len - 1, word.ptr);
        else
            *LIST_PUSH(arena, &wanted) = (WantedHook){arena_copy(arena, word), executable};
    return wanted;
}

static Str handler_text(Arena *arena, Json handler)
{
    Json text[3];
    json_pick(handler, "exec command bash", text);
    return json_string(arena, text[json_exists(text[0]) ? 0 : json_exists(text[1]) ? 1 : 2]);
}

static bool joins_commands(Str text)
{
    return str_has_char(text, ';') || str_has_char(text, '&') || str_has_char(text, '|') ||
           str_has_char(text, '\n');
}

/* Whether the shell command does more than run `name`, which lies inside it. */
static bool does_more(Str command, Str name)
{
    Str before = str_between(command.ptr, name.ptr);
    bool is_argument = str_ends(before, STR(" ")) && !str_has_char(before, '=');
    bool quoted_folder = str_starts(before, STR("'/")) && str_ends(before, STR("/"));
    return is_argument || (!quoted_folder && joins_commands(before)) ||
           joins_commands(str_skip(command, before.len));
}

static void note_handler(Arena *arena, HookEntries *entries, HookEntry entry)
{
    Str text = handler_text(arena, entry.handler);
    entry.executable = settings_hook_name(text);
    if (!entry.executable.len)
        return;
    entry.mixed =
        !json_exists(json_get(entry.handler, "args")) && does_more(text, entry.executable);
    *LIST_PUSH(arena, entries) = entry;
}

HookEntries registration_find(Arena *arena, Json root)
{
    HookEntries entries = {0};
    for (JsonCursor event = json_each(json_get(root, "hooks")); json_next(&event);) {
        HookEntry entry = {.event = json_string(arena, event.key), .list = event.value};
        for (JsonCursor group = json_each(event.value); json_next(&group); entry.group_index++) {
            Json handlers = json_get(group.value, "hooks");
            entry.group = json_exists(handlers) ? group.value : (Json){0};
            entry.handler = group.value;
            entry.handler_index = 0;
            if (!json_exists(handlers))
                note_handler(arena, &entries, entry);
            for (JsonCursor at = json_each(handlers); json_next(&at); entry.handler_index++) {
                entry.handler = at.value;
                note_handler(arena, &entries, entry);
            }
        }
    }
    return entries;
}

StrList registration_command(Arena *arena, Host host, Json handler)
{
    StrList words = {0};
    Json arguments = json_get(handler, "args");
    bool direct = json_exists(host == HOST_CLAUDE ? arguments : json_get(handler, "exec"));
    if (!direct) {
        str_list_add(arena, &words, STR("/bin/sh"));
        str_list_add(arena, &words, STR("-c"));
    }
    str_list_add(arena, &words, arena_copy(arena, handler_text(arena, handler)));
    for (JsonCursor at = json_each(arguments); direct && json_next(&at);)
        str_list_add(arena, &words, arena_copy(arena, json_string(arena, at.value)));
    return words;
}

static void add_member(Buf *out, const char *key, Str text)
{
    buf_format(out, ", \"%s\": ", key);
    json_quote(out, text);
}

static void add_command(Buf *out, Host host, Str program)
{
    Str quoted = text_shell_quote(out->arena, program);
    if (host == HOST_COPILOT) {
        add_member(out, "exec", program);
        buf_add(out, STR(", \"args\": [\"--host\", \"copilot\"]"));
    } else if (host != HOST_CLAUDE) {
        add_member(
            out, "command",
            arena_format(out->arena, "%.*s --host %s", STR_ARG(quoted), host_name(host).ptr));
    } else {
        add_member(out, "command", program);
        buf_add(out, STR(", \"args\": []"));
        /* Copilot runs these entries too, but through a shell, and takes `bash` first. */
        if (!str_eq(quoted, program))
            add_member(out, "bash", quoted);
    }
}

static int timeout_for(Host host, Str event)
{
    if (host == HOST_CODEX && str_in(event, "SessionEnd Interrupt"))
        return CODEX_EXIT_TIMEOUT_S;
    return host == HOST_GEMINI ? TIMEOUT_S * 1000 : TIMEOUT_S;
}

static Str entry_text(Arena *arena, Host host, Str folder, WantedHook hook)
{
    bool gates = str_is(hook.executable, "hooktally-pre");
    bool grouped = host != HOST_COPILOT && host != HOST_CURSOR;
    Buf out = buf_new(arena);
    buf_format(&out, "%s{\"type\": \"command\"", grouped ? "{\"hooks\": [" : "");
    add_command(&out, host, path_join(arena, folder, hook.executable));
    buf_format(&out, ", \"%s\": %d", host == HOST_COPILOT ? "timeoutSec" : "timeout",
               timeout_for(host, hook.event));
    if (gates && (host == HOST_CLAUDE || host == HOST_CODEX))
        buf_add(&out, STR(", \"onFailure\": \"block\""));
    if (gates && host == HOST_CURSOR)
        buf_add(&out, STR(", \"failClosed\": true"));
    buf_add(&out, grouped ? STR("}]}") : STR("}"));
    return buf_str(&out);
}

/* Takes out the largest container that holds nothing else. */
static void remove_entry(JsonDocument *document, const HookEntry *entry)
{
    Json hooks = json_get(document->root, "hooks"), handlers = json_get(entry->group, "hooks");
    if (json_count(handlers) > 1)
        json_document_remove(document, handlers, entry->handler);
    else if (json_count(entry->list) > 1)
        json_document_remove(document, entry->list,
                             json_exists(entry->group) ? entry->group : entry->handler);
    else if (json_count(hooks) > 1)
        json_document_remove(document, hooks, entry->list);
    else
        json_document_remove(document, document->root, hooks);
}

/* Each removal moves the text, so the entries are found afresh. False if there is none. */
static bool remove_last(JsonDocument *document)
{
    HookEntries found = registration_find(document->arena, document->root);
    while (found.count && found.items[found.count - 1].mixed)
        found.count--;
    if (found.count)
        remove_entry(document, &found.items[found.count - 1]);
    return found.count > 0;
}

static bool remove_all(JsonDocument *document)
{
    bool any = false;
    while (remove_last(document))
        any = true;
    return any;
}

bool registration_remove(Arena *arena, Str text, Str *result, Error *error)
{
    JsonDocument document;
    if (!json_document_open(arena, text, &document, error))
        return false;
    *result = remove_all(&document) ? document.text : text;
    return true;
}

static bool add_entry(JsonDocument *document, Str event, Str entry, Error *error)
{
    if (!json_exists(json_get(document->root, "hooks")))
        json_document_append(document, document->root, STR("\"hooks\": {}"));
    Json hooks = json_get(document->root, "hooks");
    if (json_kind(hooks) != JSON_OBJECT)
        return fail(error, "\"hooks\" is not an object");
    if (!json_exists(json_get_str(hooks, event)))
        json_document_append(document, hooks,
                             arena_format(document->arena, "\"%s\": []", event.ptr));
    Json list = json_get_str(json_get(document->root, "hooks"), event);
    if (json_kind(list) != JSON_ARRAY)
        return fail(error, "\"%s\" in \"hooks\" is not a list", event.ptr);
    json_document_append(document, list, entry);
    return true;
}

bool registration_add(Arena *arena, Host host, Str folder, Str text, Str *result, Error *error)
{
    JsonDocument document;
    if (!json_document_open(arena, text, &document, error))
        return false;
    remove_all(&document);
    if ((host == HOST_COPILOT || host == HOST_CURSOR) &&
        !json_exists(json_get(document.root, "version")))
        json_document_append(&document, document.root, STR("\"version\": 1"));
    WantedHooks wanted = registration_wanted(arena, host);
    for (size_t i = 0; i < wanted.count; i++)
        if (!add_entry(&document, wanted.items[i].event,
                       entry_text(arena, host, folder, wanted.items[i]), error))
            return false;
    bool same = !settings_change_weakens(arena, text, document.text) &&
                !settings_change_weakens(arena, document.text, text);
    *result = same ? text : document.text;
    return true;
}
