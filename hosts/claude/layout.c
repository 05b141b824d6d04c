/* Where Claude Code keeps a session's transcript, its sub-agents' and their side files. */
#include "base/system/file.h"
#include "base/system/path.h"
#include "hosts/claude/transcript.h"

enum { META_LIMIT = 1 << 20 };

#define SUBAGENTS "/subagents/"

static Str stem_of(Str path)
{
    Str name = path_name(path);
    return str_take(name, str_find_char(name, '.'));
}

static Str without_extension(Str path)
{
    return str_ends(path, STR(".jsonl")) ? str_take(path, path.len - STR(".jsonl").len) : path;
}

/* The folder for a session's side files. */
static Str session_folder(const Transcript *transcript)
{
    size_t below = str_find(transcript->path, STR(SUBAGENTS));
    return below == STR_NOT_FOUND || str_is(transcript->agent, "main")
               ? without_extension(transcript->path)
               : str_take(transcript->path, below);
}

static void describe_path(Arena *arena, Transcript *transcript)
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

/* A fork's copied lines may keep the parent's id; its own agree with the file's name. */
static void describe_tail(Arena *arena, Str tail, Transcript *transcript)
{
    Str named = stem_of(transcript->path);
    Json value;
    while (!str_starts(named, STR("agent-")) &&
           describe_next_member(&tail, STR("\"sessionId\":"), &value))
        if (json_is_str(value, named) && !str_eq(transcript->session, named)) {
            transcript->copied_from = transcript->session;
            transcript->session = arena_copy(arena, named);
        }
}

static Str children(Arena *arena, const Transcript *main, Str session)
{
    (void)session;
    return path_join(arena, session_folder(main), STR("subagents"));
}

static Str of_agent(Arena *arena, const Transcript *any, Str agent)
{
    if (str_has_char(agent, '/') || str_has_char(agent, '\0'))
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

static AgentLink agent_link(Arena *arena, const Transcript *transcript)
{
    Str stem = without_extension(transcript->path), text;
    Json meta;
    if (str_is(transcript->agent, "main") ||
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

static Str spill_path(Arena *arena, const Transcript *transcript, Str name)
{
    Str folder = session_folder(transcript);
    name = path_name(name);
    return arena_format(arena, "%.*s/tool-results/%.*s", STR_ARG(folder), STR_ARG(name));
}

const HostTranscripts claude_transcripts = {
    .history = "projects",
    .forks_copy = true,
    .keeps_input = true,
    .read = claude_read,
    .describe = claude_describe,
    .is_bookkeeping = claude_is_bookkeeping,
    .describe_tail = describe_tail,
    .describe_path = describe_path,
    .children = children,
    .child_prefix = "agent-",
    .of_agent = of_agent,
    .agent_link = agent_link,
    .spill_path = spill_path,
};
