/* Where hosts keep transcripts and their side files, and telling whose a file is. */
#include <errno.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "hosts/registration.h"
#include "hosts/transcript_reader.h"

enum {
    MOST_LINES_TO_DESCRIBE = 400,
    MOST_LINES_ONCE_KNOWN = 40,
    SAMPLE_BYTES = 32 << 10,
    LONGEST_SAMPLED_VALUE = 256,
    META_LIMIT = 1 << 20,
    DEEPEST_AGENT_FOLDER = 3,
    UUID_LENGTH = 36
};

#define SUBAGENTS "/subagents/"

static Str stem_of(Str path)
{
    Str name = path_name(path);
    return str_take(name, str_find_char(name, '.'));
}

static bool is_uuid(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (i == 8 || i == 13 || i == 18 || i == 23 ? text.ptr[i] != '-'
                                                    : hex_value(text.ptr[i]) < 0)
            return false;
    return text.len == UUID_LENGTH;
}

static Str without_extension(Str path)
{
    return str_ends(path, STR(".jsonl")) ? str_take(path, path.len - STR(".jsonl").len) : path;
}

/* Claude Code's folder for a session's side files. */
static Str session_folder(const Transcript *transcript)
{
    size_t below = str_find(transcript->path, STR(SUBAGENTS));
    return below == STR_NOT_FOUND || str_is(transcript->agent, "main")
               ? without_extension(transcript->path)
               : str_take(transcript->path, below);
}

void claude_describe_path(Arena *arena, Transcript *transcript)
{
    Str name = without_extension(path_name(transcript->path));
    if (str_eat(&name, STR("agent-")) && name.len)
        transcript->agent = arena_copy(arena, name);
    /* The name outranks the lines, since those that a session inherited may keep another id. */
    Str folder = session_folder(transcript), named = stem_of(folder);
    if (!is_uuid(named) && folder.len < transcript->path.len)
        named = path_name(folder);
    bool path_tells =
        str_is(transcript->agent, "main") || str_contains(transcript->path, STR(SUBAGENTS));
    if (is_uuid(named) || (!transcript->session.len && path_tells))
        transcript->session = arena_copy(arena, named);
}

static bool describe_as(Host host, Arena *arena, Json object, Transcript *transcript)
{
    if (transcript->host != HOST_UNKNOWN && transcript->host != host)
        return false;
    Transcript tried = *transcript;
    if (!(host == HOST_CODEX     ? codex_describe
          : host == HOST_GEMINI  ? gemini_describe
          : host == HOST_COPILOT ? copilot_describe
                                 : claude_describe)(arena, object, &tried))
        return false;
    *transcript = tried;
    transcript->host = host;
    return true;
}

static bool describe_text(Arena *arena, Str text, Transcript *transcript)
{
    Json object;
    text = str_without_bom(text);
    return json_parse_next(&text, &object, NULL) && json_kind(object) == JSON_OBJECT &&
           (describe_as(HOST_CODEX, arena, object, transcript) ||
            describe_as(HOST_GEMINI, arena, object, transcript) ||
            describe_as(HOST_COPILOT, arena, object, transcript) ||
            describe_as(HOST_CLAUDE, arena, object, transcript));
}

static bool describe_document(Arena *arena, Transcript *transcript)
{
    Arena scratch = {0};
    Str text = {0};
    Json object;
    bool known = file_read(&scratch, transcript->path.ptr, TRANSCRIPT_LINE_LIMIT, &text, NULL) &&
                 json_parse(str_without_bom(text), &object, NULL) &&
                 describe_as(HOST_GEMINI, arena, object, transcript);
    arena_free(&scratch);
    return known;
}

/* Reads until the model is known, which is named last, or until `patience` lines are understood. */
static bool describe_lines(Arena *arena, int fd, int patience, Transcript *transcript, bool *idle)
{
    LineReader lines = lines_open(fd, 0, LINES_TO_END, TRANSCRIPT_LINE_LIMIT);
    int understood = 0;
    bool spread = false;
    Line line;
    for (int left = MOST_LINES_TO_DESCRIBE; left > 0 && lines_next(&lines, &line); left--) {
        Str text = str_trim(str_without_bom(line.text));
        spread = !understood && str_is(text, "{");
        *idle = *idle && (!text.len || claude_is_bookkeeping(text));
        understood += describe_text(arena, line.text, transcript);
        if (spread || understood == patience || transcript->model.len)
            break;
    }
    lines_close(&lines);
    return spread ? describe_document(arena, transcript) : understood > 0;
}

static Str sample(int fd, int64_t size, int64_t offset, char *buffer)
{
    offset = offset < 0 ? 0 : offset;
    size_t count = size - offset < SAMPLE_BYTES ? (size_t)(size - offset) : SAMPLE_BYTES;
    return fd_read_at(fd, buffer, count, offset) ? (Str){buffer, count} : STR("");
}

/* Finds the next short value after `key` in a stretch of a file, which need not be whole JSON. */
static bool member_next(Str *text, Str key, Json *value)
{
    for (size_t at; (at = str_find(*text, key)) != STR_NOT_FOUND;) {
        *text = str_skip(*text, at + key.len);
        Str rest = str_take(*text, LONGEST_SAMPLED_VALUE);
        if (json_parse_next(&rest, value, NULL))
            return true;
    }
    return false;
}

