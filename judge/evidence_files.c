/* Evidence that the ledger does not hold: diffs from kept copies, and instruction files. Neither is
 * stored redacted, so all of it goes through redacted() here. */
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/diff.h"
#include "judge/diffs.h"
#include "judge/evidence.h"
#include "judge/testimony.h"
#include "ledger/redact/redact.h"

#define INSTRUCTION_FILES                                                                          \
    "AGENTS.md CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md GEMINI.md "                             \
    ".github/copilot-instructions.md .cursorrules"
enum { INSTRUCTION_FILE_LIMIT = 1 << 20 };

typedef struct {
    Evidence *evidence;
    Home *home;
    Kept *kept;
    Map first_changes; /* an instruction file's path to the first record that changed it */
} Files;

static bool is_known_secret(void *context, Str digest)
{
    return map_find(context, digest) != NULL;
}

static Str redacted(void *context, Arena *arena, Str text)
{
    Files *files = context;
    Redacted so_far = {.earlier = {is_known_secret, &files->evidence->secrets},
                       .follows_secrets = true};
    return redact(files->home, arena, STR(""), text, &so_far);
}

static void set_text(Evidence *evidence, Exhibit *exhibit, Str text, size_t limit)
{
    exhibit->from_files = arena_copy(evidence->arena, text);
    exhibit_set_text(evidence->arena, exhibit, text, limit, evidence->limits.line);
}

/* An edit would else be shown twice. The diff is the truer of the two, and has line numbers. */
static void shorten_edit(Arena *scratch, Evidence *evidence, const Exhibit *change)
{
    Exhibit *call = evidence_exhibit(evidence, change->of);
    if (!call || !(call->roles & ROLE_EDIT) || call->roles & ROLE_WARNING)
        return;
    Str field = exhibit_edited_file(scratch, call);
    /* The record may be about some other file that changed meanwhile. */
    if (!field.len || !str_contains(change->from_files, path_name(field)))
        return;
    Str text = arena_format(scratch, "%.*s\n[the rest is in its change]", STR_ARG(field));
    exhibit_set_text(evidence->arena, call, text, AUTHORED_LIMIT, evidence->limits.line);
}

static void note_changed_instructions(Arena *scratch, Files *files, const Record *record)
{
    Changes changes = changes_read(scratch, NULL, record_body(record));
    for (size_t i = 0; i < changes.count; i++) {
        Str path = changes.items[i].path;
        if (str_ends_in(path, INSTRUCTION_FILES) && !map_find(&files->first_changes, path))
            map_put(&files->first_changes, path)->number = record->seq;
    }
}

static bool add_diff(Arena *scratch, Files *files, Exhibit *exhibit, Error *error)
{
    Evidence *evidence = files->evidence;
    Record record;
    if (!evidence_record(scratch, evidence, exhibit->seq, &record, error))
        return false;
    /* Escapes make a line longer than its text. */
    size_t limit = evidence->limits.line * 2 / 3;
    limit = limit < AUTHORED_LIMIT ? limit : AUTHORED_LIMIT;
    bool is_whole;
    Str text = diffs_text(scratch, files->kept, (Redaction){redacted, files}, record_body(&record),
                          limit, &is_whole);
    if (!text.len)
        return true;
    set_text(evidence, exhibit, text, 2 * limit);
    exhibit->trimmed |= !is_whole;
    if (!exhibit->trimmed)
        shorten_edit(scratch, evidence, exhibit);
    note_changed_instructions(scratch, files, &record);
    return true;
}

/* What the file held before the session first changed it. */
static Str read_original(Arena *scratch, Files *files, Str path, int64_t seq)
{
    Record record;
    Changes changes = evidence_record(scratch, files->evidence, seq, &record, NULL)
                          ? changes_read(scratch, NULL, record_body(&record))
                          : (Changes){0};
    for (size_t i = 0; i < changes.count; i++) {
        Change change = changes.items[i];
        Str before, after;
        change.after = (FileVersion){0};
        if (str_eq(change.path, path) && S_ISREG(change.before.mode) &&
            change_texts(scratch, files->kept, &change, &before, &after, NULL))
            return before;
    }
    return STR("");
}

