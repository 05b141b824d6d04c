#include "policy/mcp.h"

#include "base/system/path.h"
#include "base/text/text.h"
#include "hosts/tool_verbs.h"

/* Words in the name of a tool or its server. */
#define RUNS "run exec execute start spawn launch call eval send interact apply"
#define ONLY_TALKS "explain validate analyze analyse lint format preview suggest generate docs"
#define TERMINALS "shell bash sh zsh terminal process tmux ssh repl"
#define DATABASES                                                                                  \
    "sql db database postgres postgresql pg mysql mariadb sqlite mssql oracle supabase neon d1 "   \
    "turso planetscale bigquery snowflake redshift clickhouse duckdb motherduck dbhub migration "  \
    "cypher neo4j"
#define COMMAND_LINES "git gh kubectl helm docker terraform aws gcloud az"
#define OTHER_DISKS "github gitlab gitea bitbucket s3 drive gdrive dropbox notion confluence"
#define FOLDERS "directory directories dir folder folders tree recursive"
#define FILES "file files path paths filepath filename item"

/* The last word in the name of a field. */
#define SHELL_FIELDS "command commands cmd cmdline commandline script"
#define SOURCE_FIELDS "source sources src from old"
#define DESTINATION_FIELDS "destination dest dst target to new output"

enum { MOST_DEPTH = 4 };

/* The fields that say more about another one beside them. */
#define BESIDE "args arguments command content database language lang runtime mode recursive"
enum {
    ARGS,
    ARGUMENTS,
    COMMAND,
    CONTENT,
    DATABASE,
    LANGUAGE,
    LANG,
    RUNTIME,
    MODE,
    RECURSIVE,
    BESIDE_COUNT
};

typedef struct {
    Arena *arena;
    Str name, server, tool;
    ToolVerb verb;
    Operation operation;
    Buf shell;
    McpArguments found;
} Reading;

/* The first word of `name` that is one of `words`; empty if none is. */
static Str word_among(Str name, const char *words)
{
    for (Str word; name_next_word(&name, &word);)
        if (str_in_nocase(word, words))
            return word;
    return STR("");
}

static bool says(Str name, const char *words)
{
    return word_among(name, words).len > 0;
}

static Str last_word(Str name)
{
    Str last = STR("");
    for (Str word; name_next_word(&name, &word);)
        last = word;
    return last;
}

static void add_word(Reading *reading, Str word)
{
    buf_add_char(&reading->shell, ' ');
    buf_add(&reading->shell, text_shell_quote(reading->arena, word));
}

static void add_words(Reading *reading, Json words)
{
    for (JsonCursor at = json_each(words); json_next(&at);)
        add_word(reading, json_string(reading->arena, at.value));
}

static void add_run(Reading *reading, const char *program, Str argument)
{
    buf_format(&reading->shell, "\n%s", program);
    add_word(reading, argument);
}

static bool runs_commands(const Reading *reading)
{
    if (says(reading->tool, RUNS))
        return reading->verb != TOOL_LISTS && reading->verb != TOOL_SEARCHES;
    return !says(reading->tool, ONLY_TALKS) &&
           (reading->verb == TOOL_CHANGES ||
            (reading->verb == TOOL_CREATES && says(reading->tool, TERMINALS)));
}

/* A server for one program is often given the command without that program's name. */
static void begin_command(Reading *reading, Str text)
{
    Str program = says(reading->name, "redis valkey") ? STR("redis-cli")
                                                      : word_among(reading->name, COMMAND_LINES);
    Str first = str_take(str_trim(text), str_find_char(str_trim(text), ' '));
    buf_add_char(&reading->shell, '\n');
    if (program.len && !str_eq(first, program) && !says(reading->tool, "exec shell bash"))
        buf_format(&reading->shell, "%.*s ", STR_ARG(program));
}

static void read_command(Reading *reading, Str text, const Json *beside)
{
    begin_command(reading, text);
    buf_add(&reading->shell, text);
    Json more = json_exists(beside[ARGS]) ? beside[ARGS] : beside[ARGUMENTS];
    if (json_kind(more) == JSON_ARRAY && json_is_str(beside[COMMAND], text))
        add_words(reading, more);
}

static Str stated_language(const Reading *reading, const Json *beside)
{
    Str language = STR("");
    for (int field = LANGUAGE; field <= RUNTIME && !language.len; field++)
        language = json_string(reading->arena, beside[field]);
    return language;
}

