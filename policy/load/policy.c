/* Loading the layers. One pass of SHA-256 runs over the snapshot without building it: its state
 * after each file is cached with that file, and its end is the policy's digest. */
#include <errno.h>
#include <string.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "policy/load/cache.h"
#include "policy/load/compile.h"
#include "policy/load/grants.h"
#include "policy/load/layers.h"
#include "policy/load/mask.h"
#include "policy/load/packs.h"

typedef struct {
    Policy *policy;
    bool bulk;
    Hasher hasher;
} Loader;

/* A source's part of the snapshot is its heading, its text and its footing. */
static Str heading(Arena *arena, Layer layer, Str text)
{
    Buf out = buf_new(arena);
    buf_add(&out, STR("--- # "));
    buf_add(&out, layer_name(layer));
    buf_add(&out, STR(", bytes: "));
    buf_add_int(&out, (int64_t)text.len);
    buf_add_char(&out, '\n');
    return buf_str(&out);
}

static Str footing(const PolicyFile *source)
{
    if (!source->image)
        return STR("\n# never loaded\n");
    return source->trusted ? STR("\n") : STR("\n# not trusted\n");
}

/* A user could forge what is in their own home, so it holds nothing of the managed file's. */
static Str cache_for(const Policy *policy, const PolicyFile *source)
{
    return source->layer == LAYER_MANAGED ? place_managed() : policy->state;
}

static Digest digest_so_far(Hasher hasher)
{
    return hasher_finish(&hasher);
}

static void drop_image(PolicyFile *source)
{
    if (source->mapped)
        policy_cache_unmap_image(source->image);
    source->image = NULL;
    source->mapped = false;
}

/* Whether the source has a cached image that was made as this layer, after these same files. */
static bool cached_in_place(const Loader *loader, const PolicyFile *source)
{
    return source->image && source->image->origin.layer == source->layer &&
           digest_eq(source->image->origin.before, digest_so_far(loader->hasher));
}

/* Compiles the source's text, and works out what it adds to the digest. */
static Image *compile_source(const Loader *loader, const PolicyFile *source, ImageOrigin *origin,
                             Error *error)
{
    Arena *arena = loader->policy->arena;
    Str masked;
    Image *image = compile_file(arena, source->file, source->layer, source->text, &masked, error);
    if (!image)
        return NULL;
    origin->hasher = loader->hasher;
    hasher_add(&origin->hasher, heading(arena, source->layer, masked));
    hasher_add(&origin->hasher, masked);
    return image;
}

/* On entry the source may hold the cached image, which is kept if it is this text's. */
static bool load_text(Loader *loader, PolicyFile *source, Str text, uint64_t stamp, bool keep,
                      Error *error)
{
    Arena *arena = loader->policy->arena;
    source->text = text;
    ImageOrigin origin = {
        .before = digest_so_far(loader->hasher), .layer = source->layer, .stamp = stamp};
    const Image *cached = source->image;
    bool current =
        cached && cached_in_place(loader, source) && digest_eq(cached->content, sha256(text));
    if (current)
        origin.hasher = cached->origin.hasher;
    if (!current || (keep && stamp && stamp != cached->origin.stamp)) {
        Image *image = current ? memcpy(arena_alloc(arena, cached->size), cached, cached->size)
                               : compile_source(loader, source, &origin, error);
        if (!image)
            return false;
        image_seal(image, &origin);
        drop_image(source);
        source->image = image;
        if (keep)
            policy_cache_remember(arena, cache_for(loader->policy, source), source);
    }
    loader->hasher = origin.hasher;
    return true;
}

/* A hook does not even read a file that is as it was when it was cached. */
static bool load_current(Loader *loader, PolicyFile *source, bool keep, Error *error)
{
    Arena *arena = loader->policy->arena;
    uint64_t stamp = keep && !loader->bulk ? policy_cache_stamp(source->file) : 0;
    source->image = policy_cache_map_image(arena, cache_for(loader->policy, source), source->file);
    source->mapped = source->image != NULL;
    if (stamp && cached_in_place(loader, source) && stamp == source->image->origin.stamp) {
        loader->hasher = source->image->origin.hasher;
        return true;
    }
    Str text;
    return file_read(arena, source->file.ptr, POLICY_FILE_LIMIT, &text, error) &&
           load_text(loader, source, text, stamp, keep, error);
}

static void fall_back(Loader *loader, PolicyFile *source, const Error *error)
{
    Policy *policy = loader->policy;
    Str text;
    bool stands_in =
        policy_cache_last_good(policy->arena, cache_for(policy, source), source->file, &text) &&
        load_text(loader, source, text, 0, false, NULL);
    if (!stands_in) {
        drop_image(source);
        source->text = STR("");
        hasher_add(&loader->hasher, heading(policy->arena, source->layer, source->text));
    }
    source->problem = arena_copy(policy->arena, str_from(error->message));
    policy->problem = arena_format(policy->arena, "%.*s%s%s; %s", STR_ARG(policy->problem),
                                   policy->problem.len ? "; " : "", error->message,
                                   stands_in ? "its last good version stays in force"
                                             : "until it is fixed, every call is held");
}

