#include "cli/audit/roster_edit.h"

#include <errno.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/verb.h"

enum { REMARK_LIMIT = 200 };

static bool read_roster(const RosterEdit *edit, Roster *roster, Str *text, Error *error)
{
    *roster = roster_new(edit->arena);
    *text = STR("");
    if (!file_read(edit->arena, edit->path.ptr, ROSTER_LIMIT, text, error))
        return error->code == ENOENT;
    return roster_add_text(roster, *text, error) || fail_within(error, "%s", edit->path.ptr);
}

static bool append_lines(const RosterEdit *edit, const StrList *lines, Error *error)
{
    Arena *arena = edit->arena;
    Roster roster;
    Str text;
    if (!read_roster(edit, &roster, &text, error))
        return false;
    /* A roster's lines end in a lone CR only if it has no LF at all. */
    const char *end = str_contains(text, STR("\r\n"))                         ? "\r\n"
                      : str_has_char(text, '\r') && !str_has_char(text, '\n') ? "\r"
                                                                              : "\n";
    Buf out = buf_new(arena);
    buf_add(&out, text);
    if (text.len && !str_ends(text, str_from(end)))
        buf_add(&out, str_from(end));
    for (size_t i = 0; i < lines->count; i++)
        buf_format(&out, "%s%s", lines->items[i].ptr, end);
    struct stat status;
    Str real = path_real(arena, path_resolve(arena, path_current(arena), edit->path));
    mode_t mode = stat(real.ptr, &status) == 0 ? status.st_mode & 0777 : 0644;
    if (lines->count && !file_replace(real.ptr, buf_str(&out), mode, SYNC_FULL, error))
        return false;
    for (size_t i = 0; i < lines->count; i++)
        trouble_saying("added to %s: %s", edit->path.ptr, lines->items[i].ptr);
    return true;
}

/* "START REMARK # NOTE", where only `start` can be relied on to hold no line break. */
static void add_line(const RosterEdit *edit, StrList *lines, Str start, Str remark, Str note)
{
    Arena *arena = edit->arena;
    remark = text_line(arena, edit->remark.len ? edit->remark : remark, REMARK_LIMIT);
    str_list_add(arena, lines,
                 arena_format(arena, "%s%s%s%s%s", start.ptr, remark.len ? " " : "", remark.ptr,
                              note.len ? " # " : "", text_line(arena, note, REMARK_LIMIT).ptr));
}

static bool is_listed(const KeyList *keys, const PublicKey *key)
{
    for (size_t i = 0; i < keys->count; i++)
        if (str_eq(keys->items[i].name, key->name) &&
            memcmp(keys->items[i].bytes, key->bytes, sizeof key->bytes) == 0)
            return true;
    return false;
}

/* Only the key that signed a bundle, of those that it carries. */
static void offer_from_bundle(Roster *offered, const Archive *archive)
{
    Arena *arena = offered->labels.arena;
    Roster carried = roster_new(arena);
    Str text;
    if (archive_read(archive, arena, STR(PUBLIC_KEYS_FILE), ROSTER_LIMIT, &text, NULL))
        roster_add_text(&carried, text, NULL);
    for (size_t i = 0; i < carried.keys.count; i++) {
        PublicKey *key = &carried.keys.items[i];
        if (!is_listed(&offered->keys, key) &&
            archive_is_signed(archive, arena, &(KeyList){key, 1, 1}, &(Checkpoint){0})) {
            *LIST_PUSH(arena, &offered->keys) = *key;
            map_put(&offered->labels, key->name)->value = (char *)archive->machine.ptr;
        }
    }
}

static bool offer_from_store(Roster *offered, Str where, Error *error)
{
    Arena *arena = offered->labels.arena;
    Store store;
    StoreObjectList objects;
    bool listed = store_open(arena, where, &store, error) &&
                  store_list(&store, STR(OFFER_SUFFIX), &objects, error);
    for (size_t i = 0; listed && i < objects.count; i++) {
        Str text;
        PublicKey key;
        if (store_get(&store, (Worker){0, arena}, &objects.items[i], CHECKPOINT_LIMIT, &text,
                      NULL) &&
            public_key_parse(arena, str_trim(text), &key, NULL) && !is_listed(&offered->keys, &key))
            *LIST_PUSH(arena, &offered->keys) = key;
    }
    store_close(&store);
    return listed;
}

