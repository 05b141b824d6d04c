#include "cli/audit/fleet_report.h"

#include <stdio.h>

#include "base/json/json_write.h"
#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/audit/times.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

enum { LINE_LIMIT = 1000, PROBLEMS_SHOWN = 3, SESSIONS_SHOWN = 10, FINDING_COLUMN = 14 };

static bool is_revived(const Machine *machine)
{
    return machine->retired_ms && machine->heard_ms > machine->retired_ms;
}

static bool is_troubled(const Machine *machine)
{
    return machine->unlisted || machine->silent || machine->old_policy || machine->late ||
           is_revived(machine) || machine->problems.count;
}

static bool holds(const Machine *machine, Property property)
{
    const ChainCheck *total = &machine->total;
    if (machine->unlisted || machine->problems.count)
        return false;
    if (machine->retired_ms && machine->heard_ms == 0)
        return true;
    switch (property) {
    case ANCHORED:
        return machine->anchor_count > 0 && total->anchored == total->records &&
               machine->timing.unproven == 0;
    case COMPLETE:
        return total->records > 0 && machine->open + machine->unbundled + machine->unseen_seals +
                                             total->ungated + total->gaps +
                                             machine->missing_policies ==
                                         0;
    case WHOLE: return total->records > 0 && verify_is_whole(total);
    default: return true;
    }
}

FleetSummary fleet_summary(const Fleet *fleet)
{
    FleetSummary summary = {0};
    bool any = false;
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i];
        summary.troubled += is_troubled(machine);
        summary.records += machine->total.records;
        any = any || machine->anchor_count || machine->total.records;
    }
    for (Property property = INTACT; property < PROPERTY_COUNT; property++) {
        summary.holds[property] = any && fleet->strays.count == 0;
        for (size_t i = 0; i < fleet->machines.count; i++)
            summary.holds[property] &= holds(&fleet->machines.items[i], property);
    }
    return summary;
}

static void print_finding(Style style, const char *word, Str words)
{
    print_styled(style, "  %-12s", word);
    print_hanging(FINDING_COLUMN, STYLE_PLAIN, words);
}

static void print_problems(Arena *arena, const ProblemList *problems, size_t limit)
{
    for (size_t i = 0; i < problems->count && i < limit; i++) {
        const Problem *problem = &problems->items[i];
        const char *word = problem->state == CHAIN_UNREADABLE ? "unreadable"
                           : problem_is_fork(problem)         ? "forked"
                                                              : "tampered";
        print_finding(STYLE_BAD, word, problem_words(arena, problem));
    }
}

static void print_late(Arena *arena, const Machine *machine, const FleetRules *rules)
{
    size_t shown = 0;
    for (size_t i = 0; i < machine->timings.count && shown < SESSIONS_SHOWN; i++) {
        const SessionTiming *session = &machine->timings.items[i];
        if (session->timing.lag_ms <= rules->max_lag_ms && machine->timing.first_anchor_ms)
            continue;
        print_finding(STYLE_BAD, "late",
                      arena_format(arena, "session %s: %s", session->id.ptr,
                                   timing_words(arena, &session->timing).ptr));
        shown++;
    }
}

static void print_missing(Arena *arena, const Machine *machine)
{
    size_t shown = 0;
    for (; shown < machine->missing.count && shown < SESSIONS_SHOWN; shown++) {
        const MissingSession *session = &machine->missing.items[shown];
        print_finding(STYLE_FLAG, "no bundle",
                      session->id.len
                          ? arena_format(arena, "session %s", session->id.ptr)
                          : arena_format(arena, "the session whose id has the SHA-256 %s",
                                         session->sha256.ptr));
    }
    if (machine->unbundled > (int64_t)shown)
        print_finding(STYLE_FLAG, "no bundle",
                      words_count(arena, machine->unbundled - (int64_t)shown,
                                  shown ? "more session" : "session"));
    if (machine->unseen_seals && machine->archives.count)
        print_finding(STYLE_FLAG, "no bundle",
                      arena_format(arena,
                                   "%s that it signed for: of a session that is still "
                                   "running or was left out, or of a verb such as `bundle` "
                                   "that was run after its last session",
                                   words_count(arena, machine->unseen_seals, "seal").ptr));
}

