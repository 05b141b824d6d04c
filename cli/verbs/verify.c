#include "audit/sign/timestamps.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "cli/audit/anchoring.h"
#include "cli/audit/fleet_report.h"
#include "cli/audit/roster_edit.h"
#include "cli/audit/trust.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"
#include "ledger/ledger.h"
#include "ledger/reader.h"
#include "policy/load/mask.h"

enum { SILENT_AFTER_DAYS = 7, POLICY_LIMIT = 16 << 20 };

typedef struct {
    const Invocation *invocation;
    Arena *arena;
    Context context;
    bool required[PROPERTY_COUNT];
    Roster trusted;
    Authorities *authorities; /* NULL unless there are timestamps */
    int64_t max_lag_ms;       /* -1 for no limit */
    StrList stores;
    Source source; /* its archives only */
    Str only;      /* the one session asked about, if any */
    bool own_home, is_fleet;
} Request;

static bool read_requirements(Request *request, Error *error)
{
    StrList lists = option_values(request->invocation, "require");
    request->required[INTACT] = true;
    for (size_t i = 0; i < lists.count; i++) {
        for (Str rest = lists.items[i], word; str_next(&rest, ',', &word);) {
            Property property = INTACT;
            while (property < PROPERTY_COUNT &&
                   !str_eq_nocase(str_trim(word), str_from(property_names[property])))
                property++;
            if (property == PROPERTY_COUNT)
                return fail(error, "--require takes anchored, complete and whole, not '%.*s'",
                            STR_ARG(word));
            request->required[property] = true;
        }
    }
    return option_duration(request->invocation, "max-lag", &request->max_lag_ms, error) &&
           (request->max_lag_ms >= 0 || !option_given(request->invocation, "vouched") ||
            fail(error, "--vouched goes with --max-lag"));
}

static bool read_keys(Request *request, Error *error)
{
    Roster *trusted = &request->trusted;
    *trusted = roster_new(request->arena);
    StrList keys = option_values(request->invocation, "key");
    StrList rosters = option_values(request->invocation, "roster");
    for (size_t i = 0; i < keys.count; i++) {
        Str key = keys.items[i];
        if (!str_has_char(key, '+') || file_exists(key.ptr))
            str_list_add(request->arena, &rosters, key);
        else if (!roster_add_line(trusted, str_trim(key), error))
            return fail_within(error, "--key");
    }
    Str managed = trust_roster_path(request->arena, request->context.policy);
    bool for_outsiders = request->stores.count || !request->own_home;
    if (keys.count + rosters.count == 0 && for_outsiders && managed.len)
        str_list_add(request->arena, &rosters, managed);
    for (size_t i = 0; i < rosters.count; i++)
        if (!roster_add_file(trusted, rosters.items[i].ptr, error))
            return false;
    return true;
}

/* Loading the system's roots is slow, so it waits for a timestamp to need them. */
static bool read_authorities(Request *request, Error *error)
{
    StrList files = option_values(request->invocation, "tsa-ca");
    bool needed = files.count > 0;
    for (size_t i = 0; !needed && i < request->source.archives.count; i++)
        needed = archive_list(request->source.archives.items[i], request->arena, TIMESTAMPS_FOLDER)
                     .count;
    return !needed || trust_authorities(request->arena, request->context.policy, files,
                                        &request->authorities, error);
}

/* A key or a note that was given by mistake is not a ledger that someone tampered with. */
static bool could_be_ledger(const Archive *archive, Error *error)
{
    RecordReader reader;
    if (str_ends(archive->path, STR(".jsonl")) ||
        !reader_open(&reader, archive->path.ptr, 0, LINES_TO_END, NULL))
        return true;
    bool could = reader_next(&reader, &(Record){0}) || !reader.unreadable;
    reader_close(&reader);
    return could ||
           fail(error, "%s holds no record: it is not a ledger or a bundle", archive->path.ptr);
}