/* Where nothing names the language, it is most often a notebook's Python, in which a line that
 * starts with "!" goes to the shell. */
static void read_code(Reading *reading, Str text, const Json *beside)
{
    Str stated = stated_language(reading, beside), language = stated.len ? stated : reading->name;
    bool is_python = says(language, "python python3 py ipython jupyter");
    if (!is_python && says(language, "javascript js node nodejs typescript ts")) {
        add_run(reading, "node -e", text);
    } else if (!is_python && says(language, TERMINALS)) {
        add_run(reading, "bash -c", text);
    } else if (is_python || (!stated.len && !says(language, "browser playwright puppeteer"))) {
        add_run(reading, "python3 -c", text);
        for (Str line; str_next(&text, '\n', &line);)
            if (str_eat(&line, STR("!")))
                add_run(reading, "bash -c", line);
    }
}

/* A `query` is as often a question in words, so one for a server that is not named as a database
 * must be written as people write SQL. */
static bool is_sql(const Reading *reading, Str field, Str text)
{
    if (says(reading->tool, ONLY_TALKS) || says(reading->tool, "search find lookup save log logs"))
        return false;
    if (str_in_nocase(field, "sql ddl"))
        return true;
    if (!str_in_nocase(field, "query queries statement statements command"))
        return false;
    text = str_trim(text);
    return says(reading->name, DATABASES) ||
           (says(reading->tool, "query " RUNS) && !str_in_nocase(field, "command") &&
            text.len > 1 && (is_upper(text.ptr[1]) || str_ends(text, STR(";"))));
}

static void read_sql(Reading *reading, Str text, const Json *beside)
{
    add_run(reading, says(reading->name, "mysql mariadb planetscale") ? "mysql -e" : "psql -c",
            text);
    Str database = json_string(reading->arena, beside[DATABASE]);
    if (database.len && is_alnum(database.ptr[0]))
        add_word(reading, database);
}

/* In `delete_lines` and `remove_import`, the file stays. */
static bool deletes_files(const Reading *reading)
{
    Str last = last_word(reading->tool);
    return says(reading->tool, "rm rmdir unlink") ||
           (reading->operation == OPERATION_DELETE && !says(reading->tool, "from in") &&
            (str_in_nocase(last, FILES " " FOLDERS) || tool_verb(last) == TOOL_DELETES));
}

static McpPath use_of_path(const Reading *reading, Str key)
{
    Str tool = reading->tool;
    bool is_destination = says(key, DESTINATION_FIELDS);
    if (says(tool, "move mv rename") && says(key, SOURCE_FIELDS))
        return (McpPath){.access = ACCESS_DELETE, .traits = TRAIT_MOVED | TRAIT_RECURSIVE};
    if (says(key, "output out save"))
        return (McpPath){.access = reading->verb == TOOL_LISTS ? ACCESS_READ : ACCESS_WRITE};
    if (says(tool, "copy cp move mv rename download"))
        return (McpPath){.access = is_destination ? ACCESS_WRITE : ACCESS_READ};
    if (deletes_files(reading))
        return (McpPath){.access = ACCESS_DELETE,
                         .traits = says(tool, FOLDERS) ? TRAIT_RECURSIVE : 0};
    if (reading->operation == OPERATION_EXPORT || says(key, "attachment attachments"))
        return is_destination ? (McpPath){.access = ACCESS_WRITE}
                              : (McpPath){.access = ACCESS_READ, .traits = TRAIT_SENT};
    /* A cookie, a route and a page have a `path` too. */
    bool on_files = !str_is(key, "path") || says(tool, "write edit append patch replace") ||
                    says(reading->name, FILES " " FOLDERS " fs filesystem editor");
    if (on_files && !says(reading->name, COMMAND_LINES) && reading->operation >= OPERATION_CREATE &&
        reading->operation <= OPERATION_DELETE)
        return (McpPath){.access = ACCESS_WRITE, .traits = says(tool, "append") ? TRAIT_APPEND : 0};
    bool names_only = reading->verb == TOOL_LISTS || says(tool, "info stat exists metadata") ||
                      (reading->verb == TOOL_SEARCHES && str_is(last_word(tool), "files"));
    return (McpPath){.access = ACCESS_READ, .traits = names_only ? TRAIT_LISTED : 0};
}