static bool is_trusted(const Policy *policy, const PolicyFile *source)
{
    if (source->layer != LAYER_PROJECT)
        return true;
    return source->image && policy->state.len &&
           file_exists(grant_trust_marker(policy->arena, policy->state, source->file,
                                          source->image->content)
                           .ptr);
}

/* A link whose target is gone is a broken policy, not an absent one. */
static bool is_absent(Str file)
{
    struct stat status;
    return file.len == 0 ||
           (lstat(file.ptr, &status) != 0 && (errno == ENOENT || errno == ENOTDIR));
}

static const PolicyFile *load_file(Loader *loader, Layer layer, Str file, bool keep, bool foreign)
{
    Policy *policy = loader->policy;
    PolicyFile *source = LIST_PUSH(policy->arena, &policy->sources);
    *source = (PolicyFile){.layer = layer, .file = file};
    Error error;
    if (!load_current(loader, source, keep, &error))
        fall_back(loader, source, &error);
    source->trusted = !foreign && is_trusted(policy, source);
    hasher_add(&loader->hasher, footing(source));
    return source;
}

static Str choose_state(const Policy *policy)
{
    Str home = json_get_string(policy->arena, policy->managed, "home");
    if (home.len == 0 && !policy_locks(policy, "home"))
        return place_state(policy->arena);
    home = home.len ? home : STR("~/.local/state/hooktally");
    Str base = str_eat(&home, STR("~/")) ? place_user_home(policy->arena) : STR("/");
    return base.len ? path_resolve(policy->arena, base, home) : STR("");
}

static void load_managed(Loader *loader, bool keep)
{
    Policy *policy = loader->policy;
    Str file = path_join(policy->arena, place_managed(), STR("policy.yaml"));
    const Image *image =
        is_absent(file) ? NULL : load_file(loader, LAYER_MANAGED, file, keep, false)->image;
    if (image)
        policy->managed = image_json(image, image->settings);
}

Policy *policy_load(Arena *arena, const PolicyRequest *request)
{
    Policy *policy = ARENA_NEW(arena, Policy);
    *policy = (Policy){.arena = arena, .patterns = ARENA_NEW(arena, Patterns)};
    *policy->patterns = patterns_new(arena, request->bulk);
    *LIST_PUSH(arena, &policy->sources) = (PolicyFile){.image = packs_image(), .trusted = true};
    Loader loader = {policy, request->bulk, packs_hasher()};
    load_managed(&loader, !request->read_only || request->keep_managed);
    policy->state = choose_state(policy);

    bool is_draft = request->user_file.len > 0;
    Str user_file = is_draft ? arena_copy(arena, request->user_file) : place_user_policy(arena);
    if (is_draft || !is_absent(user_file))
        load_file(&loader, LAYER_USER, user_file, !is_draft && !request->read_only, false);
    ProjectFiles files = project_files_find(arena, request);
    for (size_t i = 0; i < files.count; i++)
        if (!path_eq(files.items[i].path, user_file))
            load_file(&loader, LAYER_PROJECT, files.items[i].path, !request->read_only,
                      files.items[i].foreign);

    policy->digest = digest_hex(hasher_finish(&loader.hasher));
    policy->settings = settings_merge(policy);
    return policy;
}

void policy_release(Policy *policy)
{
    if (!policy)
        return;
    patterns_release(policy->patterns);
    for (size_t i = 0; i < policy->sources.count; i++)
        drop_image(&policy->sources.items[i]);
    policy->sources.count = 0;
}

Str policy_problem(const Policy *policy)
{
    return policy->problem.len ? policy->problem : STR("");
}

bool policy_managed_is_kept(const Policy *policy)
{
    for (size_t i = 0; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        if (source->layer == LAYER_MANAGED && !source->problem.len)
            return source->mapped;
    }
    return true;
}

Str policy_state_folder(const Policy *policy)
{
    return policy->state;
}

Str policy_digest(const Policy *policy)
{
    return digest_hex_str(&policy->digest);
}

/* A file that was not read may have changed since, but its cached text is its last good one. */
static Str text_in_force(Arena *arena, const Policy *policy, const PolicyFile *source)
{
    Str text = source->text;
    if (!text.ptr && !(file_read(arena, source->file.ptr, POLICY_FILE_LIMIT, &text, NULL) &&
                       digest_eq(sha256(text), source->image->content)))
        policy_cache_last_good(arena, cache_for(policy, source), source->file, &text);
    return text;
}

Str policy_snapshot(Arena *arena, const Policy *policy)
{
    Buf out = buf_new(arena);
    buf_add(&out, packs_snapshot());
    for (size_t i = 1; i < policy->sources.count; i++) {
        const PolicyFile *source = &policy->sources.items[i];
        Str text = mask_text(arena, text_in_force(arena, policy, source));
        buf_add(&out, heading(arena, source->layer, text));
        buf_add(&out, text);
        buf_add(&out, footing(source));
    }
    return buf_str(&out);
}