/* A ledger that still lies in its home is held to that home's seals. */
static bool look_for_seals(Request *request, Error *error)
{
    Arena *arena = request->arena;
    const Archive *archive = request->source.archives.items[0];
    Str path = path_resolve(arena, path_current(arena), archive->path);
    Str folder = path_parent(path), home = path_parent(path_parent(folder));
    if (archive->kind != ARCHIVE_LEDGER)
        return true;
    if (str_is(path_name(path), LEDGER_FILE) &&
        str_is(path_name(path_parent(folder)), "sessions") &&
        file_exists(path_join(arena, home, STR(SEALS_FILE)).ptr)) {
        request->only = session_id_of_folder(arena, path_name(folder));
        return source_open_archives(arena, home, &request->source, error);
    }
    /* Only its manifest excuses the bodies that a bundle's seals lack. */
    if (str_is(path_name(path), SEALS_FILE) &&
        file_exists(path_join(arena, folder, STR(MANIFEST_FILE)).ptr))
        return source_open_archives(arena, folder, &request->source, error);
    return could_be_ledger(archive, error);
}

static bool open_place(Request *request, Str where, Error *error)
{
    Arena *arena = request->arena;
    StoreKind kind = store_kind(arena, where);
    Str local;
    if (kind != STORE_GIT && (!store_fetch_bundles(arena, where, &local, error) ||
                              !source_open_archives(arena, local, &request->source, error)))
        return false;
    const Source *source = &request->source;
    Str first = source->archives.count ? source->archives.items[0]->path : STR("");
    bool is_one =
        kind == STORE_FOLDER &&
        (str_eq(first, where) || str_eq(first, path_join(arena, where, STR(LEDGER_FILE))));
    if (is_one)
        return look_for_seals(request, error);
    if (!str_list_has(&request->stores, where))
        str_list_add(arena, &request->stores, where);
    request->is_fleet = true;
    return true;
}

static bool open_session_elsewhere(Request *request, Str name, Error *error)
{
    StoredSession session;
    if (!select_one(request->invocation, name, &session, error))
        return false;
    *LIST_PUSH(request->arena, &request->source.archives) = session.archive;
    request->only = session.id;
    return look_for_seals(request, error);
}

static bool choose_target(Request *request, Error *error)
{
    const Invocation *invocation = request->invocation;
    Arena *arena = request->arena;
    Str name = invocation->operands.count ? invocation->operands.items[0] : STR("");
    Str home = request->context.home->path;
    StoredSession session;
    if (invocation->operands.count && name.len == 0)
        return fail(error, "the name of the session or file is empty");
    if (option_given(invocation, "from"))
        return name.len ? open_session_elsewhere(request, name, error)
                        : open_place(request, option_value(invocation, "from"), error);
    bool is_session =
        name.len && (str_is(name, "last") || source_find(arena, home, name, &session));
    if (name.len && !is_session &&
        (file_exists(name.ptr) || store_kind(arena, name) != STORE_FOLDER))
        return open_place(request, name, error);
    if (home.len == 0)
        return fail(error, "there is no folder for the ledger; set HOME or HOOKTALLY_HOME");
    request->own_home = true;
    *LIST_PUSH(arena, &request->source.archives) = archive_of_home(arena, home);
    if (name.len == 0)
        return true;
    bool found = select_one(invocation, name, &session, error);
    request->only = found ? session.id : name;
    /* A session that is gone, and that the seals remember, is a finding and not a typing error. */
    return found || seal_table_find(
                        seal_table_load_one(arena, request->source.archives.items[0], name), name)
                        .count;
}

static bool fetch_anchors(Request *request, const LogNames *wanted, AnchorSet *anchors,
                          Error *error)
{
    for (size_t i = 0; i < request->stores.count; i++)
        if (!is_authority(request->stores.items[i]) &&
            !anchors_fetch(request->arena, request->stores.items[i], wanted, anchors, error))
            return false;
    return true;
}

