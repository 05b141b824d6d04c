#include "policy/ruling.h"

#include "base/json/json_write.h"
#include "base/text/text.h"

/* A record's head has a size limit; its body lists every finding. */
enum { MOST_RULES_IN_SUMMARY = 16, LONGEST_SUBJECT = 400 };

Str decision_name(Decision decision)
{
    static const char names[][8] = {"pass", "flag", "review", "deny"};
    return str_from(names[decision]);
}

bool decision_from_name(Str name, Decision *decision)
{
    for (Decision each = DECISION_PASS; each <= DECISION_DENY; each++)
        if (str_eq_nocase(name, decision_name(each))) {
            *decision = each;
            return true;
        }
    return false;
}

Str layer_name(Layer layer)
{
    static const char names[][9] = {"built-in", "managed", "user", "project"};
    return str_from(names[layer]);
}

void ruling_add(Arena *arena, Ruling *ruling, Finding finding)
{
    if (finding.action > ruling->decision)
        ruling->decision = finding.action;
    for (size_t i = 0; i < ruling->findings.count; i++) {
        Finding *earlier = &ruling->findings.items[i];
        if (str_eq(earlier->rule, finding.rule) && earlier->layer == finding.layer) {
            if (finding.action > earlier->action)
                *earlier = finding;
            return;
        }
    }
    *LIST_PUSH(arena, &ruling->findings) = finding;
}

const Finding *ruling_strictest(const Ruling *ruling, bool observing)
{
    const Finding *strictest = NULL;
    for (size_t i = 0; i < ruling->findings.count; i++) {
        const Finding *finding = &ruling->findings.items[i];
        if ((finding->always || !observing) && (!strictest || finding->action > strictest->action))
            strictest = finding;
    }
    return strictest;
}

void ruling_write_summary(const Ruling *ruling, Buf *out)
{
    json_put_str(out, "decision", decision_name(ruling->decision));
    json_open_array(out, "rules");
    size_t written = 0;
    for (Decision action = DECISION_DENY; action > DECISION_PASS; action--)
        for (size_t i = 0; i < ruling->findings.count; i++)
            if (ruling->findings.items[i].action == action && written++ < MOST_RULES_IN_SUMMARY)
                json_put_str(out, NULL, ruling->findings.items[i].rule);
    json_close_array(out);
    for (size_t i = 0; i < ruling->findings.count; i++)
        if (ruling->findings.items[i].of)
            json_put_int(out, "of", ruling->findings.items[i].of);
}

/* Cut at a space, so that no secret is left half there and past recognising. */
static Str short_subject(Str subject)
{
    if (subject.len <= LONGEST_SUBJECT)
        return subject;
    size_t space = str_find_last_char(utf8_take(subject, LONGEST_SUBJECT), ' ');
    return space == STR_NOT_FOUND ? subject : str_take(subject, space);
}

static void write_list(Buf *out, const char *key, const Finding *findings, size_t count)
{
    if (count == 0)
        return;
    json_open_array(out, key);
    for (const Finding *finding = findings; finding < findings + count; finding++) {
        json_open_object(out, NULL);
        json_put_str(out, "rule", finding->rule);
        json_put_str(out, "action", decision_name(finding->action));
        json_put_str(out, "layer", layer_name(finding->layer));
        json_put_some(out, "reason", finding->reason);
        json_put_some(out, "instead", finding->instead);
        json_put_some(out, "subject", short_subject(finding->subject));
        json_put_some(out, "detail", finding->detail);
        json_close_object(out);
    }
    json_close_array(out);
}

void ruling_write_findings(const Ruling *ruling, Buf *out)
{
    write_list(out, "findings", ruling->findings.items, ruling->findings.count);
    write_list(out, "excepted", ruling->excepted.items, ruling->excepted.count);
}
