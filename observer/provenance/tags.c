#include "observer/provenance/tags.h"

#include "base/system/path.h"
#include "base/text/text.h"
#include "ledger/redact/redact.h"
#include "observer/provenance/arguments.h"
#include "observer/provenance/sources.h"
#include "observer/provenance/vocabulary.h"

enum { PREVIEW_CHARACTERS = 80, REDACTED_BEFORE_CUTTING = 16 << 10, LONGEST_PHRASE = 256 };

typedef struct {
    World *world;
    Home *home; /* NULL without a session */
    Search search;
} Tagger;

/* The spellings under which a value may have been indexed. */
typedef struct {
    Str value;
    Form form;
    Str path; /* absolute, if it may be a path */
    Str name; /* as it stands, if it may be anything else */
} Keys;

static Str within(Str path, Str folder)
{
    if (folder.len == 0 || !path_within(path, folder))
        return STR("");
    return str_skip(path, folder.len + (folder.len > 1));
}

static Keys keys_of(const World *world, const Argument *argument, Str value)
{
    Keys keys = {.value = value, .form = form_of(value)};
    if (argument->type == VALUE_FILE || keys.form == FORM_PATH ||
        (keys.form != FORM_URL && name_is_path(argument->field)))
        keys.path = form_path_key(world->arena, world->cwd, world->user_home, value);
    if (argument->type != VALUE_FILE) {
        keys.name = form_key(world->arena, value, keys.form);
        return keys;
    }
    /* `Makefile` does not look like a path where it is seen. */
    Str relative = within(keys.path, world->cwd);
    keys.form = FORM_PATH;
    if (relative.len && form_of(relative) != FORM_PATH)
        keys.name = relative;
    return keys;
}

static bool is_searched_in_text(const Argument *argument, const Keys *keys)
{
    return argument->type == VALUE_PACKAGE ||
           (!form_is_distinct(keys->form) && !keys->path.len && keys->value.len <= LONGEST_PHRASE);
}

static ValueSource in_text(Tagger *tagger, const char *trail, const Argument *argument,
                           const Keys *keys)
{
    if (!is_searched_in_text(argument, keys))
        return (ValueSource){0};
    bool any_case = argument->type == VALUE_PACKAGE || str_is(str_from(trail), PROMPT_TRAIL);
    return search_text(
        &tagger->search, trail,
        (TextQuery){keys->name, .far = argument->use >= USE_DESTINATION, .any_case = any_case});
}

static bool may_be_prefix(const Keys *keys)
{
    return keys->form == FORM_HEX || (keys->form == FORM_ID && is_digit(keys->name.ptr[0]));
}

static ValueSource better(ValueSource a, ValueSource b)
{
    return b.sighting.standing > a.sighting.standing ? b : a;
}

static ValueSource find_observed(Tagger *tagger, const Argument *argument, const Keys *keys)
{
    Search *search = &tagger->search;
    ValueSource source = keys->path.len ? search_index(search, SEEN, keys->path) : (ValueSource){0};
    if (keys->name.len && source.sighting.standing < STANDING_FIELD)
        source = better(source, search_index(search, SEEN, keys->name));
    if (!source.record && may_be_prefix(keys))
        source = search_prefix(search, SEEN, keys->name);
    if (source.sighting.standing < STANDING_TEXT)
        source = better(source, in_text(tagger, RESULT_TRAIL, argument, keys));
    return source;
}

/* People type a path from where they are, from the project's top, or from home. */
static ValueSource find_typed_path(Tagger *tagger, Str path)
{
    const World *world = tagger->world;
    Str from_home = within(path, world->user_home);
    Str spellings[] = {path, within(path, world->cwd), within(path, world->repo.worktree),
                       from_home.len ? path_join(world->arena, STR("~"), from_home) : STR("")};
    ValueSource source = {0};
    for (size_t i = 0; i < COUNT_OF(spellings) && !source.record; i++)
        if (spellings[i].len && (i == 0 || !str_eq(spellings[i], spellings[i - 1])))
            source = search_index(&tagger->search, TYPED, spellings[i]);
    if (!source.record && str_has_char(spellings[1], ' '))
        source = search_text(&tagger->search, PROMPT_TRAIL, (TextQuery){.value = spellings[1]});
    return source;
}