static int exit_status(const Request *request, const bool holds[PROPERTY_COUNT])
{
    for (Property property = INTACT; property < PROPERTY_COUNT; property++) {
        if (!request->required[property] || holds[property])
            continue;
        if (property != INTACT)
            trouble_saying("the record is not %s, which --require asks for",
                           property_names[property]);
        return EXIT_FOUND;
    }
    return EXIT_FINE;
}

static void mention_overdue(const Request *request, AuditReport *report)
{
    const Context *context = &request->context;
    AnchorStatusList statuses = anchors_status(request->arena, context->home, context->policy);
    for (size_t i = 0; i < statuses.count; i++)
        if (statuses.items[i].overdue)
            str_list_add(request->arena, &report->sentences[ANCHORED],
                         arena_format(request->arena, "The anchor at %s is %s.",
                                      statuses.items[i].where.ptr, statuses.items[i].words.ptr));
}

/* Why options that ask for proof did not get it; NULL if they did. Anchors that were asked for and
 * are not there may be anchors that were removed. */
static const char *shortfall(const Request *request, const Audit *audit, const AnchorSet *set)
{
    const Invocation *invocation = request->invocation;
    int64_t found = audit->anchors.held + audit->anchors.later + audit->anchors.uncompared;
    bool wants_timestamp = option_given(invocation, "tsa-ca");
    for (size_t i = 0; i < request->stores.count; i++)
        wants_timestamp |= is_authority(request->stores.items[i]);
    if (set->stores.count && found == audit->anchors.timestamps)
        return "no anchor of this record was found";
    if (option_given(invocation, "key") && !audit->checkpoint_holds && audit->anchors.held == 0)
        return "nothing here is signed by that key";
    if (wants_timestamp && audit->anchors.timestamps == 0)
        return "nothing here has a timestamp from a trusted authority";
    if (request->max_lag_ms >= 0 && !audit->timing.first_anchor_ms)
        return audit->vouched_only ? "no authority or S3 server vouches for these records' time"
                                   : "no anchor covers these records, so their lag is not known";
    if (request->max_lag_ms >= 0 && audit->timing.lag_ms > request->max_lag_ms)
        return arena_format(request->arena, "the longest lag is %s, which is over --max-lag",
                            words_duration(request->arena, audit->timing.lag_ms).ptr)
            .ptr;
    return NULL;
}

static int verify_one(Request *request)
{
    Audit audit = audit_begin(request->arena, request->source.archives.items[0], &request->trusted);
    AnchorSet set = {0};
    Error error;
    if (audit.archive->kind == ARCHIVE_LEDGER &&
        (request->stores.count || option_given(request->invocation, "key") ||
         option_given(request->invocation, "roster")))
        return trouble_saying("keys and anchors vouch for seals, and a ledger alone has none; "
                              "verify its home or a bundle");
    if (!fetch_anchors(request, &audit.logs, &set, &error))
        return trouble(&error);
    AnchorSet stored = set;
    timestamps_read(request->arena, audit.archive, request->authorities, &set.anchors);
    if (set.anchors.count > stored.anchors.count)
        str_list_add(request->arena, &set.stores, STR(TIMESTAMPS_FOLDER "/"));
    const AnchorSet *anchors = set.stores.count ? &set : NULL;
    anchors_check_signatures(request->arena, &set.anchors, &audit.keys);
    audit.vouched_only = option_given(request->invocation, "vouched");
    audit_run(&audit, anchors, request->only);
    AuditReport report = audit_report(&audit, anchors);
    if (request->own_home)
        mention_overdue(request, &report);
    if (option_given(request->invocation, "json"))
        audit_report_print_json(&report);
    else
        audit_report_print(&report);
    if (audit_state(&audit) == CHAIN_UNREADABLE)
        return EXIT_TROUBLE;
    const char *lacking = shortfall(request, &audit, &stored);
    int status = exit_status(request, report.holds);
    if (status == EXIT_FINE && lacking)
        trouble_saying("%s", lacking);
    return lacking ? EXIT_FOUND : status;
}