static void describe_tail(Arena *arena, Str tail, Transcript *transcript)
{
    Json value;
    for (Str rest = tail; member_next(&rest, STR("\"timestamp\":"), &value);)
        if (reading_time(value) > transcript->last_ms)
            transcript->last_ms = reading_time(value);
    if (transcript->host != HOST_CLAUDE || str_starts(path_name(transcript->path), STR("agent-")))
        return;
    /* A fork's copied lines may keep the parent's id; its own agree with the file's name. */
    Str named = stem_of(transcript->path);
    for (Str rest = tail; member_next(&rest, STR("\"sessionId\":"), &value);)
        if (json_is_str(value, named) && !str_eq(transcript->session, named)) {
            transcript->copied_from = transcript->session;
            transcript->session = arena_copy(arena, named);
        }
}

static bool describe(Arena *arena, int patience, Transcript *transcript, Error *error)
{
    struct stat status;
    int fd = file_open_regular(transcript->path.ptr, &status, error);
    if (fd < 0)
        return false;
    bool idle = true, known = describe_lines(arena, fd, patience, transcript, &idle);
    char buffer[SAMPLE_BYTES];
    if (known && transcript->host == HOST_GEMINI)
        gemini_find_folder(arena, sample(fd, status.st_size, 0, buffer), transcript);
    if (known && patience > 1)
        describe_tail(arena, sample(fd, status.st_size, status.st_size - SAMPLE_BYTES, buffer),
                      transcript);
    transcript->bytes = status.st_size;
    fd_close(&fd);
    if (known && transcript->host == HOST_CLAUDE)
        claude_describe_path(arena, transcript);
    if (known && transcript->session.len)
        return true;
    error_set(error, "%s is no transcript of Claude Code, Codex CLI, Gemini CLI or Copilot CLI",
              transcript->path.ptr);
    if (error)
        error->code = idle ? ENODATA : EINVAL;
    return false;
}

bool transcript_describe(Arena *arena, Str path, Transcript *transcript, Error *error)
{
    *transcript = (Transcript){.path = arena_copy(arena, path), .agent = STR("main")};
    return describe(arena, MOST_LINES_ONCE_KNOWN, transcript, error);
}

bool transcript_attach(Arena *arena, Host host, Str path, Transcript *transcript, Error *error)
{
    *transcript = (Transcript){.host = host, .path = arena_copy(arena, path), .agent = STR("main")};
    if (host != HOST_CLAUDE)
        return describe(arena, 1, transcript, error);
    claude_describe_path(arena, transcript);
    return true;
}

static void add_agent_files(Arena *arena, Str folder, int depth, StrList *paths)
{
    StrList names = {0};
    if (depth > DEEPEST_AGENT_FOLDER || !folder_list(arena, folder.ptr, &names, NULL))
        return;
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i], path = path_join(arena, folder, name);
        if (!str_has_char(name, '.'))
            add_agent_files(arena, path, depth + 1, paths);
        else if (str_ends(name, STR(".jsonl")) &&
                 (str_starts(name, STR("agent-")) || !str_contains(path, STR(SUBAGENTS))))
            str_list_add(arena, paths, path);
    }
}

StrList transcript_children(Arena *arena, const Transcript *main, Str session)
{
    StrList paths = {0};
    if (main->host == HOST_CLAUDE)
        add_agent_files(arena, path_join(arena, session_folder(main), STR("subagents")), 1, &paths);
    else if (main->host == HOST_GEMINI && is_uuid(session))
        add_agent_files(arena, path_join(arena, path_parent(main->path), session), 1, &paths);
    return paths;
}

Str transcript_of_agent(Arena *arena, const Transcript *any, Str agent)
{
    if (any->host != HOST_CLAUDE || str_has_char(agent, '/') || str_has_char(agent, '\0'))
        return STR("");
    Str folder = session_folder(any);
    Str path =
        arena_format(arena, "%.*s" SUBAGENTS "agent-%.*s.jsonl", STR_ARG(folder), STR_ARG(agent));
    if (file_exists(path.ptr))
        return path;
    folder = path_parent(folder);
    path = arena_format(arena, "%.*s/agent-%.*s.jsonl", STR_ARG(folder), STR_ARG(agent));
    return file_exists(path.ptr) ? path : STR("");
}

AgentLink transcript_agent_link(Arena *arena, const Transcript *transcript)
{
    Str stem = without_extension(transcript->path), text;
    Json meta;
    if (transcript->host != HOST_CLAUDE || str_is(transcript->agent, "main") ||
        !file_read(arena, arena_format(arena, "%.*s.meta.json", STR_ARG(stem)).ptr, META_LIMIT,
                   &text, NULL) ||
        !json_parse(str_without_bom(text), &meta, NULL))
        return (AgentLink){0};
    AgentLink link = {.agent = transcript->agent,
                      .parent = json_get_string(arena, meta, "parentAgentId"),
                      .call = json_get_string(arena, meta, "toolUseId"),
                      .type = json_get_string(arena, meta, "agentType"),
                      .description = json_get_string(arena, meta, "description"),
                      .basis = "meta"};
    if (!link.parent.len && json_int(json_get(meta, "spawnDepth"), 0) == 1)
        link.parent = STR("main");
    return link;
}

Str transcript_spill_path(Arena *arena, const Transcript *transcript, Str name)
{
    Str folder = session_folder(transcript);
    name = path_name(name);
    return arena_format(arena, "%.*s/tool-results/%.*s", STR_ARG(folder), STR_ARG(name));
}

StrList transcript_history_folders(Arena *arena)
{
    static const struct {
        Host host;
        char name[20];
    } places[] = {{HOST_CLAUDE, "projects"},
                  {HOST_CODEX, "sessions"},
                  {HOST_CODEX, "archived_sessions"},
                  {HOST_GEMINI, "tmp"},
                  {HOST_COPILOT, "session-state"}};
    StrList folders = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        str_list_add(arena, &folders,
                     path_join(arena, registration_host_folder(arena, places[i].host),
                               str_from(places[i].name)));
    return folders;
}
