#include "cli/report/patches.h"

#include "base/system/secret_path.h"
#include "base/text/diff.h"
#include "base/text/utf8.h"
#include "cli/terminal/words.h"
#include "ledger/redact/redact.h"

/* In bytes. Reading copies uses up room too, so a small change to a huge file is not free. */
enum { LONG_LINE = 1000, LEAD_IN = 60, READ_PER_ROOM = 16 };

#define CR_SIGN "\\r"

/* Lines of a diff that follow each other and have one sign. */
static Str take_run(Str *rest, char sign)
{
    Str start = *rest, line;
    while (rest->len && rest->ptr[0] == sign)
        str_next(rest, '\n', &line);
    return str_take(start, start.len - rest->len);
}

/* Whether, of the lines added and removed, some end with CRLF and some do not. */
static bool has_mixed_ends(Str hunks)
{
    bool seen[2] = {false, false};
    for (Str line; str_next(&hunks, '\n', &line);)
        if (STR_STARTS_ANY(line, "+", "-"))
            seen[str_ends(line, STR("\r"))] = true;
    return seen[0] && seen[1];
}

typedef struct {
    Buf out;
    bool shows_ends, is_short;
    size_t run_limit;
} Fitting;

/* A long line is shown from just before the place where it differs from `other`. */
static void add_line(Fitting *fitting, Str line, Str other)
{
    bool has_cr = str_ends(line, STR("\r"));
    Str text = str_skip(str_take(line, line.len - has_cr), 1), shown = text;
    size_t same = 0;
    other = str_skip(other, 1);
    buf_add(&fitting->out, str_take(line, 1));
    if (fitting->is_short && text.len > LONG_LINE) {
        while (same < text.len && same < other.len && text.ptr[same] == other.ptr[same])
            same++;
        if (same > LONG_LINE / 2) {
            text = str_skip(text, utf8_take(text, same - LEAD_IN).len);
            buf_add(&fitting->out, STR("…"));
        }
        shown = utf8_take(text, LONG_LINE);
    }
    buf_format(&fitting->out, "%.*s%s%s\n", STR_ARG(shown), shown.len < text.len ? "…" : "",
               has_cr && fitting->shows_ends ? CR_SIGN : "");
}

/* Each run has a limit of its own, so that what was removed leaves room for what was added. */
static void add_run(Fitting *fitting, Str run, Str others)
{
    size_t start = fitting->out.len;
    int64_t left_out = 0;
    for (Str line; str_next(&run, '\n', &line);) {
        Str other = {0};
        str_next(&others, '\n', &other);
        if (fitting->out.len - start > fitting->run_limit)
            left_out++;
        else
            add_line(fitting, line, other);
    }
    if (left_out)
        buf_format(&fitting->out, "\\ … %s, which `hooktally report --full` keeps\n",
                   words_count(fitting->out.arena, left_out, "more line").ptr);
}

static Str without_crs(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (Str piece; str_next(&text, '\r', &piece);)
        buf_add(&out, piece);
    return buf_str(&out);
}

static size_t put_patch(Buf *out, const Patches *patches, Str before, Str after)
{
    Arena *arena = out->arena;
    Str rest = diff_hunks(arena, before, after);
    Fitting fitting = {buf_new(arena), has_mixed_ends(rest), patches->limit != SIZE_MAX,
                       rest.len > patches->limit ? patches->limit / 3 : SIZE_MAX};
    if (fitting.shows_ends && str_eq(without_crs(arena, before), without_crs(arena, after)))
        buf_add(&fitting.out,
                STR("\\ Only line ends changed. " CR_SIGN " marks a line that ends with CRLF.\n"));
    while (rest.len) {
        Str removed = take_run(&rest, '-'), note = take_run(&rest, '\\');
        Str added = take_run(&rest, '+'), line;
        add_run(&fitting, removed, added);
        buf_add(&fitting.out, note);
        add_run(&fitting, added, removed);
        if (!STR_STARTS_ANY(rest, "-", "+") && str_next(&rest, '\n', &line))
            add_line(&fitting, line, STR(""));
    }
    json_put_str(out, "patch", buf_str(&fitting.out));
    return fitting.out.len < patches->limit ? fitting.out.len : patches->limit;
}