/* A `source` or a `target` is as often a branch, a language or an address. */
static bool is_path(const Reading *reading, Str field, Str text)
{
    if (str_has_char(text, '\n') || str_contains(text, STR("://")) ||
        says(reading->server, OTHER_DISKS))
        return false;
    if (str_in_nocase(field, FILES " " FOLDERS " attachment attachments"))
        return true;
    return str_in_nocase(field, SOURCE_FIELDS " " DESTINATION_FIELDS) &&
           (STR_STARTS_ANY(text, "/", "~/", ".") || says(reading->tool, FILES " " FOLDERS));
}

static void read_path(Reading *reading, Str key, Str text, const Json *beside)
{
    McpPath path = use_of_path(reading, key);
    path.path = str_take(text, str_find_char(text, '\0'));
    if (path.access == ACCESS_DELETE && json_is_true(beside[RECURSIVE]))
        path.traits |= TRAIT_RECURSIVE;
    if (path.access == ACCESS_WRITE && json_is(beside[MODE], "append"))
        path.traits |= TRAIT_APPEND;
    if (path.access == ACCESS_WRITE && !path.traits && says(reading->tool, "write save create"))
        path.content = beside[CONTENT];
    *LIST_PUSH(reading->arena, &reading->found.paths) = path;
}

static void read_text(Reading *reading, Str key, Str text, const Json *beside)
{
    Str field = last_word(key);
    bool runs = runs_commands(reading);
    bool is_typed = str_in_nocase(key, "input text keys") && says(reading->name, TERMINALS) &&
                    says(reading->tool, RUNS " write type");
    if (is_sql(reading, field, text))
        read_sql(reading, text, beside);
    else if (runs && (str_in_nocase(field, "code") || (str_in_nocase(field, "script source") &&
                                                       stated_language(reading, beside).len)))
        read_code(reading, text, beside);
    else if (is_typed || (runs && str_in_nocase(field, SHELL_FIELDS)))
        read_command(reading, text, beside);
    else if (str_in_nocase(key, "cwd workdir working_directory workingdirectory working_dir") ||
             (str_in_nocase(key, "directory dir") && says(reading->tool, RUNS)))
        reading->found.cwd = text;
    else if ((str_in_nocase(field, "uri url") && str_eat(&text, STR("file://"))) ||
             is_path(reading, field, text))
        read_path(reading, key, text, beside);
}

static bool is_one_command(const Reading *reading, Str key, const Json *beside)
{
    bool lone_words = str_in(key, "args argv") &&
                      says(reading->name, COMMAND_LINES " " TERMINALS) &&
                      !json_exists(beside[COMMAND]);
    return (lone_words || str_in(key, "command cmd")) && runs_commands(reading);
}

/* `key` names the field that is `value`, or that holds it in a list. */
static void read_value(Reading *reading, Str key, Json value, const Json *beside, int depth)
{
    JsonKind kind = json_kind(value);
    if (kind == JSON_STRING) {
        read_text(reading, key, json_string(reading->arena, value), beside);
    } else if (kind == JSON_ARRAY && is_one_command(reading, key, beside)) {
        begin_command(reading, json_string(reading->arena, json_at(value, "0")));
        add_words(reading, value);
    } else if (depth < MOST_DEPTH) {
        Json inside[BESIDE_COUNT];
        if (kind == JSON_OBJECT)
            json_pick(value, BESIDE, inside);
        for (JsonCursor at = json_each(value); json_next(&at);)
            read_value(reading, at.in_object ? json_string(reading->arena, at.key) : key, at.value,
                       kind == JSON_OBJECT ? inside : beside, depth + 1);
    }
}

McpArguments mcp_arguments(Arena *arena, const ToolCall *call)
{
    Reading reading = {.arena = arena, .name = call->tool};
    if (!str_eat(&reading.name, STR("mcp__")) && !str_is(call->tool, "ReadMcpResourceTool"))
        return reading.found;
    size_t divider = str_find(reading.name, STR("__"));
    reading.server = str_take(reading.name, divider);
    reading.tool = divider == STR_NOT_FOUND ? reading.name : str_skip(reading.name, divider);
    reading.verb = tool_verb(call->tool);
    reading.operation = tool_operation(call->tool);
    reading.shell = buf_new(arena);
    read_value(&reading, STR(""), call->input, (Json[BESIDE_COUNT]){0}, 0);
    reading.found.shell_text = str_trim(buf_str(&reading.shell));
    return reading.found;
}
