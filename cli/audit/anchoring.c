#include "cli/audit/anchoring.h"

#include "audit/sign/anchors.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "cli/terminal/words.h"
#include "ledger/reader.h"
#include "ledger/seals.h"

enum { STATE_LIMIT = 64 << 10, DEFAULT_INTERVAL_MINUTES = 15 };

/* In anchors/<digest of WHERE>. Losing it only means that an anchor is sent again. */
typedef struct {
    int64_t size, written_ms; /* of the last success */
    Str failure;              /* of the last try, if it failed */
} AnchorState;

/* A worker runs in no particular folder, so a relative path means one in the user's home. */
static Str from_user_home(Arena *arena, Str path)
{
    if (path.len == 0 || !store_is_path(path))
        return arena_copy(arena, path);
    str_eat(&path, STR("~/"));
    return path_resolve(arena, place_user_home(arena), path);
}

StrList anchors_named(Arena *arena, const Policy *policy)
{
    StrList places = {0};
    for (JsonCursor at = json_each(policy_setting(policy, "audit.anchor")); json_next(&at);) {
        Str where = from_user_home(arena, json_string(arena, at.value));
        if (!str_list_has(&places, where))
            str_list_add(arena, &places, where);
    }
    return places;
}

Str anchors_key_file(Arena *arena, const Policy *policy)
{
    return from_user_home(arena, json_string(arena, policy_setting(policy, "audit.key")));
}

Str anchors_bundle_store(Arena *arena, const Policy *policy)
{
    return from_user_home(arena, json_string(arena, policy_setting(policy, "audit.bundles")));
}

static int64_t interval_ms(const Policy *policy)
{
    return json_int(policy_setting(policy, "audit.interval"), DEFAULT_INTERVAL_MINUTES * MINUTE_MS);
}

static Str state_path(Arena *arena, const Home *home, Str where)
{
    return home_path(home, arena, arena_format(arena, "anchors/%.32s", sha256_hex(where).text).ptr);
}

static AnchorState state_read(Arena *arena, const Home *home, Str where)
{
    Str text;
    Json state = {0};
    if (file_read(arena, state_path(arena, home, where).ptr, STATE_LIMIT, &text, NULL))
        json_parse(text, &state, NULL);
    return (AnchorState){json_int(json_get(state, "size"), 0),
                         json_int(json_get(state, "written_ms"), 0),
                         json_get_string(arena, state, "failure")};
}

static void state_write(Arena *arena, const Home *home, Str where, AnchorState state)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_int(&out, "size", state.size);
    json_put_int(&out, "written_ms", state.written_ms);
    json_put_some(&out, "failure", state.failure);
    json_close_object(&out);
    if (folder_make(home_path(home, arena, "anchors").ptr, 0700, NULL))
        file_replace(state_path(arena, home, where).ptr, buf_str(&out), 0600, SYNC_NONE, NULL);
}

static void note_failure(Arena *arena, const Home *home, Str where, const Error *error)
{
    AnchorState state = state_read(arena, home, where);
    state.failure = str_from(error->message);
    state_write(arena, home, where, state);
}

bool anchor_send(Arena *arena, Home *home, Str where, const Checkpoint *checkpoint, Error *error)
{
    Store store;
    bool sent = store_open(arena, where, &store, error) && anchor_put(&store, checkpoint, error);
    store_close(&store);
    if (sent)
        state_write(arena, home, where, (AnchorState){checkpoint->size, clock_now_ms(), {0}});
    else
        note_failure(arena, home, where, error);
    return sent;
}

static int64_t seal_count(Arena *arena, const Home *home)
{
    Chain chain;
    if (!chain_open_to_read(&chain, arena, home_path(home, arena, SEALS_FILE), NULL))
        return 0;
    chain_close(&chain);
    return chain.committed.seq;
}

bool anchors_send_due(Arena *arena, Home *home, const Policy *policy, bool at_once, Error *error)
{
    StrList places = anchors_named(arena, policy);
    int64_t seals = seal_count(arena, home);
    Checkpoint checkpoint = {0};
    bool all_sent = true;
    for (size_t i = 0; seals > 0 && i < places.count; i++) {
        Str where = places.items[i];
        AnchorState state = state_read(arena, home, where);
        int64_t age_ms = clock_now_ms() - state.written_ms;
        bool waiting = !at_once && age_ms >= 0 && age_ms < interval_ms(policy);
        if (!state.failure.len && (state.size == seals || waiting))
            continue;
        Error cause;
        if (!checkpoint.size &&
            !checkpoint_sign(arena, home, anchors_key_file(arena, policy), &checkpoint, &cause)) {
            checkpoint.size = 0;
            note_failure(arena, home, where, &cause);
        } else if (anchor_send(arena, home, where, &checkpoint, &cause)) {
            continue;
        }
        *error = cause;
        all_sent = false;
    }
    return all_sent;
}

/* When the first seal that the anchor does not cover was made; 0 if it covers them all. */
static int64_t waiting_since_ms(Arena *arena, const Home *home, int64_t covered)
{
    RecordReader reader;
    if (seal_count(arena, home) <= covered ||
        !reader_open(&reader, home_path(home, arena, SEALS_FILE).ptr, 0, LINES_TO_END, NULL))
        return 0;
    int64_t since_ms = 0;
    for (Record record; !since_ms && reader_next(&reader, &record);)
        since_ms = record.seq > covered ? record_time_ms(&record) : 0;
    reader_close(&reader);
    return since_ms;
}

static AnchorStatus status_of(Arena *arena, const Home *home, const Policy *policy, Str where)
{
    AnchorState state = state_read(arena, home, where);
    int64_t since_ms = waiting_since_ms(arena, home, state.size);
    bool late = since_ms && clock_now_ms() - since_ms > 2 * interval_ms(policy);
    AnchorStatus status = {
        store_shown(arena, where), late || state.failure.len, state.written_ms, {0}};
    Buf words = buf_new(arena);
    buf_format(&words, "%s: ", status.overdue ? "overdue" : state.written_ms ? "fresh" : "waiting");
    if (state.written_ms)
        buf_format(&words, "written %s", words_age(arena, state.written_ms).ptr);
    else
        buf_add(&words, STR("never written"));
    if (state.failure.len)
        buf_format(&words, "; %.*s", STR_ARG(state.failure));
    else if (late)
        buf_format(&words, "; a seal made %s is still waiting, so run `hooktally anchor`",
                   words_age(arena, since_ms).ptr);
    status.words = buf_str(&words);
    return status;
}

AnchorStatusList anchors_status(Arena *arena, Home *home, const Policy *policy)
{
    AnchorStatusList statuses = {0};
    StrList places = anchors_named(arena, policy), waiting;
    for (size_t i = 0; i < places.count; i++)
        *LIST_PUSH(arena, &statuses) = status_of(arena, home, policy, places.items[i]);
    Str store = anchors_bundle_store(arena, policy), outbox = home_path(home, arena, OUTBOX_FOLDER);
    Str failure = {0};
    if (store.len && folder_list(arena, outbox.ptr, &waiting, NULL) && waiting.count)
        file_read(arena, path_join(arena, outbox, waiting.items[0]).ptr, STATE_LIMIT, &failure,
                  NULL);
    if (failure.len)
        *LIST_PUSH(arena, &statuses) = (AnchorStatus){
            store_shown(arena, store), true, 0,
            arena_format(arena, "overdue: %s not been sent; %s",
                         words_count(arena, (int64_t)waiting.count, "bundle has|bundles have").ptr,
                         failure.ptr)};
    return statuses;
}
