#include <errno.h>
#include <stdio.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/grant.h"
#include "cli/terminal/words.h"
#include "cli/views/view.h"
#include "ledger/seals.h"
#include "policy/claims/claims.h"
#include "policy/load/grants.h"
#include "policy/schema/value.h"

#define NAME_CLASSES "name what is allowed, from: " INTENT_CLASSES

typedef struct {
    Invocation *invocation;
    Arena *arena;
    Context context;
    Str session, project;
} Request;

static bool put_classes(Buf *out, const StrList *operands, Error *error)
{
    const Key *key = key_find(STR("claims.intent"), STR("classes"));
    json_open_array(out, "classes");
    for (size_t i = 0; i < operands->count; i++) {
        if (operands->items[i].len == 0)
            return fail(error, NAME_CLASSES);
        for (Str rest = operands->items[i], name; str_next(&rest, ',', &name);)
            if (!value_read(key, name, out, error))
                return false;
    }
    json_close_array(out);
    return true;
}

static void put_term(Buf *out, const char *key, StrList values)
{
    if (values.count)
        json_put_list(out, key, &values);
}

static bool write_terms(const Invocation *invocation, Buf *out, Error *error)
{
    int64_t duration_ms = HOUR_MS, most = 0;
    if (!option_duration(invocation, "for", &duration_ms, error) ||
        !option_number(invocation, "max-records", &most, error))
        return false;
    if (duration_ms <= 0 || duration_ms > 366 * DAY_MS)
        return fail(error, "--for must be more than nothing and at most a year");
    json_open_object(out, NULL);
    if (!put_classes(out, &invocation->operands, error))
        return false;
    put_term(out, "resource_types", option_values(invocation, "type"));
    put_term(out, "resources", option_values(invocation, "resource"));
    if (option_given(invocation, "max-records"))
        json_put_int(out, "max_records", most);
    put_term(out, "destinations", option_values(invocation, "destination"));
    json_put_text(out, "until", timestamp_format(clock_now_ms() + duration_ms).text);
    json_close_object(out);
    return true;
}

static const char *whom(const Request *request)
{
    Str name =
        text_line(request->arena, request->session.len ? request->session : request->project, 200);
    return arena_format(request->arena, "%s %.*s", request->session.len ? "session" : "sessions in",
                        STR_ARG(name))
        .ptr;
}

/* Missing `terms` withdraw the certificate. */
static bool store(const Request *request, Json terms, Error *error)
{
    Arena *arena = request->arena;
    Str path = intent_path(arena, request->context.policy, request->session, request->project);
    Draft act = context_draft(arena, KIND_INTENT, json_exists(terms) ? "grant" : "clear");
    json_put_str(&act.body, request->session.len ? "session" : "project",
                 request->session.len ? request->session : request->project);
    json_put_raw(&act.body, "intent", terms);
    if (json_exists(terms))
        grant_check(request->context.home, &act);
    if (!seals_record_act(request->context.home, &act, error))
        return false;
    return json_exists(terms) ? grant_write(arena, path, json_source(terms), error)
                              : folder_remove(path.ptr, error);
}

static bool grant(const Request *request, Error *error)
{
    Buf terms = buf_new(request->arena);
    if (!write_terms(request->invocation, &terms, error))
        return false;
    Str shown = text_visible(request->arena, buf_str(&terms));
    Str question = arena_format(request->arena, "Allow %s %.*s?", whom(request), STR_ARG(shown));
    return terminal_confirm(request->invocation, question, error) &&
           store(request, json_written(&terms), error);
}

static void print_json(const Request *request, const Intent *intent)
{
    Buf out = buf_new(request->arena);
    json_open_object(&out, NULL);
    json_put_bool(&out, "in_force", intent_holds(intent, clock_now_ms()));
    json_put_some(&out, "origin", str_from(intent->origin));
    json_put_raw(&out, "intent", intent->terms);
    if (json_exists(intent->terms))
        json_put_str(&out, "digest",
                     arena_format(request->arena, "sha256:%s", intent->digest.text));
    json_put_str(&out, "policy_digest",
                 arena_format(request->arena, "sha256:%.*s",
                              STR_ARG(policy_digest(request->context.policy))));
    view_print_object(&out);
}

