/* Gemini CLI's chats: one document in older versions; in newer ones lines, where a message is
 * written again under the same id whenever one of its calls moves on. */
#include "base/hash.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "hosts/transcript_reader.h"

enum { MOST_FOLDER_GUESSES = 2000, LONGEST_PATH = 4096 };

static void read_fate(Json status, Str error, Entry *result)
{
    bool blocked = STR_STARTS_ANY(error, "Tool execution blocked", "Tool execution denied");
    result->status = json_is(status, "success")     ? RESULT_OK
                     : json_is(status, "cancelled") ? RESULT_INTERRUPTED
                                                    : RESULT_ERROR;
    if (result->status == RESULT_OK) {
        result->ran = RAN_YES;
    } else if (blocked || STR_STARTS_ANY(error, "params", "Tool \\\"")) {
        result->ran = RAN_NO;
        result->authority = !blocked ? NULL : str_contains(error, STR("policy")) ? "rule" : "hook";
    } else if (str_contains(error, STR("User den")) || str_contains(error, STR("User did not"))) {
        result->ran = RAN_NO;
        result->authority = "user";
    }
}

static void read_call(Reading *reading, Json call)
{
    enum { ID, NAME, ARGUMENTS, STATUS, RESULT, AGENT, TIME, FIELDS };
    Json field[FIELDS];
    json_pick(call, "id name args status result agentId timestamp", field);
    Arena *arena = reading->arena;
    Str id = json_string(arena, field[ID]);
    reading_add_call(reading, id, json_string(arena, field[NAME]), field[ARGUMENTS]);
    if (!json_count(field[RESULT]) &&
        !str_in(json_raw_string(field[STATUS]), "success error cancelled"))
        return;
    Json response = json_at(field[RESULT], "0.functionResponse.response");
    Json output = json_get(response, "output"), error = json_get(response, "error");
    Entry *result = reading_add_result(reading, id,
                                       json_exists(output)  ? output
                                       : json_exists(error) ? error
                                                            : field[RESULT]);
    read_fate(field[STATUS], json_raw_string(error), result);
    if (reading_time(field[TIME]))
        result->time_ms = reading_time(field[TIME]);
    result->link =
        (AgentLink){.agent = json_string(arena, field[AGENT]), .call = id, .basis = "result"};
}

static void read_thoughts(Reading *reading, Json thoughts)
{
    for (JsonCursor at = json_each(thoughts); json_next(&at);) {
        Str subject = json_get_string(reading->arena, at.value, "subject");
        Str description = json_get_string(reading->arena, at.value, "description");
        reading_add_text(reading, ENTRY_REASONING,
                         str_trim(arena_format(reading->arena, "%.*s\n%.*s", STR_ARG(subject),
                                               STR_ARG(description))));
    }
}

static void read_tokens(Reading *reading, Json tokens)
{
    Usage usage = usage_pick(tokens, "input output cached"),
          more = usage_pick(tokens, "tool thoughts");
    usage_add(&usage, &more);
    reading_set_usage(reading, reading->common.id, usage, true);
}

static void read_message(Reading reading, Json message)
{
    enum { ID, TYPE, TIME, CONTENT, THOUGHTS, CALLS, MODEL, TOKENS, FIELDS };
    Json field[FIELDS];
    json_pick(message, "id type timestamp content thoughts toolCalls model tokens", field);
    Str type = reading.common.type = json_raw_string(field[TYPE]);
    reading.common.id = json_string(reading.arena, field[ID]);
    reading.common.source = json_source(message);
    reading.common.time_ms = reading_time(field[TIME]);
    reading.common.model = json_raw_string(field[MODEL]);
    Str text = reading_text(&reading, field[CONTENT]);
    if (str_is(type, "user")) {
        bool hosts =
            STR_STARTS_ANY(text, "<session_context>", "<state_snapshot>", "<hook_context>");
        reading_add_prompt(&reading, text, hosts ? ORIGIN_HOST : ORIGIN_HUMAN);
    } else if (str_is(type, "gemini")) {
        read_tokens(&reading, field[TOKENS]);
        /* The text is always part 0, however many thoughts a later version has. */
        reading.common.part = 1;
        read_thoughts(&reading, field[THOUGHTS]);
        reading_add_text(&reading, ENTRY_TEXT, text)->part = 0;
        for (JsonCursor at = json_each(field[CALLS]); json_next(&at);)
            read_call(&reading, at.value);
    } else {
        if (str_is(type, "error"))
            reading.common.type = STR(CONTEXT_FAILURE);
        reading_add_text(&reading,
                         str_in(type, "info error warning") ? ENTRY_CONTEXT : ENTRY_UNKNOWN,
                         text.len ? text : json_source(message));
    }
}

