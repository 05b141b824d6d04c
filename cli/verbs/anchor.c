#include <stdio.h>

#include "audit/sign/settle.h"
#include "audit/sign/timestamps.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/base64.h"
#include "base/text/text.h"
#include "cli/audit/anchoring.h"
#include "cli/audit/delivery.h"
#include "cli/audit/machine_job.h"
#include "cli/audit/report.h"
#include "cli/jobs.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

enum { LINE_LIMIT = 1000 };

static int print_key(Invocation *invocation, const Context *context)
{
    Arena *arena = invocation->arena;
    PublicKey key;
    Error error;
    if (!checkpoint_key(arena, context->home, anchors_key_file(arena, context->policy), &key,
                        &error))
        return trouble(&error);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "origin", key.name);
    json_put_str(&out, "key", public_key_text(arena, &key));
    json_close_object(&out);
    if (option_given(invocation, "json"))
        print_json_line(buf_str(&out));
    else
        puts(text_visible(arena, public_key_text(arena, &key)).ptr);
    return EXIT_FINE;
}

static int print_status(Invocation *invocation, const Context *context)
{
    Arena *arena = invocation->arena;
    AnchorStatusList statuses = anchors_status(arena, context->home, context->policy);
    bool overdue = false, as_json = option_given(invocation, "json");
    for (size_t i = 0; i < statuses.count; i++) {
        const AnchorStatus *status = &statuses.items[i];
        overdue |= status->overdue;
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "where", status->where);
        json_put_bool(&out, "overdue", status->overdue);
        json_put_str(&out, "status", status->words);
        json_close_object(&out);
        if (as_json)
            print_json_line(buf_str(&out));
        else
            print_styled(status->overdue ? STYLE_BAD : STYLE_PLAIN, "%s  %s\n",
                         text_line(arena, status->where, LINE_LIMIT).ptr,
                         text_line(arena, status->words, LINE_LIMIT).ptr);
    }
    if (statuses.count == 0 && !as_json)
        puts("The policy names no anchor; set audit.anchor to have them written for you.");
    return overdue ? EXIT_FOUND : EXIT_FINE;
}

static void print_result(Invocation *invocation, const Context *context,
                         const Checkpoint *checkpoint, const StrList *reached)
{
    Arena *arena = invocation->arena;
    PublicKey key;
    bool has_key =
        checkpoint_key(arena, context->home, anchors_key_file(arena, context->policy), &key, NULL);
    Str key_text = has_key ? public_key_text(arena, &key) : STR("");
    if (option_given(invocation, "json")) {
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "origin", checkpoint->origin);
        json_put_int(&out, "size", checkpoint->size);
        json_put_str(&out, "root", base64_encode(arena, digest_bytes(&checkpoint->root)));
        json_put_str(&out, "key", key_text);
        json_put_list(&out, "anchors", reached);
        json_close_object(&out);
        print_json_line(buf_str(&out));
        return;
    }
    printf("Signed a checkpoint over %s.\n", words_count(arena, checkpoint->size, "seal").ptr);
    for (size_t i = 0; i < reached->count; i++)
        printf("Anchored it in %s\n", text_line(arena, reached->items[i], LINE_LIMIT).ptr);
    if (reached->count == 0 && json_is(policy_setting(context->policy, "audit.sender"), "machine"))
        puts("This machine's own job will store it.");
    printf("The key to give an auditor: %s\n", text_visible(arena, key_text).ptr);
}

/* A folder is named in full, so that it is the same one as in a policy. */
static StrList destinations(Invocation *invocation, const Context *context)
{
    Arena *arena = invocation->arena;
    if (invocation->operands.count == 0)
        return anchors_named(arena, context->policy);
    Str *where = &invocation->operands.items[0];
    if (where->len && anchor_is_path(*where) && !str_starts(*where, STR("~/")))
        *where = path_resolve(arena, path_current(arena), *where);
    return invocation->operands;
}

/* Whatever waits is read and sealed first, so that the checkpoint covers it. */
static bool settle_home(Arena *arena, const Context *context, Error *error)
{
    Source source;
    if (!jobs_finish_reading(arena, context->home, error))
        trouble(error);
    return source_open_home(arena, context->home->path, &source, error) &&
           sessions_settle(context->home, &source.sessions, error);
}

static bool send_bundles(Arena *arena, const Context *context, Error *error)
{
    return outbox_fill(arena, context->home, context->policy, STR(""), true, error) &&
           outbox_send(arena, context->home, context->policy, error);
}

static int sign_and_send(Invocation *invocation, const Context *context, const StrList *places)
{
    Arena *arena = invocation->arena;
    Checkpoint checkpoint;
    Error error;
    if (!settle_home(arena, context, &error) ||
        !checkpoint_sign(arena, context->home, anchors_key_file(arena, context->policy),
                         &checkpoint, &error))
        return trouble_or_tampering(&error);
    StrList reached = {0};
    int status = EXIT_FINE;
    for (size_t i = 0; i < places->count; i++) {
        Str shown = store_shown(arena, places->items[i]);
        bool overwrites = false;
        if (anchor_send(arena, context->home, places->items[i], &checkpoint, &overwrites, &error))
            str_list_add(arena, &reached, shown);
        else
            status = trouble(&error);
        if (overwrites)
            trouble_saying(
                "%s has no create-only put, so whoever holds these credentials can cover "
                "an object; keep versioning and Object Lock on, and `verify` will read "
                "every version",
                shown.ptr);
    }
    if (invocation->operands.count == 0 && !send_bundles(arena, context, &error))
        status = trouble(&error);
    if (reached.count || status == EXIT_FINE)
        print_result(invocation, context, &checkpoint, &reached);
    return status;
}

