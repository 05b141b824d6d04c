#include "cli/audit/copies.h"

#include <inttypes.h>

#include "audit/store/store.h"
#include "base/system/path.h"
#include "cli/audit/anchoring.h"
#include "judge/verdicts.h"
#include "ledger/reader.h"
#include "ledger/seals.h"

static void add_of_plan(Arena *arena, Map *copies, const ErasePlan *plan)
{
    for (size_t i = 0; i < plan->transcripts.count; i++)
        map_put(copies,
                arena_format(arena, "the host's transcript %s", plan->transcripts.items[i].ptr));
    if (plan->transcripts.count == 0 && plan->session.len)
        map_put(copies,
                arena_format(arena, "the host's transcript of session %s", plan->session.ptr));
    Buf related = buf_new(arena);
    for (size_t i = 0; i < plan->related.count; i++)
        for (int64_t seq = plan->related.items[i].first; seq <= plan->related.items[i].last; seq++)
            buf_format(&related, "%s%" PRId64, related.len ? "," : "", seq);
    if (related.len)
        map_put(copies,
                arena_format(arena, "other records of the same call, which --record %s would erase",
                             buf_str(&related).ptr));
    if (plan->in_a_head)
        map_put(copies,
                arena_format(arena, "a tool's name or a call's id in the heads of session %s",
                             plan->session.ptr));
    if (plan->reviewed)
        map_put(copies, STR("what the reviewer's back end was sent"));
}

/* A review of the session's bundle put its verdicts, with their quotes, in a session apart. */
static void add_verdicts(Arena *arena, Map *copies, const Home *home, const ErasePlan *plan)
{
    StoredSession holder;
    if (!plan->choice.value.len &&
        source_find(arena, home->path, verdicts_holder_apart(arena, plan->session), &holder))
        map_put(copies,
                arena_format(arena, "verdicts that quote it in session %s, which can be erased too",
                             holder.id.ptr));
}

static void add_bundles(Arena *arena, Map *copies, const Context *context)
{
    RecordReader reader;
    if (reader_open(&reader, home_path(context->home, arena, SEALS_FILE).ptr, 0, LINES_TO_END,
                    NULL)) {
        for (Record record; reader_next(&reader, &record);)
            if (record_is(&record, KIND_BUNDLE) && str_is(record.event, "bodies"))
                map_put(copies,
                        arena_format(arena, "the bundle %.*s, made %.*s, if it holds these records",
                                     STR_ARG(json_get_string(arena, record_body(&record), "file")),
                                     STR_ARG(record.ts)));
        reader_close(&reader);
    }
    Str store = anchors_bundle_store(arena, context->policy);
    if (store.len && !json_is_true(policy_setting(context->policy, "audit.digests_only")))
        map_put(copies,
                arena_format(arena, "bundles already sent to %s", store_shown(arena, store).ptr));
}

static void add_policies(Arena *arena, Map *copies, const Home *home, Str value)
{
    Str folder = home_path(home, arena, "policies");
    StrList names;
    Arena scratch = {0};
    folder_list(arena, folder.ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++, arena_reset(&scratch)) {
        Str path = path_join(arena, folder, names.items[i]), text;
        if (file_read(&scratch, path.ptr, SNAPSHOT_LIMIT, &text, NULL) && str_contains(text, value))
            map_put(copies,
                    arena_format(arena, "the policy snapshot %s, and the file that it came from",
                                 path.ptr));
    }
    arena_free(&scratch);
}

StrList copies_out_of_reach(Arena *arena, const Context *context, const ErasePlanList *plans,
                            Str value)
{
    Map copies = map_new(arena); /* each line once */
    for (size_t i = 0; i < plans->count; i++) {
        add_of_plan(arena, &copies, &plans->items[i]);
        add_verdicts(arena, &copies, context->home, &plans->items[i]);
    }
    if (plans->count == 0)
        map_put(&copies, STR("the hosts' transcripts"));
    add_bundles(arena, &copies, context);
    if (value.len)
        add_policies(arena, &copies, context->home, value);
    map_put(&copies, STR("reports and exports already made, backups, and the disk's free blocks"));
    map_put(&copies, STR("what the model's provider keeps"));
    StrList lines = {0};
    for (size_t i = 0; i < copies.entries.count; i++)
        str_list_add(arena, &lines, copies.entries.items[i].key);
    return lines;
}