static void read_object(Reading *reading, Json object)
{
    Json field[3];
    json_pick(object, "sessionId messages $set", field);
    JsonCursor first = json_each(object);
    Str key = json_next(&first) ? json_raw_string(first.key) : STR("");
    if (!json_exists(field[0]) && !str_starts(key, STR("$"))) {
        read_message(*reading, object);
        return;
    }
    reading->common.type = json_exists(field[0]) ? STR("header") : key;
    Json messages = json_exists(field[1]) ? field[1] : json_get(field[2], "messages");
    for (JsonCursor at = json_each(messages); json_next(&at);)
        read_message(*reading, at.value);
}

static bool describe(Arena *arena, Json object, Transcript *transcript)
{
    enum { SESSION, HASH, START, KIND, FOLDERS, MESSAGES, MODEL, FIELDS };
    Json field[FIELDS];
    json_pick(object, "sessionId projectHash startTime kind directories messages model", field);
    describe_field(arena, &transcript->model, field[MODEL]);
    if (transcript->session.len || !json_exists(field[SESSION]) ||
        !(json_exists(field[HASH]) || json_kind(field[MESSAGES]) == JSON_ARRAY))
        return transcript->session.len > 0;
    describe_field(arena, &transcript->session, field[SESSION]);
    describe_field(arena, &transcript->thread, field[HASH]);
    describe_field(arena, &transcript->cwd, json_at(field[FOLDERS], "0"));
    describe_field(arena, &transcript->model, json_at(field[MESSAGES], "1.model"));
    Str folder = path_name(path_parent(transcript->path));
    if (json_is(field[KIND], "subagent") && !str_is(folder, "chats")) {
        transcript->agent = transcript->session;
        transcript->session = arena_copy(arena, folder);
    }
    transcript->is_document = json_exists(field[MESSAGES]);
    transcript->started_ms = reading_time(field[START]);
    return true;
}

/* The start of `text` that is a folder with this hash; empty if none is. */
static Str folder_with_hash(Str text, Str hash, int *guesses)
{
    for (size_t end = 2; end < text.len && end < LONGEST_PATH; end++) {
        char c = text.ptr[end];
        if (c != '/' && c != '"' && c != '\\' && c != ' ')
            continue;
        --*guesses;
        if (str_is(hash, sha256_hex(str_take(text, end)).text))
            return str_take(text, end);
        if (c == '"' || c == '\\')
            break;
    }
    return STR("");
}

/* Gemini CLI stores only a hash of its folder; `text` is searched for a path that has it. */
static void find_folder(Arena *arena, Str text, Transcript *transcript)
{
    Str marker = path_join(arena, path_parent(path_parent(transcript->path)), STR(".project_root"));
    Str folder = {0};
    if (!transcript->cwd.len && file_read(arena, marker.ptr, LONGEST_PATH, &folder, NULL))
        transcript->cwd = str_trim(folder);
    int guesses = MOST_FOLDER_GUESSES;
    for (size_t at = 1; at < text.len && !transcript->cwd.len && guesses > 0; at++)
        if (text.ptr[at] == '/' && (text.ptr[at - 1] == '"' || text.ptr[at - 1] == ' '))
            transcript->cwd = arena_copy(
                arena, folder_with_hash(str_skip(text, at), transcript->thread, &guesses));
}

static Str children(Arena *arena, const Transcript *main, Str session)
{
    return is_uuid(session) ? path_join(arena, path_parent(main->path), session) : STR("");
}

const HostTranscripts gemini_transcripts = {
    .history = "tmp",
    .own_ids = true,
    .has_documents = true,
    .read = read_object,
    .describe = describe,
    .describe_head = find_folder,
    .children = children,
};