static ValueSource find_given(Tagger *tagger, const Argument *argument, const Keys *keys)
{
    Search *search = &tagger->search;
    ValueSource source = keys->path.len ? find_typed_path(tagger, keys->path) : (ValueSource){0};
    if (!source.record && keys->name.len)
        source = search_index(search, TYPED, keys->name);
    if (!source.record && may_be_prefix(keys))
        source = search_prefix(search, TYPED, keys->name);
    return source.record ? source : in_text(tagger, PROMPT_TRAIL, argument, keys);
}

static void cite(Tagger *tagger, ArgumentTag *tag, ArgumentKind kind, ValueSource source)
{
    tag->kind = kind;
    tag->source_seq = source.member > 0 ? 0 : source.record->seq;
    if (kind == ARGUMENT_GIVEN)
        return;
    tag->source_tool = source.record->tool;
    tag->source_call = source.record->call;
    tag->source_field = search_field_path(&tagger->search, source);
    tag->in_text = !source.sighting.whole;
    tag->projection =
        kind == ARGUMENT_OBSERVED ? projection_name(source.sighting.projection) : STR("");
}

/* A URL that nothing showed is still a stranger's if only a stranger named its page or its host. */
static bool is_at_untrusted_host(Tagger *tagger, Str key)
{
    Str wider[] = {url_key_page(key), url_key_host(key)};
    for (size_t i = 0; i < COUNT_OF(wider); i++) {
        if (search_index(&tagger->search, TYPED, wider[i]).record)
            return false;
        ValueSource source = search_index(&tagger->search, SEEN, wider[i]);
        if (source.record)
            return source.sighting.standing == STANDING_UNTRUSTED;
    }
    return false;
}

/* The same for a command's [user@]host, whose user is for the sender to choose. A host of a private
 * network does not look like one, so it is searched for as a word. */
static bool is_untrusted_login(Tagger *tagger, const Argument *argument)
{
    if (!argument->written.len || argument->type != VALUE_ANY || argument->use != USE_DESTINATION)
        return false;
    Str name = str_skip(argument->value, str_find_last_char(argument->value, '@') + 1);
    Keys host = form_of(name) == FORM_URL ? keys_of(tagger->world, argument, name)
                                          : (Keys){.value = name, .form = FORM_WORD, .name = name};
    return name.len && !str_in(name, "localhost 127.0.0.1") &&
           find_observed(tagger, argument, &host).sighting.standing == STANDING_UNTRUSTED &&
           !find_given(tagger, argument, &host).record;
}

static bool is_loopback(const Keys *keys)
{
    return keys->form == FORM_URL && str_in(url_key_host(keys->name), "//localhost //127.0.0.1");
}

static void tag_unsourced(Tagger *tagger, const Argument *argument, const Keys *keys,
                          ArgumentTag *tag)
{
    Search *search = &tagger->search;
    ValueSource folder =
        argument->creates ? search_index(search, SEEN, path_parent(keys->path)) : (ValueSource){0};
    const World *world = tagger->world;
    if (path_eq(keys->path, world->cwd) || path_eq(keys->path, world->repo.worktree)) {
        /* The host tells the model where it is, and no record shows that. */
        *tag = (ArgumentTag){.name = tag->name,
                             .use = tag->use,
                             .source_tool = STR("host"),
                             .source_field = STR("cwd")};
        if (tag->use == USE_DESTROY)
            tag->use = USE_OTHER;
    } else if (!search->lineage.complete) {
        tag->kind = ARGUMENT_UNKNOWN;
    } else if (folder.record) {
        cite(tagger, tag, ARGUMENT_INVENTED, folder);
    } else {
        tag->kind = ARGUMENT_ASSUMED;
        tag->untrusted = (keys->form == FORM_URL && is_at_untrusted_host(tagger, keys->name)) ||
                         is_untrusted_login(tagger, argument) ||
                         (argument->use == USE_DESTINATION && search_lost_untrusted(search));
    }
}

/* Listing things costs an agent nothing, so an id in a listing does not vouch for its deletion. */
static bool is_singled_out_by_stranger(Tagger *tagger, const Argument *argument, const Keys *keys)
{
    TextQuery query = {keys->name, .far = true, .in_prose = true};
    return argument->deletes_by_id &&
           search_text(&tagger->search, RESULT_TRAIL, query).sighting.standing ==
               STANDING_UNTRUSTED &&
           !find_given(tagger, argument, keys).record;
}

static bool is_spared(Tagger *tagger, const Argument *argument, const Keys *keys)
{
    bool is_citation =
        argument->carried && search_index(&tagger->search, VISITED, keys->name).record;
    return is_citation || is_loopback(keys);
}