static void print_junk_hint(Arena *arena, const JunkList *junk)
{
    if (junk->count)
        print_finding(STYLE_PLAIN, "",
                      arena_format(arena, "If it is junk that cannot be removed: --acknowledge %s",
                                   text_shell_quote(arena, path_name(junk->items[0].name)).ptr));
}

static void print_machine(Arena *arena, const Machine *machine, const FleetRules *rules)
{
    bool has_roster = rules->roster->keys.count > 0;
    print_styled(STYLE_NAME, "\n%s", text_line(arena, machine->origin, LINE_LIMIT).ptr);
    printf(machine->label.len ? " (%s)\n" : "%s\n", text_line(arena, machine->label, 100).ptr);
    if (machine->unlisted)
        print_finding(STYLE_BAD, "unlisted",
                      has_roster ? STR("it is not on the roster, so what it sent was not checked; "
                                       "give its origin to --enrol, or to --acknowledge")
                                 : STR("no key for it is known; give --roster"));
    print_problems(arena, &machine->problems, PROBLEMS_SHOWN);
    if (has_roster && !machine->unlisted && !machine->forked)
        print_junk_hint(arena, &machine->junk);
    if (machine->late)
        print_late(arena, machine, rules);
    print_missing(arena, machine);
    if (is_revived(machine))
        print_finding(STYLE_BAD, "retired",
                      arena_format(arena, "since %s, yet it stored something at %s",
                                   timestamp_format(machine->retired_ms).text,
                                   timestamp_format(machine->heard_ms).text));
    if (machine->silent)
        print_finding(STYLE_FLAG, "silent",
                      machine->heard_ms ? arena_format(arena, "last heard from at %s",
                                                       timestamp_format(machine->heard_ms).text)
                                        : STR("it has never sent an anchor or a bundle"));
    if (machine->old_policy)
        print_finding(STYLE_FLAG, "old policy",
                      arena_format(arena, "its last call, at %s, was decided by policy %s",
                                   timestamp_format(machine->total.policy_ms).text,
                                   machine->total.policy.ptr));
}

static Machine add_machines(const Fleet *fleet)
{
    Machine all = {0};
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i];
        verify_add_counts(&all.total, &machine->total);
        all.anchor_count += machine->anchor_count;
        all.archives.count += machine->archives.count;
        all.sessions += machine->sessions;
        all.open += machine->open;
        all.unbundled += machine->unbundled;
        all.unseen_seals += machine->unseen_seals;
        all.doubted += machine->doubted;
        timing_add(&all.timing, &machine->timing);
    }
    return all;
}

static void say_times(Arena *arena, const Fleet *fleet, StrList *sentences)
{
    Machine all = add_machines(fleet);
    if (all.total.records)
        str_list_add(arena, sentences,
                     arena_format(arena, "Over the bundled sessions: %s.",
                                  timing_words(arena, &all.timing).ptr));
    timing_say_doubts(arena, &all.timing, sentences);
    if (all.doubted)
        str_list_add(
            arena, sentences,
            arena_format(arena, "%s not counted; give the authority's certificate with --tsa-ca.",
                         words_count(arena, all.doubted, "timestamp was|timestamps were").ptr));
    if (fleet->unversioned)
        str_list_add(arena, sentences, STR(UNVERSIONED_WORDS));
}

/* The counts may all look well while a machine sent nothing, or nothing that could be believed. */
static void print_property(Arena *arena, const Fleet *fleet, const FleetSummary *summary,
                           Property property, Str words)
{
    StrList sentences = {0};
    str_list_add(arena, &sentences, words);
    if (property == ANCHORED)
        say_times(arena, fleet, &sentences);
    if (property == INTACT && fleet->acknowledged)
        str_list_add(
            arena, &sentences,
            arena_format(arena, "%s set aside as junk that the roster acknowledges.",
                         words_count(arena, fleet->acknowledged, "object was|objects were").ptr));
    int64_t lacking = 0;
    for (size_t i = 0; i < fleet->machines.count; i++)
        lacking += !holds(&fleet->machines.items[i], property);
    if (lacking && property != INTACT)
        str_list_add(arena, &sentences,
                     arena_format(arena, "It is not shown for %s.",
                                  words_count(arena, lacking, "machine").ptr));
    property_print(property, summary->holds[property], &sentences);
}