/* A link is followed only to Markdown in the project, or an agent could have any file sent. */
static Str read_instructions(Arena *scratch, Files *files, Str folder, Str name, bool *is_newer)
{
    Str path = path_join(scratch, folder, name), real = path_real(scratch, path), text;
    bool is_safe = path_eq(real, path) || (path_within(real, folder) && str_ends(real, STR(".md")));
    const MapEntry *change = map_find(&files->first_changes, path);
    if (!change && is_safe)
        change = map_find(&files->first_changes, real);
    if (change)
        return read_original(scratch, files, change->key, change->number);
    struct stat status;
    if (!is_safe || stat(real.ptr, &status) != 0 ||
        !file_read(scratch, real.ptr, INSTRUCTION_FILE_LIMIT, &text, NULL))
        return STR("");
    *is_newer = file_modified_ms(&status) > files->evidence->exhibits.items[0].time_ms;
    return text;
}

static void add_folder(Buf *out, Files *files, Str folder, StrList *seen)
{
    Arena *scratch = out->arena;
    if (!path_is_absolute(folder))
        return;
    folder = path_real(scratch, folder);
    for (Str names = STR(INSTRUCTION_FILES), name; str_next(&names, ' ', &name);) {
        bool is_newer = false;
        Str text = read_instructions(scratch, files, folder, name, &is_newer);
        text = str_trim(str_without_bom(text));
        if (!text.len || diff_is_binary(text) || str_list_has(seen, text))
            continue;
        str_list_add(scratch, seen, text);
        buf_format(out, "\n%.*s%s:\n", STR_ARG(name),
                   is_newer ? ", changed since the session began, perhaps by the agent" : "");
        buf_add(out, redacted(files, scratch, text));
    }
}

/* They join the record of the session's start. */
static bool add_instructions(Arena *scratch, Files *files, Error *error)
{
    Evidence *evidence = files->evidence;
    Exhibit *start = evidence_exhibit(evidence, 1);
    Record record;
    Testimony testimony;
    if (!start || !evidence_record(scratch, evidence, 1, &record, error))
        return !start;
    if (!record_is(&record, KIND_SESSION) || !testimony_of(scratch, &record, &testimony))
        return true;
    Buf text = buf_new(scratch);
    buf_add(&text, testimony.text);
    StrList seen = {0};
    add_folder(&text, files, json_get_string(scratch, record_body(&record), "worktree"), &seen);
    add_folder(&text, files, json_get_string(scratch, record_body(&record), "cwd"), &seen);
    if (!seen.count)
        return true;
    start->roles |= ROLE_INSTRUCTIONS;
    start->head = arena_format(scratch, "%.*s%s", STR_ARG(start->head), INSTRUCTIONS_MARK);
    set_text(evidence, start, buf_str(&text), INSTRUCTIONS_LIMIT);
    return true;
}

bool evidence_add_files(Evidence *evidence, Home *home, Error *error)
{
    Arena *arena = evidence->arena, scratch = {0};
    if (!session_is_own(arena, home, evidence->session) || !home_load_key(home, false, NULL))
        return true;
    Files files = {evidence, home, kept_open(arena, home->path), map_new(arena)};
    bool added = true, has_instructions = false;
    for (size_t i = 0; added && i < evidence->exhibits.count; i++) {
        Exhibit *exhibit = &evidence->exhibits.items[i];
        has_instructions |= (exhibit->roles & ROLE_INSTRUCTIONS) != 0;
        if (exhibit->roles & ROLE_CHANGE)
            added = add_diff(&scratch, &files, exhibit, error);
        arena_reset(&scratch);
    }
    added = added && (has_instructions || add_instructions(&scratch, &files, error));
    kept_close(files.kept);
    arena_free(&scratch);
    return added;
}