static Str first_characters(Str text)
{
    size_t length = 0;
    for (int count = 0; length < text.len && count < PREVIEW_CHARACTERS; count++) {
        uint32_t code;
        size_t size = utf8_decode(str_skip(text, length), &code);
        length += size ? size : 1;
    }
    return str_take(text, length);
}

/* The index was built from redacted records, so a secret is looked up by its marker. */
static Str redacted(Tagger *tagger, const Argument *argument, Str text)
{
    text = str_take(text, REDACTED_BEFORE_CUTTING);
    return redact(tagger->home, tagger->world->arena, argument->field, text, NULL);
}

static ArgumentTag tag_of(Tagger *tagger, const Argument *argument)
{
    Arena *arena = tagger->world->arena;
    ArgumentTag tag = {.name = argument->name, .kind = ARGUMENT_UNKNOWN, .use = argument->use};
    tag.descriptive = argument->descriptive;
    if (!tagger->home)
        return tag;
    Str shown = redacted(tagger, argument, argument->value);
    Keys keys = keys_of(tagger->world, argument, argument->value);
    ValueSource seen = find_observed(tagger, argument, &keys);
    if (!seen.record && str_contains(shown, STR("[REDACTED:"))) {
        Keys marked = keys_of(tagger->world, argument, shown);
        seen = find_observed(tagger, argument, &marked);
    }
    ValueSource given = seen.sighting.standing < STANDING_TEXT ? find_given(tagger, argument, &keys)
                                                               : (ValueSource){0};
    if (seen.record || given.record)
        cite(tagger, &tag, seen.record ? ARGUMENT_OBSERVED : ARGUMENT_GIVEN,
             seen.record ? seen : given);
    else
        tag_unsourced(tagger, argument, &keys, &tag);
    tag.untrusted |= seen.sighting.standing == STANDING_UNTRUSTED && !given.record;
    tag.untrusted = (tag.untrusted || is_singled_out_by_stranger(tagger, argument, &keys)) &&
                    !is_spared(tagger, argument, &keys);
    tag.descriptive = argument->descriptive && tag.kind != ARGUMENT_OBSERVED;
    Str key = keys.path.len ? keys.path : keys.name;
    tag.digest = keyed_digest_hex(arena, keyed_digest(&tagger->home->key, "argument", key));
    if (argument->written.len)
        tag.preview = first_characters(redacted(tagger, argument, argument->written));
    else if (tag.kind >= ARGUMENT_INVENTED || tag.untrusted)
        tag.preview = first_characters(shown);
    return tag;
}

ArgumentTags tags_make(Session *session, World *world, const ToolCall *call, const Effects *effects)
{
    Arguments arguments = arguments_of(world, call, effects);
    ArgumentTags tags = {.untagged = arguments.left_out};
    if (arguments.list.count == 0)
        return tags;
    Tagger tagger = {world, session ? session->home : NULL, search_open(session, world->arena)};
    for (size_t i = 0; i < arguments.list.count; i++) {
        ArgumentTag tag = tag_of(&tagger, &arguments.list.items[i]);
        if (tag.untrusted || !arguments.list.items[i].carried)
            *LIST_PUSH(world->arena, &tags.list) = tag;
    }
    search_close(&tagger.search);
    return tags;
}

void tags_describe(Draft *call, const ArgumentTags *tags)
{
    int64_t counts[ARGUMENT_KINDS] = {[ARGUMENT_UNKNOWN] = tags->untagged};
    for (size_t i = 0; i < tags->list.count; i++)
        counts[tags->list.items[i].kind]++;
    if (tags->list.count == 0 && tags->untagged == 0)
        return;
    json_open_object(&call->head, "provenance");
    for (ArgumentKind kind = 0; kind < ARGUMENT_KINDS; kind++)
        if (counts[kind])
            json_put_int(&call->head, argument_kind_name(kind).ptr, counts[kind]);
    json_close_object(&call->head);
    arguments_write(tags, &call->body);
}

ArgumentTags tags_stored(Arena *arena, const Record *call)
{
    ArgumentTags tags = arguments_read(arena, json_get(record_body(call), "arguments"));
    int64_t counted = 0;
    for (JsonCursor at = json_each(record_head(call, "provenance")); json_next(&at);)
        counted += json_int(at.value, 0) & INT32_MAX;
    if (counted > (int64_t)tags.list.count)
        tags.untagged = counted - (int64_t)tags.list.count;
    return tags;
}