/* Each version that a machine in service made its latest bundle with, to the number of machines. */
static Map count_versions(Arena *arena, const Fleet *fleet)
{
    Map versions = map_new(arena);
    for (size_t i = 0; i < fleet->machines.count; i++)
        if (fleet->machines.items[i].version.len && !fleet->machines.items[i].retired_ms)
            map_put(&versions, fleet->machines.items[i].version)->number++;
    return versions;
}

static void print_versions(Arena *arena, const Fleet *fleet)
{
    Map versions = count_versions(arena, fleet);
    StrList counts = {0};
    for (size_t i = 0; i < versions.entries.count; i++)
        str_list_add(
            arena, &counts,
            arena_format(arena, "%.*s on %s", STR_ARG(versions.entries.items[i].key),
                         words_count(arena, versions.entries.items[i].number, "machine").ptr));
    if (counts.count == 0)
        return;
    putchar('\n');
    print_wrapped(
        0, STYLE_PLAIN,
        arena_format(arena, "Versions of hooktally: %s.", words_list(arena, &counts).ptr));
}

static void print_unchecked(const FleetRules *rules)
{
    if (rules->roster->keys.count == 0 || rules->policies.count == 0)
        putchar('\n');
    if (rules->roster->keys.count == 0)
        print_wrapped(0, STYLE_PLAIN,
                      STR("The keys are self-asserted, and a machine that sent nothing cannot be "
                          "missed: give --roster."));
    if (rules->policies.count == 0)
        print_wrapped(0, STYLE_PLAIN, STR("Policies were not compared: give --policy."));
}

void fleet_print(Arena *arena, const Fleet *fleet, const FleetRules *rules)
{
#define COUNT(number, noun) words_count(arena, (int64_t)(number), noun).ptr
    FleetSummary summary = fleet_summary(fleet);
    Machine all = add_machines(fleet);
    const ChainCheck *total = &all.total;
    printf("Checked %s: %s, %s, %s, %s.\n\n", COUNT(fleet->machines.count, "machine"),
           COUNT(all.anchor_count, "anchor"), COUNT(all.archives.count, "bundle"),
           COUNT(all.sessions, "session"), COUNT(total->records, "record"));
    print_property(arena, fleet, &summary, INTACT,
                   all.anchor_count + total->records == 0
                       ? STR("No records or anchors could be verified.")
                   : !summary.holds[INTACT] ? STR("The findings are below.")
                   : total->records
                       ? STR("Every signature holds, and each machine's anchors and bundles agree.")
                       : STR("Every signature holds. With no bundle here, no record was checked."));
    print_property(arena, fleet, &summary, ANCHORED,
                   arena_format(arena, "Anchors cover %s; %s after them.",
                                COUNT(total->anchored, "bundled record"),
                                COUNT(total->records - total->anchored, "came|came")));
    print_property(arena, fleet, &summary, COMPLETE,
                   arena_format(arena, "%s in no bundle, %s, %s, %s.",
                                COUNT(all.unbundled, "sealed session"),
                                COUNT(all.open, "not closed|not closed"),
                                COUNT(total->ungated, "ungated call"), COUNT(total->gaps, "gap")));
    print_property(arena, fleet, &summary, WHOLE,
                   arena_format(arena, "%s erased, %s; users' own patterns removed %s.",
                                COUNT(total->erased, "body|bodies"),
                                COUNT(total->withheld, "left out|left out"),
                                COUNT(total->self_redacted, "byte")));
    print_versions(arena, fleet);
    print_unchecked(rules);
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i];
        if (is_troubled(machine) ||
            (machine->archives.count && machine->unbundled + machine->unseen_seals))
            print_machine(arena, machine, rules);
    }
    if (fleet->strays.count)
        printf("\nFiles of no known machine\n");
    print_problems(arena, &fleet->strays, SIZE_MAX);
    print_junk_hint(arena, &fleet->junk);
    if (summary.troubled)
        printf("\n%s a look.\n", COUNT(summary.troubled, "machine needs|machines need"));
