/* Where hosts keep transcripts and their side files, and telling whose a file is. */
#include <errno.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "hosts/settings.h"
#include "hosts/transcript_reader.h"

enum {
    MOST_LINES_TO_DESCRIBE = 400,
    MOST_LINES_ONCE_KNOWN = 40,
    SAMPLE_BYTES = 32 << 10,
    LONGEST_SAMPLED_VALUE = 256,
    DEEPEST_AGENT_FOLDER = 3,
    UUID_LENGTH = 36
};

bool is_uuid(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (i == 8 || i == 13 || i == 18 || i == 23 ? text.ptr[i] != '-'
                                                    : hex_value(text.ptr[i]) < 0)
            return false;
    return text.len == UUID_LENGTH;
}

static bool describe_as(Host host, Arena *arena, Json object, Transcript *transcript)
{
    Transcript tried = *transcript;
    if (!host->transcripts || (transcript->host && transcript->host != host) ||
        !host->transcripts->describe(arena, object, &tried))
        return false;
    *transcript = tried;
    transcript->host = host;
    return true;
}

/* The neutral host's lines have the fewest marks of their own, so it is asked last. */
static bool describe_text(Arena *arena, Str text, Transcript *transcript)
{
    Json object;
    text = str_without_bom(text);
    if (!json_parse_next(&text, &object, NULL) || json_kind(object) != JSON_OBJECT)
        return false;
    for (const Host *host = all_hosts; *host; host++)
        if (!host_can(*host, HOST_IS_NEUTRAL) && describe_as(*host, arena, object, transcript))
            return true;
    return describe_as(host_neutral(), arena, object, transcript);
}

static bool is_bookkeeping(Str line)
{
    for (const Host *host = all_hosts; *host; host++)
        if ((*host)->transcripts && (*host)->transcripts->is_bookkeeping &&
            (*host)->transcripts->is_bookkeeping(line))
            return true;
    return false;
}

static bool describe_document(Arena *arena, Transcript *transcript)
{
    Arena scratch = {0};
    Str text = {0};
    Json object;
    bool known = false;
    if (file_read(&scratch, transcript->path.ptr, TRANSCRIPT_LINE_LIMIT, &text, NULL) &&
        json_parse(str_without_bom(text), &object, NULL))
        for (const Host *host = all_hosts; *host && !known; host++)
            known = (*host)->transcripts && (*host)->transcripts->has_documents &&
                    describe_as(*host, arena, object, transcript);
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
        *idle = *idle && (!text.len || is_bookkeeping(text));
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

bool describe_next_member(Str *text, Str key, Json *value)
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
    for (Str rest = tail; describe_next_member(&rest, STR("\"timestamp\":"), &value);)
        if (reading_time(value) > transcript->last_ms)
            transcript->last_ms = reading_time(value);
    if (transcript->host->transcripts->describe_tail)
        transcript->host->transcripts->describe_tail(arena, tail, transcript);
}

static bool describe(Arena *arena, int patience, Transcript *transcript, Error *error)
{
    struct stat status;
    int fd = file_open_regular(transcript->path.ptr, &status, error);
    if (fd < 0)
        return false;
    bool idle = true, known = describe_lines(arena, fd, patience, transcript, &idle);
    char buffer[SAMPLE_BYTES];
    if (known && transcript->host->transcripts->describe_head)
        transcript->host->transcripts->describe_head(arena, sample(fd, status.st_size, 0, buffer),
                                                     transcript);
    if (known && patience > 1)
        describe_tail(arena, sample(fd, status.st_size, status.st_size - SAMPLE_BYTES, buffer),
                      transcript);
    transcript->bytes = status.st_size;
    fd_close(&fd);
    if (known && transcript->host->transcripts->describe_path)
        transcript->host->transcripts->describe_path(arena, transcript);
    if (known && transcript->session.len)
        return true;
    error_set(error, "%s is no transcript of a host that can be imported (%s)",
              transcript->path.ptr, host_choices_to_import);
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
    if (!host || !host->transcripts)
        return fail(error, "transcripts of %s cannot be read", host_title(host));
    if (!host->transcripts->describe_path)
        return describe(arena, 1, transcript, error);
    host->transcripts->describe_path(arena, transcript);
    return true;
}

static void add_agent_files(Arena *arena, Str folder, Str prefix, int depth, StrList *paths)
{
    StrList names = {0};
    if (depth > DEEPEST_AGENT_FOLDER || !folder_list(arena, folder.ptr, &names, NULL))
        return;
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i], path = path_join(arena, folder, name);
        if (!str_has_char(name, '.'))
            add_agent_files(arena, path, prefix, depth + 1, paths);
        else if (str_ends(name, STR(".jsonl")) && str_starts(name, prefix))
            str_list_add(arena, paths, path);
    }
}

StrList transcript_children(Arena *arena, const Transcript *main, Str session)
{
    const HostTranscripts *format = main->host->transcripts;
    StrList paths = {0};
    Str folder = format->children ? format->children(arena, main, session) : STR("");
    if (folder.len)
        add_agent_files(arena, folder, str_from(format->child_prefix), 1, &paths);
    return paths;
}

Str transcript_of_agent(Arena *arena, const Transcript *any, Str agent)
{
    const HostTranscripts *format = any->host->transcripts;
    return format->of_agent ? format->of_agent(arena, any, agent) : STR("");
}

AgentLink transcript_agent_link(Arena *arena, const Transcript *transcript)
{
    const HostTranscripts *format = transcript->host->transcripts;
    return format->agent_link ? format->agent_link(arena, transcript) : (AgentLink){0};
}

Str transcript_spill_path(Arena *arena, const Transcript *transcript, Str name)
{
    const HostTranscripts *format = transcript->host->transcripts;
    return format->spill_path ? format->spill_path(arena, transcript, name) : STR("");
}

StrList transcript_history_folders(Arena *arena)
{
    StrList folders = {0};
    for (const Host *host = all_hosts; *host; host++)
        for (Str rest = str_from((*host)->transcripts ? (*host)->transcripts->history : NULL), name;
             str_next(&rest, ' ', &name);)
            str_list_add(arena, &folders, path_join(arena, settings_home(arena, *host), name));
    return folders;
}
