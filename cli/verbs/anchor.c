#include <stdio.h>

#include "audit/sign/settle.h"
#include "audit/store/store.h"
#include "base/system/path.h"
#include "base/text/base64.h"
#include "base/text/text.h"
#include "cli/audit/anchoring.h"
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
    printf("The key to give an auditor: %s\n", text_visible(arena, key_text).ptr);
}

/* A folder is named in full, so that it is the same one as in a policy. */
static StrList destinations(Invocation *invocation, const Context *context)
{
    Arena *arena = invocation->arena;
    if (invocation->operands.count == 0)
        return anchors_named(arena, context->policy);
    Str *where = &invocation->operands.items[0];
    if (where->len && store_is_path(*where) && !str_starts(*where, STR("~/")))
        *where = path_resolve(arena, path_current(arena), *where);
    return invocation->operands;
}

static int sign_and_send(Invocation *invocation, const Context *context, const StrList *places)
{
    Arena *arena = invocation->arena;
    Source source;
    Checkpoint checkpoint;
    Error error;
    if (!source_open_home(arena, context->home->path, &source, &error) ||
        !sessions_settle(context->home, &source.sessions, &error) ||
        !checkpoint_sign(arena, context->home, anchors_key_file(arena, context->policy),
                         &checkpoint, &error))
        return trouble_or_tampering(&error);
    StrList reached = {0};
    int status = EXIT_FINE;
    for (size_t i = 0; i < places->count; i++) {
        if (anchor_send(arena, context->home, places->items[i], &checkpoint, &error))
            str_list_add(arena, &reached, store_shown(arena, places->items[i]));
        else
            status = trouble(&error);
    }
    if (invocation->operands.count == 0 &&
        !bundles_send_due(arena, context->home, context->policy, STR(""), &error))
        status = trouble(&error);
    if (reached.count || status == EXIT_FINE)
        print_result(invocation, context, &checkpoint, &reached);
    return status;
}

static int run(Invocation *invocation)
{
    Context context = context_open(invocation->arena, STR(""));
    bool wants_key = option_given(invocation, "print-key");
    bool wants_status = option_given(invocation, "status");
    if (wants_key + wants_status + invocation->operands.count > 1)
        return trouble_saying("give only one of WHERE, --print-key and --status");
    if (wants_key || wants_status)
        return (wants_key ? print_key : print_status)(invocation, &context);
    StrList places = destinations(invocation, &context);
    if (places.count == 0 && anchors_bundle_store(invocation->arena, context.policy).len == 0)
        return trouble_saying(
            "say where, as in `hooktally anchor /mnt/audit`, or set audit.anchor in the policy");
    Error error;
    if (!jobs_finish_reading(invocation->arena, context.home, &error))
        trouble(&error);
    return sign_and_send(invocation, &context, &places);
}

const Verb verb_anchor = {
    .name = "anchor",
    .group = GROUP_AUDIT,
    .operands = "[WHERE]",
    .summary = "put a signed checkpoint where the agent cannot change it",
    .description =
        "Seals every session, signs a checkpoint over the seals and stores it in WHERE: a folder, "
        "a git remote (an address that ends in .git or starts with git+) or s3://BUCKET/PREFIX. "
        "From then on, `verify --anchor WHERE` shows any change to what it covers. A checkpoint "
        "holds a name, a count and a hash, and nothing from a session.\n\n"
        "With no WHERE it goes to the policy's audit.anchor, along with any bundles that are "
        "waiting. S3 takes AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and "
        "AWS_ENDPOINT_URL from the environment, and needs only the right to put.",
    .options =
        (const Option[]){
            {"print-key", NULL, "only print this machine's public key, for a roster", 0},
            {"status", NULL, "only say whether the policy's anchors are overdue", 0},
            OPTION_JSON,
            {0}},
    .examples = (const Example[]){{"hooktally anchor /mnt/audit", "anchor in a folder"},
                                  {"hooktally anchor git@example.com:audit/anchors.git", "in git"},
                                  {"hooktally anchor s3://audit/agents", "in a bucket"},
                                  {0}},
    .run = run,
};