/* Whoever can put in a store can offer a key in another machine's name. */
static bool choose_offers(const Roster *roster, Str who, Roster *offered, Error *error)
{
    Map origins = map_new(offered->labels.arena);
    size_t kept = 0;
    for (size_t i = 0; i < offered->keys.count; i++) {
        PublicKey key = offered->keys.items[i];
        if (!(str_is(who, "all") || str_eq(who, key.name)) || map_find(&roster->labels, key.name))
            continue;
        if (map_put(&origins, key.name)->number++)
            return fail(error,
                        "two keys are offered for %.*s; get the right one from that machine "
                        "with `hooktally anchor --print-key`, and give it to --enrol",
                        STR_ARG(key.name));
        offered->keys.items[kept++] = key;
    }
    offered->keys.count = kept;
    return kept || str_is(who, "all") || map_find(&roster->labels, who) ||
           fail(error,
                "no key for %s is in the store; run `hooktally anchor --enrol` on that machine",
                who.ptr);
}

static bool find_offers(const Roster *roster, Str who, const Source *source, const StrList *stores,
                        Roster *offered, Error *error)
{
    if (!str_is(who, "all") && file_exists(who.ptr))
        return roster_add_file(offered, who.ptr, error);
    if (str_has_char(who, '+'))
        return roster_add_line(offered, str_trim(who), error);
    for (size_t i = 0; i < source->archives.count; i++)
        offer_from_bundle(offered, source->archives.items[i]);
    for (size_t i = 0; i < stores->count; i++)
        if (!offer_from_store(offered, stores->items[i], error))
            return false;
    return choose_offers(roster, who, offered, error);
}

bool roster_enrol(const RosterEdit *edit, Str who, const Source *source, const StrList *stores,
                  Error *error)
{
    Arena *arena = edit->arena;
    Roster roster, offered = roster_new(arena);
    if (!read_roster(edit, &roster, &(Str){0}, error) ||
        !find_offers(&roster, who, source, stores, &offered, error))
        return false;
    StrList lines = {0};
    Str note = arena_format(arena, "enrolled %.10s", timestamp_format(clock_now_ms()).text);
    for (size_t i = 0; i < offered.keys.count; i++) {
        const PublicKey *key = &offered.keys.items[i];
        /* A line that starts so would be read as a comment. */
        if (!is_listed(&roster.keys, key) && key->name.ptr[0] != '#')
            add_line(edit, &lines, public_key_text(arena, key),
                     str_from(map_put(&offered.labels, key->name)->value), note);
    }
    return append_lines(edit, &lines, error);
}

bool roster_retire(const RosterEdit *edit, Str who, Error *error)
{
    Roster roster;
    if (!read_roster(edit, &roster, &(Str){0}, error))
        return false;
    StrList lines = {0};
    bool found = false;
    for (size_t i = 0; i < roster.labels.entries.count; i++) {
        const MapEntry *machine = &roster.labels.entries.items[i];
        if (!str_eq(who, machine->key) && !(who.len && str_is(who, machine->value)))
            continue;
        found = true;
        if (!map_find(&roster.retired, machine->key))
            add_line(edit, &lines,
                     arena_format(edit->arena, "retired %.*s %s", STR_ARG(machine->key),
                                  timestamp_format(clock_now_ms()).text),
                     STR(""), STR(""));
    }
    return (found || fail(error, "%s has no machine of the origin or label '%s'", edit->path.ptr,
                          who.ptr)) &&
           append_lines(edit, &lines, error);
}

static void add_junk(const RosterEdit *edit, Str what, const JunkList *junk, Map *seen,
                     StrList *lines)
{
    Arena *arena = edit->arena;
    Str when = arena_format(arena, "%.10s", timestamp_format(clock_now_ms()).text);
    for (size_t i = 0; i < junk->count; i++) {
        const Junk *object = &junk->items[i];
        if ((what.len == 0 || str_eq(path_name(what), path_name(object->name))) &&
            !map_put(seen, digest_bytes(&object->digest))->number++)
            add_line(edit, lines,
                     arena_format(arena, "acknowledged %s", digest_hex(object->digest).text),
                     STR(""),
                     arena_format(arena, "%s, %.*s", when.ptr, STR_ARG(path_name(object->name))));
    }
}

bool roster_acknowledge(const RosterEdit *edit, Str what, const Fleet *fleet, Error *error)
{
    if (what.len == 0)
        return fail(error, "the name given to --acknowledge is empty");
    StrList lines = {0};
    Map seen = map_new(edit->arena);
    add_junk(edit, what, &fleet->junk, &seen, &lines);
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i];
        bool all_of_it = machine->unlisted && str_eq(what, machine->origin);
        add_junk(edit, all_of_it ? STR("") : what, &machine->junk, &seen, &lines);
    }
    return (lines.count || fail(error,
                                "no junk in the store is called '%s'; an anchor that a listed "
                                "machine signed cannot be acknowledged",
                                what.ptr)) &&
           append_lines(edit, &lines, error);
}