static int enrol(Invocation *invocation, const Context *context, const StrList *places)
{
    Error error;
    int status = EXIT_FINE, offered = 0;
    for (size_t i = 0; i < places->count; i++) {
        if (is_authority(places->items[i]))
            continue;
        offered++;
        if (!anchor_offer_key(invocation->arena, context->home, context->policy, places->items[i],
                              &error))
            status = trouble(&error);
    }
    if (offered == 0)
        return trouble_saying("--enrol needs a store that this account may send to");
    return status == EXIT_FINE ? print_key(invocation, context) : status;
}

/* One user's part of --all-users. Standard output carries the objects, so it prints nothing. */
static int hand_over(Arena *arena, const Context *context)
{
    Home *home = context->home;
    delivery_hand_over();
    if (!file_exists(home_path(home, arena, SEALS_FILE).ptr))
        return EXIT_FINE;
    Error error;
    int status = settle_home(arena, context, &error) ? EXIT_FINE : trouble(&error);
    StrList places = anchors_named(arena, context->policy);
    for (size_t i = 0; seals_count(arena, home) && i < places.count; i++)
        if (!is_authority(places.items[i]) &&
            !anchor_state_read(arena, home, places.items[i]).size &&
            !anchor_offer_key(arena, home, context->policy, places.items[i], &error))
            status = trouble(&error);
    if (!anchors_send_due(arena, home, context->policy, true, &error))
        status = trouble(&error);
    return send_bundles(arena, context, &error) ? status : trouble(&error);
}

static int anchor_all_users(Invocation *invocation, const Context *context)
{
    Arena *arena = invocation->arena;
    HomeVisitList visits;
    Error error;
    if (!machine_job_run(arena, context->policy, &visits, &error))
        return trouble(&error);
    int status = EXIT_FINE;
    int64_t stored = 0;
    for (size_t i = 0; i < visits.count; i++) {
        const HomeVisit *visit = &visits.items[i];
        stored += visit->stored;
        if (visit->failure.len)
            status = trouble_saying("%s: %s", visit->folder.ptr, visit->failure.ptr);
        Buf out = buf_new(arena);
        json_open_object(&out, NULL);
        json_put_str(&out, "folder", visit->folder);
        json_put_int(&out, "uid", visit->uid);
        json_put_int(&out, "stored", visit->stored);
        json_put_some(&out, "failure", visit->failure);
        json_close_object(&out);
        if (option_given(invocation, "json"))
            print_json_line(buf_str(&out));
    }
    if (!option_given(invocation, "json"))
        printf("Visited %s and stored %s.\n",
               words_count(arena, (int64_t)visits.count, "home folder").ptr,
               words_count(arena, stored, "object").ptr);
    return status;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Context context = context_open(arena, STR(""));
    bool wants_key = option_given(invocation, "print-key");
    bool wants_status = option_given(invocation, "status");
    bool wants_all = option_given(invocation, "all-users");
    bool wants_enrolling = option_given(invocation, "enrol");
    if (wants_key + wants_status + wants_all + (invocation->operands.count || wants_enrolling) > 1)
        return trouble_saying("give only one of WHERE, --print-key, --status and --all-users");
    if (option_given(invocation, "hand-over"))
        return hand_over(arena, &context);
    if (wants_all)
        return anchor_all_users(invocation, &context);
    if (wants_key || wants_status)
        return (wants_key ? print_key : print_status)(invocation, &context);
    StrList places = destinations(invocation, &context);
    if (places.count == 0 && anchors_bundle_store(arena, context.policy).len == 0 &&
        json_count(policy_setting(context.policy, "audit.anchor")) == 0)
        return trouble_saying(
            "say where, as in `hooktally anchor /mnt/audit`, or set audit.anchor in the policy");
    return (wants_enrolling ? enrol : sign_and_send)(invocation, &context, &places);
}

const Verb verb_anchor = {
    .name = "anchor",
    .group = GROUP_AUDIT,
    .operands = "[WHERE]",
    .summary = "put a signed checkpoint where the agent cannot change it",
    .description =
        "Seals every session, signs a checkpoint over the seals and stores it in WHERE: a folder, "
        "a git remote (an address that ends in .git or starts with git+) or s3://BUCKET/PREFIX. "
        "From then on, `verify --anchor WHERE` shows any change to what it covers. With tsa+URL, a "
        "timestamp authority (RFC 3161) dates the checkpoint, and its token is kept in the home "
        "and "
        "in bundles. A checkpoint holds a name, a count and a hash, and nothing from a session.\n\n"
        "With no WHERE it goes to the policy's audit.anchor, along with the bundles of sessions "
        "that have ended or gone idle. S3 needs only the right to put. Its credentials come from "
        "the policy's audit.s3, or else from AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION "
        "and AWS_ENDPOINT_URL.",
    .options =
        (const Option[]){
            {"print-key", NULL, "only print this machine's public key, for a roster", 0},
            {"status", NULL, "only say whether the policy's anchors are overdue", 0},
            {"enrol", NULL, "only put the public key in the store, for `verify --enrol`", 0},
            {"all-users", NULL, "as root: anchor every user's home, each read as its owner", 0},
            {"hand-over", NULL, "what --all-users runs as each user", 0},
            OPTION_JSON,
            {0}},
    .examples =
        (const Example[]){{"hooktally anchor /mnt/audit", "anchor in a folder"},
                          {"hooktally anchor git@example.com:audit/anchors.git", "in git"},
                          {"hooktally anchor s3://audit/agents", "in a bucket"},
                          {"hooktally anchor tsa+https://tsa.example.com", "get proof of time"},
                          {0}},
    .run = run,
};
