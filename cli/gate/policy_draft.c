#include "cli/gate/policy_draft.h"

#include <stdio.h>

#include "cli/terminal/words.h"
#include "cli/views/view.h"
#include "hosts/tools.h"
#include "observer/provenance/fields.h"
#include "observer/provenance/identifiers.h"
#include "observer/provenance/tags.h"
#include "observer/provenance/vocabulary.h"
#include "policy/claims/claim_effect.h"

enum { LONGEST_NAME = 200, MOST_FIELDS = 24 };

typedef enum { FIELDS_RESOURCE, FIELDS_COUNT, FIELDS_DESTINATION, FIELD_LISTS } FieldList;

typedef struct {
    Arena *arena;
    Str name;
    Operation operation;
    StrList fields[FIELD_LISTS];
    Json annotations;
    int64_t calls, over_budget;
} DraftTool;

typedef struct {
    Map tools;     /* by name, to a DraftTool */
    bool left_out; /* some tool, for its name */
} PolicyDraft;

/* A server chose the name, and it goes into a terminal, a pattern and YAML. */
static bool is_plain(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!is_alnum(name.ptr[i]) && !str_has_char(STR("_-./"), name.ptr[i]))
            return false;
    return name.len > 0 && name.len <= LONGEST_NAME;
}

static DraftTool *tool_named(PolicyDraft *draft, Str name)
{
    draft->left_out |= !is_plain(name);
    if (!is_plain(name))
        return NULL;
    Arena *arena = draft->tools.arena;
    MapEntry *entry = map_put(&draft->tools, name);
    if (!entry->value) {
        DraftTool *tool = entry->value = ARENA_NEW(arena, DraftTool);
        *tool = (DraftTool){arena, arena_copy(arena, name), .operation = tool_operation(name)};
    }
    return entry->value;
}

static FieldList list_for(const DraftTool *tool, Str field)
{
    if (name_ends_in(field, "limit count max result top"))
        return FIELDS_COUNT;
    if (!field_is_identifier(tool->name, field, STR("")))
        return FIELD_LISTS;
    bool receives = name_is_url(field) || name_ends_in(field, "destination dest") ||
                    (tool->operation == OPERATION_EXPORT && name_is_recipient(field));
    return receives ? FIELDS_DESTINATION : FIELDS_RESOURCE;
}

static void add_field(DraftTool *tool, Str field)
{
    FieldList list = is_plain(field) ? list_for(tool, field) : FIELD_LISTS;
    if (list < FIELD_LISTS && tool->fields[list].count < MOST_FIELDS &&
        !str_list_has(&tool->fields[list], field))
        str_list_add(tool->arena, &tool->fields[list], arena_copy(tool->arena, field));
}

static bool only_reads(const DraftTool *tool)
{
    return tool->operation <= OPERATION_SUMMARIZE;
}

/* A pattern for the tools that may change something. */
static Str changing_tools(Arena *arena, const StrList *names, const PolicyDraft *draft)
{
    Buf pattern = buf_new(arena);
    for (const Str *name = names->items; name < LIST_END(*names); name++) {
        if (only_reads(map_find(&draft->tools, *name)->value))
            continue;
        buf_add(&pattern, pattern.len ? STR("|") : STR(""));
        for (size_t i = 0; i < name->len; i++)
            buf_add(&pattern, name->ptr[i] == '.' ? STR("\\.") : (Str){name->ptr + i, 1});
    }
    return buf_str(&pattern);
}

static void print_remarks(const DraftTool *tool)
{
    if (tool->calls)
        printf("    # Called %s.", words_count(tool->arena, tool->calls, "time").ptr);
    if (tool->over_budget)
        printf(" An identifier had no source in %lld of those calls.",
               (long long)tool->over_budget);
    if (tool->calls)
        putchar('\n');
    if (tool->operation == OPERATION_UNKNOWN)
        puts("    # Its name does not say what it does: choose its operation.");
    Json reads = json_get(tool->annotations, "readOnlyHint");
    if (json_is_true(reads) && !only_reads(tool))
        puts("    # The server says that it only reads (readOnlyHint). Check before you agree.");
    else if (json_is_true(json_get(tool->annotations, "destructiveHint")) && !json_is_true(reads))
        puts("    # The server says that it may destroy data (destructiveHint).");
    else if (json_kind(reads) == JSON_BOOL && !json_is_true(reads) && only_reads(tool))
        puts("    # The server says that it changes something (readOnlyHint).");
}