static bool read_policies(const Request *request, StrList *policies, Error *error)
{
    *policies = option_values(request->invocation, "policy");
    for (size_t i = 0; i < policies->count; i++) {
        Str *policy = &policies->items[i];
        if (digest_from_hex(*policy, &(Digest){{0}}))
            continue;
        if (!file_read(request->arena, policy->ptr, POLICY_LIMIT, policy, error))
            return false;
        *policy = mask_text(request->arena, *policy);
    }
    return true;
}

static bool begin_edit(const Request *request, RosterEdit *edit, Error *error)
{
    StrList given = option_values(request->invocation, "roster");
    *edit = (RosterEdit){request->arena,
                         given.count ? given.items[0]
                                     : trust_roster_path(request->arena, request->context.policy),
                         option_value(request->invocation, "note")};
    return (edit->path.len && given.count < 2) ||
           fail(error,
                "--enrol, --retire and --acknowledge add to one roster; give it with --roster");
}

static bool enrol_and_retire(const Request *request, Error *error)
{
    StrList joining = option_values(request->invocation, "enrol");
    StrList leaving = option_values(request->invocation, "retire");
    RosterEdit edit;
    bool done = joining.count + leaving.count == 0 || begin_edit(request, &edit, error);
    for (size_t i = 0; done && i < joining.count; i++)
        done = roster_enrol(&edit, joining.items[i], &request->source, &request->stores, error);
    for (size_t i = 0; done && i < leaving.count; i++)
        done = roster_retire(&edit, leaving.items[i], error);
    return done;
}

static bool acknowledge(Request *request, const Fleet *fleet, Error *error)
{
    StrList names = option_values(request->invocation, "acknowledge");
    RosterEdit edit;
    bool done = begin_edit(request, &edit, error);
    for (size_t i = 0; done && i < names.count; i++)
        done = roster_acknowledge(&edit, names.items[i], fleet, error);
    return done && read_keys(request, error);
}

static int verify_fleet(Request *request)
{
    FleetRules rules = {.roster = &request->trusted,
                        .authorities = request->authorities,
                        .max_lag_ms = request->max_lag_ms,
                        .vouched_only = option_given(request->invocation, "vouched")};
    int64_t silence_ms = SILENT_AFTER_DAYS * DAY_MS;
    AnchorSet anchors = {0};
    Error error;
    if (!option_duration(request->invocation, "silent", &silence_ms, &error) ||
        !read_policies(request, &rules.policies, &error) ||
        !fetch_anchors(request, NULL, &anchors, &error))
        return trouble(&error);
    /* Without a roster this may be an archive, whose machines need not be running any more. */
    if (option_given(request->invocation, "silent") ||
        (request->trusted.keys.count && !option_given(request->invocation, "key")))
        rules.silent_before_ms = clock_now_ms() - silence_ms;
    Fleet fleet = fleet_verify(request->arena, &request->source, &anchors, &rules);
    if (option_given(request->invocation, "acknowledge")) {
        if (!acknowledge(request, &fleet, &error))
            return trouble(&error);
        fleet = fleet_verify(request->arena, &request->source, &anchors, &rules);
    }
    if (option_given(request->invocation, "json"))
        fleet_print_json(request->arena, &fleet, &rules);
    else
        fleet_print(request->arena, &fleet, &rules);
    FleetSummary summary = fleet_summary(&fleet);
    if (request->max_lag_ms >= 0 && !summary.troubled && summary.records == 0) {
        trouble_saying("no bundle is here, so no record's lag is known");
        return EXIT_FOUND;
    }
    return summary.troubled ? EXIT_FOUND : exit_status(request, summary.holds);
}

