#include "cli/audit/anchoring.h"

#include "audit/sign/timestamps.h"
#include "base/system/clock.h"
#include "cli/audit/delivery.h"
#include "cli/terminal/words.h"

StrList anchors_named(Arena *arena, const Policy *policy)
{
    StrList all = anchor_places(arena, policy_setting(policy, "audit")), ours = {0};
    for (size_t i = 0; i < all.count; i++)
        if (delivery_is_ours(arena, policy, all.items[i]))
            str_list_add(arena, &ours, all.items[i]);
    return ours;
}

Str anchors_key_file(Arena *arena, const Policy *policy)
{
    return anchor_place(arena, json_string(arena, policy_setting(policy, "audit.key")));
}

Str anchors_bundle_store(Arena *arena, const Policy *policy)
{
    return anchor_place(arena, json_string(arena, policy_setting(policy, "audit.bundles")));
}

static void note_failure(Arena *arena, const Home *home, Str where, const Error *error)
{
    AnchorState state = anchor_state_read(arena, home, where);
    state.failure = str_from(error->message);
    anchor_state_write(arena, home, where, state);
}

bool anchor_send(Arena *arena, Home *home, Str where, const Checkpoint *checkpoint,
                 bool *overwrites, Error *error)
{
    AnchorState state = anchor_state_read(arena, home, where);
    bool is_new = state.size != checkpoint->size;
    if (is_new)
        anchor_list_size(arena, home, where, checkpoint->size, false);
    Parcel parcel = {where, anchor_name(arena, checkpoint), checkpoint->bytes, PUT_PUBLIC, false};
    if (!(is_authority(where) ? timestamp_add(arena, home, where, checkpoint, error)
                              : deliver(arena, &parcel, error))) {
        note_failure(arena, home, where, error);
        return false;
    }
    if (is_new)
        anchor_list_size(arena, home, where, checkpoint->size, true);
    anchor_state_write(arena, home, where,
                       (AnchorState){checkpoint->size, clock_now_ms(), {0}, state.unlisted});
    *overwrites = parcel.overwrites;
    return true;
}

bool anchor_offer_key(Arena *arena, Home *home, const Policy *policy, Str where, Error *error)
{
    PublicKey key;
    if (!checkpoint_key(arena, home, anchors_key_file(arena, policy), &key, error))
        return false;
    Parcel parcel = {where, offer_name(arena, &key),
                     arena_format(arena, "%s\n", public_key_text(arena, &key).ptr), PUT_PUBLIC,
                     false};
    return deliver(arena, &parcel, error);
}

bool anchors_send_due(Arena *arena, Home *home, const Policy *policy, bool at_once, Error *error)
{
    StrList places = anchors_named(arena, policy);
    int64_t seals = seals_count(arena, home);
    int64_t interval_ms = anchor_interval_ms(policy_setting(policy, "audit"));
    Checkpoint checkpoint = {0};
    bool all_sent = true;
    for (size_t i = 0; seals > 0 && i < places.count; i++) {
        Str where = places.items[i];
        AnchorState state = anchor_state_read(arena, home, where);
        int64_t age_ms = clock_now_ms() - state.written_ms;
        bool waiting = !at_once && age_ms >= 0 && age_ms < interval_ms;
        if (!state.failure.len && (state.size == seals || waiting))
            continue;
        Error cause;
        if (!checkpoint.size &&
            !checkpoint_sign(arena, home, anchors_key_file(arena, policy), &checkpoint, &cause)) {
            checkpoint.size = 0;
            note_failure(arena, home, where, &cause);
        } else if (anchor_send(arena, home, where, &checkpoint, &(bool){0}, &cause)) {
            continue;
        }
        *error = cause;
        all_sent = false;
    }
    return all_sent;
}

static AnchorStatus status_of(Arena *arena, const Home *home, const Policy *policy, Str where)
{
    AnchorState state = anchor_state_read(arena, home, where);
    int64_t since_ms = anchor_late_since_ms(arena, home, policy_setting(policy, "audit"), state);
    bool late = since_ms != 0;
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
        buf_format(&words, "; a seal made %s is still waiting, so %s",
                   words_age(arena, since_ms).ptr,
                   delivery_is_ours(arena, policy, where)
                       ? "run `hooktally anchor`"
                       : "ask your administrator whether this machine's job runs");
    status.words = buf_str(&words);
    return status;
}

AnchorStatusList anchors_status(Arena *arena, Home *home, const Policy *policy)
{
    AnchorStatusList statuses = {0};
    StrList places = anchor_places(arena, policy_setting(policy, "audit"));
    for (size_t i = 0; i < places.count; i++)
        *LIST_PUSH(arena, &statuses) = status_of(arena, home, policy, places.items[i]);
    Str store = anchors_bundle_store(arena, policy), failure = {0};
    int64_t stuck = store.len ? outbox_stuck(arena, home, &failure) : 0;
    if (stuck)
        *LIST_PUSH(arena, &statuses) = (AnchorStatus){
            store_shown(arena, store), true, 0,
            arena_format(arena, "overdue: %s not been sent; %s",
                         words_count(arena, stuck, "bundle has|bundles have").ptr, failure.ptr)};
    return statuses;
}
