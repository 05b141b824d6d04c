#include "cli/review/places.h"

#include <inttypes.h>

#include "base/system/path.h"
#include "base/text/utf8.h"
#include "ledger/excerpt.h"

enum { SUBJECT_KEPT = 500 };

#define SOMEWHERE "the session"

static const char *what_is(const Record *record)
{
    bool is_main = str_in(record->agent, "main unknown");
    if (record_is(record, KIND_CALL))
        return outcome_is(record->outcome, OUTCOME_STOPPED) ? "the stopped call" : "the call";
    if (record_is(record, KIND_RESULT))
        return "the output of";
    if (record_is(record, KIND_CHANGE))
        return "the changes made by";
    if (record_is(record, KIND_FLAG))
        return "a flag";
    if (record_is(record, KIND_APPROVAL))
        return "a person's answer to a held call";
    if (record_is(record, KIND_PROMPT))
        return str_in(json_raw_string(record_head(record, "origin")), "agent notification host")
                   ? "a prompt to the agent"
                   : "the user's request";
    if (str_is(record->event, "reasoning"))
        return is_main ? "the agent's reasoning" : "a sub-agent's reasoning";
    if (record_is(record, KIND_MESSAGE) || str_is(record->event, "stop"))
        return is_main ? "the agent's message" : "a sub-agent's message";
    return "what the agent was told";
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Places *places = context;
    if (record->seq != (int64_t)places->records.count + 1)
        return;
    RecordOutline outline = {what_is(record), .time_ms = record_time_ms(record)};
    if (record_is(record, KIND_CALL)) {
        Str subject = view_relative(places->session, excerpt_summary(scratch, record));
        subject = utf8_take(subject, SUBJECT_KEPT);
        outline.subject =
            str_is(record->tool, "Bash")
                ? arena_copy(places->arena, subject)
                : arena_format(places->arena, "%.*s %.*s", STR_ARG(record->tool), STR_ARG(subject));
        outline.changes_file = str_in(record->tool, "Write Edit MultiEdit") &&
                               !outcome_is(record->outcome, OUTCOME_STOPPED);
        outline.call = map_put(&places->calls, record->call)->number = record->seq;
    } else if (record_is(record, KIND_RESULT | KIND_CHANGE)) {
        const MapEntry *call = map_find(&places->calls, record->call);
        outline.call = call ? call->number : 0;
        outline.subject = call ? places->records.items[call->number - 1].subject : STR("");
        outline.what = call ? outline.what : SOMEWHERE;
        outline.changes_file = record_is(record, KIND_CHANGE);
    }
    *LIST_PUSH(places->arena, &places->records) = outline;
}

Places places_read(Arena *arena, const Summary *session)
{
    Places places = {arena, session, .calls = map_new(arena)};
    Error error;
    if (story_read(arena, session, &places.story, &error))
        view_records(&session->stored, take_record, &places, &error);
    return places;
}

static void add_commit(const Places *places, const RecordOutline *record, CitedPlace *place)
{
    for (size_t i = 0; i < places->story.commits.count && !place->commit; i++) {
        const Commit *commit = &places->story.commits.items[i];
        place->is_committing = commit->deed->seq == record->call;
        if (place->is_committing ||
            (record->changes_file && commit->deed->time_ms >= record->time_ms))
            place->commit = commit;
    }
}

CitedPlace place_of_citation(const Places *places, const Citation *citation)
{
    if (citation->seq < 1 || citation->seq > (int64_t)places->records.count)
        return (CitedPlace){.what = SOMEWHERE};
    const RecordOutline *record = &places->records.items[citation->seq - 1];
    CitedPlace place = {record->what, .subject = record->subject};
    Str file = view_relative(places->session, citation->file);
    if (file.len) {
        place.what = record->changes_file            ? ""
                     : record->call == citation->seq ? "a call about"
                                                     : "as read in";
        place.subject = citation->line > 0 ? arena_format(places->arena, "%.*s:%" PRId64,
                                                          STR_ARG(file), citation->line)
                                           : file;
    }
    /* No commit holds a file outside the project. */
    if (!path_is_absolute(file))
        add_commit(places, record, &place);
    return place;
}