static bool options_fit_target(const Request *request, Error *error)
{
    for (size_t i = 0; !request->is_fleet && i < request->invocation->options.count; i++) {
        const char *name = request->invocation->options.items[i].option->name;
        if (str_in(str_from(name), "silent policy enrol retire acknowledge note"))
            return fail(error, "--%s is for a fleet's folder or s3:// prefix", name);
    }
    return true;
}

static int run(Invocation *invocation)
{
    Request request = {.invocation = invocation,
                       .arena = invocation->arena,
                       .context = context_open(invocation->arena, STR("")),
                       .max_lag_ms = -1,
                       .stores = option_values(invocation, "anchor")};
    Error error;
    bool ready = read_requirements(&request, &error) && choose_target(&request, &error) &&
                 options_fit_target(&request, &error) && enrol_and_retire(&request, &error) &&
                 read_keys(&request, &error) && read_authorities(&request, &error);
    int status = !ready             ? trouble(&error)
                 : request.is_fleet ? verify_fleet(&request)
                                    : verify_one(&request);
    authorities_free(request.authorities);
    return status;
}

const Verb verb_verify = {
    .name = "verify",
    .group = GROUP_AUDIT,
    .operands = "[SESSION|FILE]",
    .summary = "check that the record has not been changed",
    .description =
        "Checks every chain, seal, checkpoint and policy snapshot in the home, or one session, or "
        "a FILE: a ledger, a bundle or another home. It names the first bad record of each chain, "
        "and writes nothing. Four things are reported apart: intact (chains and seals agree), "
        "anchored (a checkpoint kept elsewhere covers the records), complete (sessions closed, "
        "every call gated, no gaps) and whole (no body erased).\n\n"
        "A record's lag runs from when it was recorded to when the first anchor that covers it was "
        "stored. Each time says who vouches for it: a timestamp authority, an S3 server, or nobody "
        "but the writer.\n\n"
        "Given a folder or an s3:// prefix of many machines' anchors and bundles, it names the "
        "machines that fell silent, run an old policy or forked their history, and the sessions "
        "that have no bundle. --enrol, --retire and --acknowledge first add a line to the "
        "roster.\n\n"
        "It exits 1 on tampering, on a shortfall that --require or --max-lag names, and when it "
        "finds no "
        "records.",
    .options =
        (const Option[]){
            {"anchor", "WHERE", "check every anchor in this folder, git remote or s3:// prefix", 0},
            {"key", "KEY", "trust this verifier key, or the ones in this file", 0},
            {"roster", "FILE", "trust the keys in this file (default: /etc/hooktally/roster)", 0},
            {"require", "LIST", "exit 1 unless these hold too: anchored,complete,whole", 0},
            {"max-lag", "DURATION", "exit 1 if any record waited longer for its first anchor", 0},
            {"vouched", NULL, "for --max-lag, count only an authority's or an S3 server's times",
             0},
            {"tsa-ca", "FILE", "trust only the timestamp authorities in this PEM file", 0},
            {"silent", "DURATION", "fleet: how long a machine may go unheard (with a roster: 7d)",
             0},
            {"policy", "FILE", "fleet: the policy file, or digest, that should be in force", 0},
            {"enrol", "WHO", "fleet: add this origin, key or key file to the roster; or all", 0},
            {"retire", "WHO", "fleet: expect no more from the machine of this origin or label", 0},
            {"acknowledge", "NAME", "fleet: set this junk object, or unlisted origin, aside", 0},
            {"note", "TEXT", "fleet: the label or reason for that line of the roster", 0},
            OPTION_FROM,
            OPTION_JSON,
            {0}},
    .examples =
        (const Example[]){
            {"hooktally verify", "check everything on this machine"},
            {"hooktally verify --anchor /mnt/audit --require anchored",
             "and that anchors cover it"},
            {"hooktally verify march.tar --key ana.pub", "check a bundle, offline"},
            {"hooktally verify s3://audit/agents --roster roster --policy policy.yaml",
             "check a fleet"},
            {0}},
    .run = run,
};