/* Gives the reason if there is no diff to put. */
static Str put_kept_patch(Buf *out, Patches *patches, const Change *change)
{
    Arena *arena = out->arena;
    Str before, after;
    Error error;
    if (!patches->kept)
        return STR("copies of files stay in the home that recorded them");
    if (path_is_secret(change->path))
        return STR("such a file holds secrets");
    if (patches->room <= 0)
        return STR("this page is full of diffs, and `hooktally report --full` keeps them all");
    if (!change_texts(arena, patches->kept, change, &before, &after, &error))
        return arena_copy(arena, str_from(error.message));
    patches->room -= (int64_t)((before.len + after.len) / READ_PER_ROOM);
    if (diff_is_binary(before) || diff_is_binary(after))
        return STR("it is not text");
    if (str_eq(before, after))
        return before.len ? STR("its content is the same") : STR("it is empty");
    before = redact(patches->home, arena, STR(""), before, NULL);
    after = redact(patches->home, arena, STR(""), after, NULL);
    patches->room -= (int64_t)put_patch(out, patches, before, after);
    return STR("");
}

static void put_file(Buf *out, Patches *patches, const Change *change)
{
    /* The store knows the true name of a path that the record has only in its redacted form. */
    Str path = patches->kept ? redact(patches->home, out->arena, STR("path"), change->path, NULL)
                             : change->path;
    json_open_object(out, NULL);
    json_put_str(out, "path", path);
    json_put_str(out, "change", change_kind(change));
    json_put_bool(out, "discarded", change->discarded);
    if (change->added != LINES_UNKNOWN) {
        json_put_int(out, "lines_added", change->added);
        json_put_int(out, "lines_removed", change->removed);
    }
    if (change->doubt)
        json_put_text(out, "doubt",
                      change->doubt == DOUBT_OVERLAP ? "other calls were running"
                                                     : "a person may have done it");
    if (patches->kept && version_has_content(&change->before) &&
        !kept_holds(patches->kept, change->repository, &change->before))
        json_put_text(out, "unkept", version_excuse(&change->before));
    json_put_some(out, "no_patch", put_kept_patch(out, patches, change));
    json_close_object(out);
}

void patches_put_files(Buf *out, Patches *patches, Json body)
{
    /* The store remembers what it was told to expect, so that must last as long as it does. */
    Kept *kept = patches->kept;
    Changes changes = changes_read(kept ? kept->arena : out->arena, kept, body);
    if (kept && patches->room > 0)
        changes_expect_texts(kept, &changes);
    Arena scratch = {0};
    json_open_array(out, "files");
    for (size_t i = 0; i < changes.count; i++, arena_reset(&scratch)) {
        Buf file = buf_new(&scratch);
        put_file(&file, patches, &changes.items[i]);
        json_put_raw(out, NULL, json_written(&file));
    }
    json_close_array(out);
    arena_free(&scratch);
}

static Str ended(Arena *arena, Str text)
{
    return text.len ? arena_format(arena, "%.*s\n", STR_ARG(text)) : text;
}

static void put_edit(Buf *out, const Patches *patches, Json edit)
{
    Arena *arena = out->arena;
    Str before = json_get_string(arena, edit, "old_string");
    Str after = json_get_string(arena, edit, "new_string");
    /* These are parts of a file, so where they stop is not where it ends. */
    if ((before.len && !str_ends(before, STR("\n"))) ||
        (after.len && !str_ends(after, STR("\n")))) {
        before = ended(arena, before);
        after = ended(arena, after);
    }
    json_open_object(out, NULL);
    put_patch(out, patches, before, after);
    json_close_object(out);
}

void patches_put_edits(Buf *out, const Patches *patches, Str tool, Json input)
{
    Json edits = json_get(input, "edits");
    bool is_one = str_is(tool, "Edit") && json_exists(json_get(input, "new_string"));
    if (!is_one && !(str_is(tool, "MultiEdit") && json_kind(edits) == JSON_ARRAY))
        return;
    json_open_array(out, "edits");
    if (is_one)
        put_edit(out, patches, input);
    for (JsonCursor at = json_each(edits); !is_one && json_next(&at);)
        put_edit(out, patches, at.value);
    json_close_array(out);
}
