#include "hosts/registration.h"

#include "base/system/path.h"
#include "base/text/text.h"
#include "hosts/json_edit.h"

/* Well over the gate's own deadline. */
enum { TIMEOUT_S = 30 };

#define PLUGIN_START "/* Written by `hooktally install`. */ const settings = "

static Str executable_for(EventKind kind)
{
    switch (kind) {
    case EVENT_CALL: return STR("hooktally-pre");
    case EVENT_RESULT:
    case EVENT_PERMISSION: return STR("hooktally-post");
    case EVENT_STOP:
    case EVENT_STOP_FAILURE:
    case EVENT_INTERRUPT: return STR("hooktally-stop");
    case EVENT_AGENT_START:
    case EVENT_AGENT_STOP: return STR("hooktally-subagent");
    default: return STR("hooktally-session");
    }
}

WantedHooks registration_wanted(Arena *arena, Host host, Str version)
{
    WantedHooks wanted = {0};
    for (const HostEvent *event = host->events; event->name[0]; event++)
        if (!event->unwanted && event->kind != EVENT_NOISE &&
            !version_is_before(version, event->since))
            *LIST_PUSH(arena, &wanted) =
                (WantedHook){str_from(event->name), executable_for(event->kind), event->kind};
    return wanted;
}

bool registration_is_plugin(Str text)
{
    return str_starts(str_without_bom(text), STR(PLUGIN_START));
}

Str registration_json(Str text)
{
    Str rest = str_without_bom(text);
    if (!str_eat(&rest, STR(PLUGIN_START)))
        return text;
    size_t end = str_find(rest, STR("\n};"));
    return end == STR_NOT_FOUND ? rest : str_take(rest, end + STR("\n}").len);
}

/* Git may have given a project's copy other line endings. */
bool registration_has_code(Str text, Str code)
{
    Str json = registration_json(text), line, wanted;
    Str rest =
        str_trim(str_skip(str_between(json.ptr + json.len, text.ptr + text.len), STR(";").len));
    while (str_next(&code, '\n', &wanted))
        if (!str_next(&rest, '\n', &line) || !str_eq(str_trim(line), str_trim(wanted)))
            return false;
    return !rest.len;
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
    if (str_ends(command, STR(OR_BLOCK)))
        command.len -= STR(OR_BLOCK).len;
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
    bool direct = json_exists(host->settings->takes_args ? arguments : json_get(handler, "exec"));
    if (!direct) {
        str_list_add(arena, &words, STR("/bin/sh"));
        str_list_add(arena, &words, STR("-c"));
    }
    str_list_add(arena, &words, arena_copy(arena, handler_text(arena, handler)));
    for (JsonCursor at = json_each(arguments); direct && json_next(&at);)
        str_list_add(arena, &words, arena_copy(arena, json_string(arena, at.value)));
    return words;
}

static const char *quoted(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    json_quote(&out, text);
    return buf_str(&out).ptr;
}

static Str entry_text(Arena *arena, const Installation *installation, WantedHook hook)
{
    Host host = installation->host;
    Str program = path_join(arena, installation->folder, hook.executable);
    Str word = text_shell_quote(arena, program);
    bool gates = hook.kind == EVENT_CALL;
    bool is_old = version_is_before(installation->version, host->settings->closed_since);
    const char *ending = gates && is_old ? OR_BLOCK : "";
    EntryRequest request = {
        .installation = installation,
        .kind = hook.kind,
        .gates = gates,
        .asks_to_close = gates && !is_old,
        .seconds = TIMEOUT_S,
        .program = quoted(arena, program),
        .word = quoted(arena, arena_format(arena, "%.*s%s", STR_ARG(word), ending)),
        .command = quoted(
            arena, arena_format(arena, "%.*s --host %s%s", STR_ARG(word), host->name, ending))};
    return host->settings->entry(arena, &request);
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
    if (registration_is_plugin(text)) {
        *result = STR("");
        return true;
    }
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

static bool add_entries(JsonDocument *document, const Installation *installation, Error *error)
{
    Arena *arena = document->arena;
    Host host = installation->host;
    remove_all(document);
    if (host->settings->has_version && !json_exists(json_get(document->root, "version")))
        json_document_append(document, document->root, STR("\"version\": 1"));
    WantedHooks wanted = registration_wanted(arena, host, installation->version);
    for (size_t i = 0; i < wanted.count; i++)
        if (!add_entry(document, wanted.items[i].event,
                       entry_text(arena, installation, wanted.items[i]), error))
            return false;
    return true;
}

bool registration_add(Arena *arena, const Installation *installation, Str text, Str *result,
                      Error *error)
{
    const Str *plugin = installation->host->settings->plugin;
    JsonDocument document;
    if (!json_document_open(arena, plugin ? STR("") : text, &document, error) ||
        !add_entries(&document, installation, error))
        return false;
    Str json = str_trim(document.text);
    if (plugin)
        *result =
            arena_format(arena, PLUGIN_START "%.*s;\n\n%.*s", STR_ARG(json), STR_ARG(*plugin));
    else if (settings_change_weakens(arena, text, json) ||
             settings_change_weakens(arena, json, text))
        *result = document.text;
    else
        *result = text;
    return true;
}
