#include "cli/views/verification.h"

#include "audit/verify/audit.h"

typedef struct {
    Audit audit;
    Map places; /* of the audit's sessions, by id */
} Audited;

static Audited *audit_archive(Arena *arena, Archive *archive, Str only, const StrList *stores,
                              Error *error)
{
    Roster no_keys = roster_new(arena);
    Audited *audited = ARENA_NEW(arena, Audited);
    Audit *audit = &audited->audit;
    *audit = audit_begin(arena, archive, &no_keys);
    AnchorSet set = {0};
    for (size_t i = 0; i < stores->count; i++)
        if (!anchors_fetch(arena, stores->items[i], &audit->logs, &set, error))
            return NULL;
    anchors_check_signatures(arena, &set.anchors, &audit->keys);
    audit_run(audit, &set, only);
    audited->places = map_new(arena);
    for (size_t i = 0; i < audit->sessions.count; i++)
        map_put(&audited->places, audit->sessions.items[i].id)->number = (int64_t)i;
    return audited;
}

static bool is_deletion(const Problem *problem)
{
    return str_is(str_from(problem->fault), "session-deleted");
}

static int64_t count_deleted(const Audit *audit)
{
    int64_t deleted = 0;
    for (size_t i = 0; i < audit->problems.count; i++)
        deleted += is_deletion(&audit->problems.items[i]);
    return deleted;
}

static ChainCheck check_in(const Audited *audited, Str id)
{
    const Audit *audit = &audited->audit;
    const MapEntry *place = map_find(&audited->places, id);
    if (!place)
        return (ChainCheck){.state = CHAIN_UNREADABLE, .problem = STR("the session is gone")};
    ChainCheck check = audit->checks[place->number];
    for (size_t i = 0; check.state == CHAIN_INTACT && i < audit->problems.count; i++) {
        const Problem *problem = &audit->problems.items[i];
        if (problem->session.len == 0 && !is_deletion(problem)) {
            check.state = problem->state;
            check.problem = arena_format(audit->arena, "%.*s: %.*s", STR_ARG(problem->file),
                                         STR_ARG(problem->words));
        }
    }
    return check;
}

bool verification_run(Arena *arena, const SummaryList *sessions, const StrList *stores,
                      bool whole_archives, Verification *verification, Error *error)
{
    *verification = (Verification){arena_array(arena, sessions->count, sizeof(ChainCheck)), 0,
                                   stores->count > 0};
    Map audits = map_new(arena);
    for (size_t i = 0; i < sessions->count; i++) {
        const StoredSession *session = &sessions->items[i].stored;
        MapEntry *entry = map_put(&audits, session->archive->path);
        if (!entry->value) {
            Audited *audited = audit_archive(arena, session->archive,
                                             whole_archives ? STR("") : session->id, stores, error);
            if (!audited)
                return false;
            verification->deleted += count_deleted(&audited->audit);
            entry->value = audited;
        }
        verification->checks[i] = check_in(entry->value, session->id);
    }
    return true;
}

static bool tick_off(Map *sealed, Str session)
{
    MapEntry *entry = map_find(sealed, str_from(sha256_hex(session).text));
    return entry && !entry->number++;
}

int64_t verification_count_deleted(Arena *arena, Str home, int64_t since_ms,
                                   const SummaryList *present)
{
    Map sealed = seals_name_since(arena, archive_of_home(arena, home), since_ms);
    int64_t missing = (int64_t)sealed.entries.count;
    for (size_t i = 0; i < present->count; i++)
        missing -= tick_off(&sealed, present->items[i].stored.id);
    /* They are listed after the seals were read, so that one that has just begun is there. */
    Source source;
    if (missing == 0 || !source_open_home(arena, home, &source, NULL))
        return 0;
    for (size_t i = 0; missing && i < source.sessions.count; i++)
        missing -= tick_off(&sealed, source.sessions.items[i].id);
    return missing;
}

void verification_put(Buf *out, const ChainCheck *check, bool anchors_were_checked)
{
    json_open_object(out, "verification");
    json_put_text(out, "state",
                  check->state == CHAIN_INTACT     ? "intact"
                  : check->state == CHAIN_TAMPERED ? "tampered"
                                                   : "unreadable");
    json_put_some(out, "problem", check->problem);
    if (check->bad_record)
        json_put_int(out, "bad_record", check->bad_record);
    json_put_int(out, "records", check->records);
    json_put_int(out, "records_sealed", check->sealed);
    if (anchors_were_checked)
        json_put_int(out, "records_anchored", check->anchored);
    json_put_bool(out, "closed", check->closed);
    json_put_int(out, "calls_ungated", check->ungated);
    json_put_int(out, "gaps", check->gaps);
    json_put_int(out, "bodies_erased", check->erased);
    json_put_int(out, "bodies_left_out", check->withheld);
    json_put_int(out, "bytes_self_redacted", check->self_redacted);
    json_put_bool(out, "whole", verify_is_whole(check));
    json_close_object(out);
}
