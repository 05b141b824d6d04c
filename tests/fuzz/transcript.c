/* Any bytes as a transcript of each host: every line gives entries that are safe to use. */
#include <stdlib.h>

#include "hosts/result.h"
#include "hosts/transcript_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_entry(Arena *arena, Host host, const Entry *entry)
{
    Json parsed;
    bool joins = entry->kind == ENTRY_CALL || entry->kind == ENTRY_RESULT;
    if (joins && !entry->call.id.len)
        abort();
    if (entry->kind == ENTRY_CALL && !(json_parse(json_source(entry->call.input), &parsed, NULL) &&
                                       json_kind(parsed) == JSON_OBJECT))
        abort();
    if (entry->kind == ENTRY_UNKNOWN && !json_parse(entry->source, &parsed, NULL))
        abort();
    if (entry->kind == ENTRY_RESULT)
        tool_result_from(arena, host, &entry->call, entry->response);
}

static void describe(Arena *arena, Str text)
{
    Json object;
    for (const Host *host = all_hosts; *host && json_parse(text, &object, NULL); host++)
        if ((*host)->transcripts)
            (*host)->transcripts->describe(arena, object,
                                           &(Transcript){.path = STR("/a/b/c.jsonl")});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Line line = {.complete = true};
    for (Str rest = {(const char *)data, size}; str_next(&rest, '\n', &line.text);) {
        describe(&arena, line.text);
        for (const Host *each = all_hosts; *each; each++) {
            Host host = *each;
            if (!host->transcripts)
                continue;
            Transcript transcript = {.host = host, .agent = STR("main"), .thread = STR("child")};
            Entries entries = {0};
            transcript_read_line(&arena, &transcript, &line, &entries);
            if (!entries.count && str_trim(str_without_bom(line.text)).len)
                abort();
            for (size_t i = 0; i < entries.count; i++)
                check_entry(&arena, host, &entries.items[i]);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
    return 0;
}