static void show(const Request *request)
{
    Arena *arena = request->arena;
    const Policy *policy = request->context.policy;
    int64_t now_ms = clock_now_ms();
    Intent intent = intent_find(arena, policy, request->session, request->project, now_ms);
    if (option_given(request->invocation, "json")) {
        print_json(request, &intent);
        return;
    }
    if (!json_exists(intent.terms)) {
        printf("There is no intent certificate for %s. Give one, as in: hooktally intent read "
               "update\n",
               whom(request));
        return;
    }
    if (str_is(str_from(intent.origin), "policy"))
        printf("The policy's certificate applies, for %s from a session's start.\n",
               words_duration(arena, intent.until_ms - now_ms).ptr);
    else
        printf("The %s's certificate %s %s.\n", intent.origin,
               intent_holds(&intent, now_ms) ? "expires" : "expired",
               words_age(arena, intent.until_ms).ptr);
    for (JsonCursor at = json_each(intent.terms); json_next(&at);) {
        Str value = text_visible(arena, json_source(at.value));
        printf("  %-14s %.*s\n", text_line(arena, json_raw_string(at.key), 40).ptr, STR_ARG(value));
    }
    printf("  %-14s sha256:%s\n", "digest", intent.digest.text);
    if (!json_exists(policy_setting(policy, "claims.require")) ||
        claims_profile(policy) < PROFILE_FULL)
        puts("It is checked only once the policy has claims.require, under the profile full.");
}

/* An application's gateway may name a session before it begins, but so may a slip of the hand. */
static bool name_session(Request *request, Error *error)
{
    Str name = option_value(request->invocation, "session");
    StoredSession stored;
    if (name.len == 0)
        return true;
    if (select_one(request->invocation, name, &stored, error)) {
        request->session = stored.id;
        return true;
    }
    if (error->code != ENOENT)
        return false;
    request->session = name;
    trouble_saying("no session '%s' is recorded yet; taking that as its whole id", name.ptr);
    return true;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    bool grants = invocation->operands.count > 0, clears = option_given(invocation, "clear");
    if (grants + clears + option_given(invocation, "show") > 1)
        return trouble_saying("give classes, --clear or --show, but only one of them");
    for (Str rest = STR("for type resource max-records destination"), name;
         !grants && str_next(&rest, ' ', &name);)
        if (option_given(invocation, arena_cstr(arena, name)))
            return trouble_saying(NAME_CLASSES);
    Request request = {invocation, arena, context_open(arena, STR("")),
                       .project = world_live(arena, path_current(arena), STR("")).repo.project};
    Error error;
    bool done = name_session(&request, &error) && (!grants || grant(&request, &error)) &&
                (!clears || store(&request, (Json){0}, &error));
    if (done)
        show(&request);
    policy_release(request.context.policy);
    return done ? EXIT_FINE : trouble(&error);
}

const Verb verb_intent = {
    .name = "intent",
    .group = GROUP_GATE,
    .operands = "[CLASS...]",
    .summary = "say what agents may do here, for claims to be checked against",
    .description = "The classes are " INTENT_CLASSES
                   ". The certificate covers this project, or one session, and goes on the record. "
                   "With no class it shows the one that applies.",
    .options =
        (const Option[]){
            {"for", "DURATION", "how long it lasts (default 1h)", 0},
            {"type", "TYPE", "allow only this type of resource; repeatable", 0},
            {"resource", "ID", "allow only this id or path, with * for any text; repeatable", 0},
            {"max-records", "N", "allow one call at most this many records", 0},
            {"destination", "WHERE", "let data go only to this address or host; repeatable", 0},
            {"session", "SESSION", "for this session alone", 0},
            {"show", NULL, "only show the certificate that applies", 0},
            {"clear", NULL, "withdraw the certificate", 0},
            OPTION_JSON,
            OPTION_YES,
            {0}},
    .examples =
        (const Example[]){
            {"hooktally intent read summarize --for 2h", "look, but change nothing"},
            {"hooktally intent read update --resource 'cust-*' --max-records 10", "a narrow job"},
            {0}},
    .run = run,
};
