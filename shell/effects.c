#include "shell/effects.h"

#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/walk/walk.h"

enum { MOST_PATHS_WRITTEN = 256 };

/* As bash reads a script. */
static Str without_nuls(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (Str piece; str_next(&text, '\0', &piece);)
        buf_add(&out, piece);
    return buf_str(&out);
}

bool shell_analyse(World *world, Str text, Effects *effects, Error *error)
{
    if (text.len > SHELL_MAX_BYTES)
        return fail(error, "the command is longer than %d MiB", SHELL_MAX_BYTES >> 20);
    if (str_has_char(text, '\0')) {
        effects->unparsed = STR("it holds a NUL byte");
        text = without_nuls(world->arena, text);
    }
    ShellWalk walk = walk_new(world, effects, text.len);
    ShellScope start = scope_save(&walk);
    walk_text(&walk, text, stream_unknown(0));
    scope_restore(&walk, start);
    return walk.limit.len == 0 || fail(error, "%.*s", STR_ARG(walk.limit));
}

void effects_add_path(World *world, Str path, Access access, Traits traits, Effects *effects)
{
    ShellWalk walk = walk_new(world, effects, path.len);
    ShellField field = field_known(path);
    if (world->user_home.len > 0 && (str_is(path, "~") || str_starts(path, STR("~/"))))
        field = field_concat(world->arena, field_known(world->user_home), field_skip(field, 1));
    PathEffect *effect = walk_touch(&walk, -1, field, access, traits);
    if (effect)
        effect->written = path;
}

void effects_add_file(World *world, Str path, Access access, Effects *effects)
{
    effects_add_path(world, path, access, 0, effects);
}

Reach effects_reach(const Effects *effects)
{
    if (effects->open || effects->unparsed.len > 0)
        return REACH_ANYTHING;
    Reach reach = REACH_NOTHING;
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        if (effect->access == ACCESS_READ)
            continue;
        if (effects->guessed || effects->background || effect->glob ||
            effect->place == PLACE_UNKNOWN)
            return REACH_ANYTHING;
        reach = REACH_NAMED;
    }
    return reach;
}

bool effect_reaches(const PathEffect *effect, Str path)
{
    if (!effect->glob)
        return effect->recursive ? path_within(path, effect->path) : path_eq(path, effect->path);
    GlobReach reach = glob_reach(effect->path, path);
    return reach == GLOB_SAME || (reach == GLOB_ABOVE && effect->recursive);
}

Str access_name(Access access)
{
    return access & ACCESS_DELETE  ? STR("delete")
           : access & ACCESS_WRITE ? STR("write")
                                   : STR("read");
}

Str place_name(Place place)
{
    switch (place) {
    case PLACE_PROJECT: return STR("project");
    case PLACE_TEMP: return STR("temp");
    case PLACE_ELSEWHERE: return STR("elsewhere");
    default: return STR("unknown");
    }
}

/* Changes come first, so that a long list loses only reads. */
void effects_write_paths(const Effects *effects, Buf *out)
{
    size_t written = 0;
    Map seen = map_new(out->arena);
    for (int reads = 0; reads <= 1; reads++) {
        for (size_t i = 0; i < effects->paths.count && written < MOST_PATHS_WRITTEN; i++) {
            const PathEffect *effect = &effects->paths.items[i];
            if ((effect->access == ACCESS_READ) != reads ||
                effect->traits & (TRAIT_REMOTE | TRAIT_CONTAINER))
                continue;
            MapEntry *entry = map_put(&seen, effect->path);
            if (entry->number & effect->access)
                continue;
            entry->number |= effect->access;
            if (written++ == 0)
                json_open_array(out, "paths");
            json_open_object(out, NULL);
            json_put_str(out, "path", effect->path);
            json_put_str(out, "access", access_name(effect->access));
            json_put_str(out, "place", place_name(effect->place));
            json_close_object(out);
        }
    }
    if (written > 0)
        json_close_array(out);
}