#undef COUNT
}

static void put_counts(Buf *out, const Machine *machine)
{
    json_put_int(out, "anchors", machine->anchor_count);
    json_put_int(out, "bundles", (int64_t)machine->archives.count);
    json_put_int(out, "sessions", machine->sessions);
    json_put_int(out, "sessions_open", machine->open);
    json_put_int(out, "sessions_left_out", machine->unbundled);
    json_put_int(out, "seals_in_no_bundle", machine->unseen_seals);
    timing_put(out, &machine->timing);
    json_put_int(out, "records", machine->total.records);
    json_put_int(out, "records_anchored", machine->total.anchored);
    json_put_int(out, "calls_ungated", machine->total.ungated);
    json_put_int(out, "gaps", machine->total.gaps);
    json_put_int(out, "bodies_erased", machine->total.erased);
    json_put_int(out, "bodies_left_out", machine->total.withheld);
}

static void put_sessions(Buf *out, const Machine *machine)
{
    json_open_array(out, "session_times");
    for (size_t i = 0; i < machine->timings.count; i++)
        timing_put_session(out, machine->timings.items[i].id, &machine->timings.items[i].timing);
    json_close_array(out);
    json_open_array(out, "sessions_without_bundle");
    for (size_t i = 0; i < machine->missing.count; i++) {
        json_open_object(out, NULL);
        json_put_some(out, "session", machine->missing.items[i].id);
        json_put_str(out, "session_sha256", machine->missing.items[i].sha256);
        json_close_object(out);
    }
    json_close_array(out);
}

static void print_machine_json(Arena *arena, const Machine *machine)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_text(&out, "kind", "machine");
    json_put_str(&out, "origin", machine->origin);
    json_put_some(&out, "label", machine->label);
    for (Property property = INTACT; property < PROPERTY_COUNT; property++)
        json_put_bool(&out, property_names[property], holds(machine, property));
    json_put_bool(&out, "unlisted", machine->unlisted);
    json_put_bool(&out, "silent", machine->silent);
    json_put_bool(&out, "old_policy", machine->old_policy);
    json_put_bool(&out, "forked", machine->forked);
    json_put_bool(&out, "late", machine->late);
    if (machine->retired_ms)
        json_put_text(&out, "retired", timestamp_format(machine->retired_ms).text);
    json_put_bool(&out, "heard_since_retired", is_revived(machine));
    json_put_some(&out, "version", machine->version);
    if (machine->heard_ms)
        json_put_text(&out, "last_heard", timestamp_format(machine->heard_ms).text);
    json_put_some(&out, "policy", machine->total.policy);
    put_counts(&out, machine);
    put_sessions(&out, machine);
    problems_put_json(&out, &machine->problems);
    json_close_object(&out);
    print_json_line(buf_str(&out));
}

void fleet_print_json(Arena *arena, const Fleet *fleet, const FleetRules *rules)
{
    for (size_t i = 0; i < fleet->machines.count; i++)
        print_machine_json(arena, &fleet->machines.items[i]);
    FleetSummary summary = fleet_summary(fleet);
    Machine all = add_machines(fleet);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_text(&out, "kind", "fleet");
    for (Property property = INTACT; property < PROPERTY_COUNT; property++)
        json_put_bool(&out, property_names[property], summary.holds[property]);
    json_put_text(&out, "key", rules->roster->keys.count ? "trusted" : "self-asserted");
    json_put_int(&out, "machines", (int64_t)fleet->machines.count);
    json_put_int(&out, "machines_with_findings", summary.troubled);
    json_put_int(&out, "objects_acknowledged", fleet->acknowledged);
    json_put_bool(&out, "store_unversioned", fleet->unversioned);
    Map versions = count_versions(arena, fleet);
    json_open_object(&out, "versions");
    for (size_t i = 0; i < versions.entries.count; i++) {
        json_put_key(&out, versions.entries.items[i].key);
        json_put_int(&out, NULL, versions.entries.items[i].number);
    }
    json_close_object(&out);
    put_counts(&out, &all);
    problems_put_json(&out, &fleet->strays);
    json_close_object(&out);
    print_json_line(buf_str(&out));
}
