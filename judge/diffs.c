#include "judge/diffs.h"

#include <inttypes.h>

#include "base/system/secret_path.h"
#include "base/text/diff.h"
#include "base/text/text.h"

/* Past MOST_FILES, the record's own totals would serve a reviewer as well as more names. */
enum { MOST_FILES = 100, LEAST_SHARE = 600, PATH_SHOWN = 500 };

/* Paths are as the record holds them, so redacted. */
static Changes changes_by_need(Arena *arena, Json body)
{
    Changes all = changes_read(arena, NULL, body), ordered = {0};
    for (int discarded = 1; discarded >= 0; discarded--)
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i].discarded == discarded)
                *LIST_PUSH(arena, &ordered) = all.items[i];
    return ordered;
}

static void add_heading(Buf *out, const Change *change)
{
    buf_format(out, "%s%s %s (", out->len ? "\n" : "", change_kind(change).ptr,
               text_line(out->arena, change->path, PATH_SHOWN).ptr);
    if (change->added == LINES_UNKNOWN)
        buf_add(out, STR("lines not counted"));
    else
        buf_format(out, "+%" PRId64 " -%" PRId64, change->added, change->removed);
    buf_format(out, "%s%s)", change->discarded ? ", discarded work" : "",
               change->doubt ? ", perhaps not by this call" : "");
}

static void add_rest(Buf *out, const Changes *changes)
{
    if (changes->count > MOST_FILES)
        buf_format(out, "\n[and %zu more files]", changes->count - MOST_FILES);
}

void diffs_add_headings(Buf *out, Json body)
{
    Changes changes = changes_by_need(out->arena, body);
    for (size_t i = 0; i < changes.count && i < MOST_FILES; i++)
        add_heading(out, &changes.items[i]);
    add_rest(out, &changes);
}

/* Each version is redacted whole, since a hunk may hold only the middle of a key. */
static bool add_hunks(Buf *out, Kept *kept, Redaction redaction, const Change *change, size_t limit)
{
    if (path_is_secret(change->path)) {
        buf_add(out, STR("\n[no diff: such a file holds secrets]"));
        return false;
    }
    Arena scratch = {0};
    Str before, after, hunks = {0};
    bool is_kept = change_texts(&scratch, kept, change, &before, &after, NULL);
    bool is_text = is_kept && !diff_is_binary(before) && !diff_is_binary(after);
    if (is_text)
        hunks = diff_hunks(&scratch, redaction.apply(redaction.context, &scratch, before),
                           redaction.apply(redaction.context, &scratch, after));
    else
        buf_add(out, is_kept ? STR("\n[no diff: not text]") : STR("\n[no diff: not kept]"));
    hunks.len -= str_ends(hunks, STR("\n"));
    Str shown = utf8_take(hunks, limit);
    buf_add(out, shown.len ? STR("\n") : STR(""));
    buf_add(out, shown);
    if (shown.len < hunks.len)
        buf_format(out, "\n[... %zu bytes trimmed ...]", hunks.len - shown.len);
    arena_free(&scratch);
    return is_text && shown.len == hunks.len;
}

Str diffs_text(Arena *arena, Kept *kept, Redaction redaction, Json body, size_t limit,
               bool *is_whole)
{
    Changes changes = changes_by_need(arena, body), listed = changes;
    listed.count = changes.count < MOST_FILES ? changes.count : MOST_FILES;
    changes_expect_texts(kept, &listed);
    *is_whole = listed.count == changes.count;
    Buf out = buf_new(arena);
    for (size_t i = 0; i < listed.count; i++) {
        add_heading(&out, &listed.items[i]);
        size_t left = out.len < limit ? limit - out.len : 0, share = left / (listed.count - i);
        share = share > LEAST_SHARE ? share : left < LEAST_SHARE ? left : LEAST_SHARE;
        *is_whole &= share && add_hunks(&out, kept, redaction, &listed.items[i], share);
    }
    add_rest(&out, &changes);
    return buf_str(&out);
}

static Str path_in_heading(Str heading)
{
    Str path = str_skip(heading, str_find_char(heading, ' ') + 1);
    return str_trim(str_take(path, str_find_last_char(path, '(')));
}

static int64_t first_new_line(Str hunk)
{
    Str digits = str_skip(hunk, str_find_char(hunk, '+') + 1);
    size_t length = 0;
    while (length < digits.len && is_digit(digits.ptr[length]))
        length++;
    int64_t number = 0;
    str_to_int(str_take(digits, length), &number);
    return number;
}

Str diffs_locate(Str text, size_t line, int64_t *number)
{
    Str path = {0}, row;
    int64_t next = 0;
    *number = 0;
    for (size_t at = 0; at <= line && str_next(&text, '\n', &row); at++) {
        if (STR_STARTS_ANY(row, "added ", "modified ", "deleted ")) {
            path = path_in_heading(row);
            next = 0;
        } else if (str_starts(row, STR("@@"))) {
            next = first_new_line(row);
        }
        *number = next;
        next += next && STR_STARTS_ANY(row, "+", " ");
    }
    return path;
}
