#include "keep/change.h"

#include <limits.h>

#include "base/system/path.h"

bool change_is_of_file(const Change *change)
{
    return version_has_content(&change->before) || version_has_content(&change->after);
}

Str change_kind(const Change *change)
{
    bool of_file = change_is_of_file(change);
    bool was = of_file ? version_has_content(&change->before) : change->before.mode != 0;
    bool is = of_file ? version_has_content(&change->after) : change->after.mode != 0;
    return !was ? STR("added") : !is ? STR("deleted") : STR("modified");
}

void change_write(Buf *out, const Change *change, const Digest *name)
{
    json_open_object(out, NULL);
    json_put_str(out, "path", change->path);
    if (name)
        json_put_text(out, "path_sha256", digest_hex(*name).text);
    json_put_str(out, "change", change_kind(change));
    version_write(out, "before", &change->before);
    version_write(out, "after", &change->after);
    if (change->added != LINES_UNKNOWN) {
        json_put_int(out, "added", change->added);
        json_put_int(out, "removed", change->removed);
    }
    if (change->discarded)
        json_put_bool(out, "discarded", true);
    if (change->doubt)
        json_put_text(out, "unsure", change->doubt == DOUBT_OVERLAP ? "overlap" : "person");
    json_close_object(out);
}

/* Without the true name nothing can be put back, so the versions count as not kept. */
static void recover_path(Arena *arena, Kept *kept, Json digest, Change *change)
{
    Digest name;
    Str path;
    if (kept && digest_from_hex(json_raw_string(digest), &name) &&
        kept_read_copy(arena, kept, name, PATH_MAX, &path, NULL))
        change->path = path;
    else
        change->before.custody = change->after.custody = UNKEPT_FAILED;
}

static void read_list(Arena *arena, Kept *kept, Json list, Str repository, Changes *changes)
{
    enum { PATH, NAME, BEFORE, AFTER, ADDED, REMOVED, DISCARDED, UNSURE, MEMBERS };
    for (JsonCursor at = json_each(list); json_next(&at);) {
        Json item[MEMBERS];
        json_pick(at.value, "path path_sha256 before after added removed discarded unsure", item);
        Change change = {.path = arena_copy(arena, json_string(arena, item[PATH])),
                         .before = version_read(item[BEFORE]),
                         .after = version_read(item[AFTER]),
                         .added = json_int(item[ADDED], LINES_UNKNOWN),
                         .removed = json_int(item[REMOVED], LINES_UNKNOWN),
                         .discarded = json_is_true(item[DISCARDED]),
                         .repository = repository};
        if (json_exists(item[UNSURE]))
            change.doubt = json_is(item[UNSURE], "overlap") ? DOUBT_OVERLAP : DOUBT_PERSON;
        if (json_exists(item[NAME]))
            recover_path(arena, kept, item[NAME], &change);
        if (path_is_absolute(change.path) && !str_has_char(change.path, '\0'))
            *LIST_PUSH(arena, changes) = change;
    }
}

static Changes read_body(Arena *arena, Kept *kept, Json body, bool with_folders)
{
    enum { REPOSITORY, FILES, FOLDERS, MEMBERS };
    Json members[MEMBERS];
    json_pick(body, "git_dir files folders", members);
    Str repository = arena_copy(arena, json_string(arena, members[REPOSITORY]));
    Changes changes = {0};
    read_list(arena, kept, members[FILES], repository, &changes);
    if (with_folders)
        read_list(arena, kept, members[FOLDERS], repository, &changes);
    return changes;
}

Changes changes_read(Arena *arena, Kept *kept, Json body)
{
    return read_body(arena, kept, body, false);
}

Changes changes_read_with_folders(Arena *arena, Kept *kept, Json body)
{
    return read_body(arena, kept, body, true);
}

static bool read_text(Arena *arena, Kept *kept, const Change *change, const FileVersion *version,
                      Str *text, Error *error)
{
    *text = STR("");
    if (!version_has_content(version))
        return true;
    if (version->size > CHANGE_TEXT_LIMIT)
        return fail(error, "it is larger than %d MiB", CHANGE_TEXT_LIMIT >> 20);
    return kept_read(arena, kept, change->repository, version, text, error);
}

bool change_texts(Arena *arena, Kept *kept, const Change *change, Str *before, Str *after,
                  Error *error)
{
    return read_text(arena, kept, change, &change->before, before, error) &&
           read_text(arena, kept, change, &change->after, after, error);
}

void changes_expect_texts(Kept *kept, const Changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const Change *change = &changes->items[i];
        if (change->before.size > CHANGE_TEXT_LIMIT || change->after.size > CHANGE_TEXT_LIMIT)
            continue;
        kept_expect(kept, change->repository, &change->before);
        kept_expect(kept, change->repository, &change->after);
    }
}