static void print_tool(const DraftTool *tool)
{
    static const char *const keys[] = {"resource_fields", "count_fields", "destination_fields"};
    print_remarks(tool);
    printf("    %s: {operation: %.*s", tool->name.ptr, STR_ARG(operation_name(tool->operation)));
    for (FieldList list = 0; list < FIELD_LISTS; list++) {
        const StrList *fields = &tool->fields[list];
        if (fields->count)
            printf(", %s: [", keys[list]);
        for (size_t i = 0; i < fields->count; i++)
            printf("'%s'%s", fields->items[i].ptr, i + 1 < fields->count ? ", " : "]");
    }
    puts("}");
}

static void print_draft(Arena *arena, const PolicyDraft *draft, Str origin)
{
    StrList names = {0};
    for (size_t i = 0; i < draft->tools.entries.count; i++)
        str_list_add(arena, &names, draft->tools.entries.items[i].key);
    str_list_sort(&names);
    Str changing = changing_tools(arena, &names, draft);
    printf("# A draft from %s. It goes by the names of tools and fields, so\n"
           "# read and correct it before you put it in your policy file.\n",
           origin.ptr);
    if (draft->left_out)
        puts("# Tools with unusual characters in their names are left out.");
    puts("version: 1\n\nprovenance:");
    if (changing.len)
        printf("  # The tools that may change something must not guess what they act on.\n"
               "  # A guess is denied and a new file's name is held. Add `action: flag` to only "
               "flag them.\n"
               "  enforce: '%s'\n",
               changing.ptr);
    else
        puts("  # No tool seems to change anything, so none is enforced.");
    puts("  arguments: identifiers\n\nclaims:");
    if (changing.len)
        printf("  # To make those tools say what each call does, remove the next line's #.\n"
               "  # require: '%s'\n",
               changing.ptr);
    puts("  profile: payload\n  tools:");
    for (size_t i = 0; i < names.count; i++)
        print_tool(map_find(&draft->tools, names.items[i])->value);
}

static bool add_given_field(void *tool, const ToolField *field)
{
    if (!str_starts(field->path, STR("_claim")))
        add_field(tool, field->name);
    return true;
}

static void add_call(void *draft, const Record *record, Arena *scratch)
{
    bool is_mcp = record_is(record, KIND_CALL) && str_starts(record->tool, STR("mcp__"));
    DraftTool *tool = is_mcp ? tool_named(draft, record->tool) : NULL;
    if (!tool)
        return;
    fields_of_input(scratch, json_get(record_body(record), "input"), add_given_field, tool);
    ArgumentTags tags = tags_stored(scratch, record);
    bool guessed = false;
    for (size_t i = 0; i < tags.list.count; i++)
        guessed |= tags.list.items[i].kind == ARGUMENT_ASSUMED && !tags.list.items[i].descriptive;
    tool->calls++;
    tool->over_budget += guessed;
}

int policy_draft_from_sessions(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    StrList names = option_values(invocation, "session");
    PolicyDraft draft = {.tools = map_new(arena)};
    Selection selection;
    Error error;
    if (!select_sessions(invocation, &names, UNNAMED_IS_ALL, &selection, &error))
        return trouble(&error);
    for (size_t i = 0; i < selection.sessions.count; i++)
        if (!view_records_warning(&selection.sessions.items[i].stored, add_call, &draft, &error))
            return trouble(&error);
    Str origin = words_count(arena, (int64_t)selection.sessions.count, "recorded session");
    if (draft.tools.entries.count == 0)
        return trouble_saying("no MCP tool was called in %s; `hooktally mcp --draft` asks a server "
                              "for its tools",
                              origin.ptr);
    print_draft(arena, &draft, origin);
    return view_status(&selection, EXIT_FINE);
}

/* Wherever a schema has `properties`, so that nested objects, lists and definitions count too. */
static void add_schema_fields(DraftTool *tool, Json schema, int depth)
{
    for (JsonCursor at = json_each(json_get(schema, "properties")); json_next(&at);)
        if (!json_exists(json_get(at.value, "enum")) &&
            !json_is(json_get(at.value, "type"), "boolean"))
            add_field(tool, json_string(tool->arena, at.key));
    for (JsonCursor at = json_each(schema); depth < FIELDS_MAX_DEPTH && json_next(&at);)
        add_schema_fields(tool, at.value, depth + 1);
}

int policy_draft_from_tools(Arena *arena, Str server, Json tools)
{
    PolicyDraft draft = {.tools = map_new(arena)};
    for (JsonCursor at = json_each(tools); json_next(&at);) {
        Str name = tool_mcp_name(arena, server, json_get_string(arena, at.value, "name"));
        DraftTool *tool = tool_named(&draft, name);
        if (!tool)
            continue;
        tool->annotations = json_get(at.value, "annotations");
        add_schema_fields(tool, json_get(at.value, "inputSchema"), 0);
    }
    if (draft.tools.entries.count == 0)
        return trouble_saying("the server lists no tools with plain names");
    print_draft(arena, &draft, STR("the server's list of tools"));
    return EXIT_FINE;
}
