#include <stdio.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/gate/policy_view.h"
#include "cli/grant.h"
#include "cli/terminal/terminal.h"
#include "ledger/seals.h"
#include "policy/load/grants.h"

static bool record(Arena *arena, Home *home, const PolicyFile *source, bool revoking, Error *error)
{
    Draft act = context_draft(arena, KIND_TRUST, revoking ? "revoke" : "grant");
    json_put_str(&act.body, "file", source->file);
    json_put_text(&act.body, "sha256", digest_hex(source->image->content).text);
    if (!revoking)
        grant_check(home, &act);
    return seals_record_act(home, &act, error);
}

static bool grant(const Invocation *invocation, Home *home, const PolicyFile *source, Str marker,
                  Error *error)
{
    Arena *arena = invocation->arena;
    if (!option_given(invocation, "yes")) {
        Str text = text_visible(arena, source->text);
        printf("%.*s\n", STR_ARG(text));
    }
    Str question = arena_format(arena, "Let %s loosen your policy, as it reads now?",
                                arena_cstr(arena, text_visible(arena, source->file)));
    return terminal_confirm(invocation, question, error) &&
           record(arena, home, source, false, error) && grant_write(arena, marker, STR(""), error);
}

static bool change_trust(const Invocation *invocation, Home *home, const PolicyFile *source,
                         Error *error)
{
    Arena *arena = invocation->arena;
    bool revoking = option_given(invocation, "revoke");
    if (!source->image || (source->problem.len && !revoking))
        return fail(error, "%s does not load, so nothing was changed", source->file.ptr);
    Str marker = grant_trust_marker(arena, home->path, source->file, source->image->content);
    bool changes = source->trusted == revoking;
    if (changes &&
        !(revoking ? folder_remove(marker.ptr, error) && record(arena, home, source, true, error)
                   : grant(invocation, home, source, marker, error)))
        return false;
    Str file = text_visible(arena, source->file);
    printf("%.*s is %s %s.\n", STR_ARG(file), changes ? "now" : "already",
           revoking ? "untrusted" : "trusted, until its content changes");
    return true;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str named = invocation->operands.count ? invocation->operands.items[0] : STR(".");
    Str folder = path_resolve(arena, path_current(arena), named);
    if (!file_exists(folder.ptr))
        return trouble_saying("there is no %s", folder.ptr);
    Context context = context_open(
        arena, str_is(path_name(folder), PROJECT_POLICY_NAME) ? path_parent(folder) : folder);
    const Policy *policy = context.policy;
    Error error;
    size_t found = 0;
    bool fine = true;
    for (size_t i = 0; fine && i < policy->sources.count; i++)
        if (policy->sources.items[i].layer == LAYER_PROJECT) {
            found++;
            fine = change_trust(invocation, context.home, &policy->sources.items[i], &error);
        }
    policy_release(context.policy);
    if (!found)
        return trouble_saying("no " PROJECT_POLICY_NAME " applies in %s", folder.ptr);
    return fine ? EXIT_FINE : trouble(&error);
}

const Verb verb_trust = {
    .name = "trust",
    .group = GROUP_GATE,
    .operands = "[FOLDER]",
    .summary = "let a project's policy file loosen your policy",
    .description = "Until you trust it, a project's " PROJECT_POLICY_NAME
                   " can only add rules and tighten settings. Trust covers that exact content, in "
                   "every worktree of the repository, and goes on the record.",
    .options = (const Option[]){OPTION_YES, {"revoke", NULL, "take the trust back", 0}, {0}},
    .examples = (const Example[]){{"hooktally trust", "read this project's file, then accept it"},
                                  {"hooktally trust --revoke", "let it only tighten again"},
                                  {0}},
    .run = run,
};
