#include "hooks/credentials.h"

#include "observer/calls/calls.h"
#include "observer/calls/credentials.h"
#include "policy/rules/afterwards.h"

/* A failure's text comes in another member, which no host lets a hook replace. */
static bool mask(HookRun *run)
{
    Json response = json_get(run->event.payload, "tool_response");
    if (!json_exists(response) || !host_can(run->event.host, HOST_REPLACES_OUTPUT) ||
        !json_is_true(policy_setting(run->policy, "redact.mask")))
        return false;
    Redacted found = {.earlier = credentials_met(run->session)};
    Json masked = redact_value(run->home, run->arena, response, &found);
    if (found.markers.count) {
        run->reply.output = masked;
        run->reply.context =
            STR("hooktally replaced secrets in this result with [REDACTED:…] markers. The files "
                "still hold the real values, so never write a marker back.");
    }
    return true;
}

void credentials_check_result(HookRun *run, const Record *result)
{
    if (mask(run))
        return;
    StrList shown = credentials_shown(run->session, run->arena, result, run->event.result.output);
    if (!shown.count || !afterwards_applies(run->policy, &run->world, &run->event.call,
                                            RULE_CREDENTIAL_SHOWN, STR(""), record_time_ms(result)))
        return;
    Draft flag = hook_draft(run, KIND_FLAG, NULL);
    credentials_describe_shown(run->session, &flag, result, &shown);
    session_append(run->session, &flag);
}
