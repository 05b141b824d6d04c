#include "ledger/redact/redact.h"

#include <stdlib.h>

#include "base/json/json_write.h"
#include "base/map.h"
#include "base/text/regex.h"
#include "ledger/redact/secrets.h"

enum { MARKER_DIGEST_BYTES = 6, LONGEST_KIND = 16, SHORTEST_UNCHECKED = 8 };
enum { SHORTEST_FOLLOWED = 6, MOST_FOLLOWED = 16, MOST_LIVE = 64 };

/* The user's own patterns, compiled on first use. */
struct Redactor {
    LIST(Regex *) patterns;
    size_t managed; /* how many of them, at the start, are the administrator's */
};

static const Redactor *redactor_of(Home *home)
{
    if (home->redactor)
        return home->redactor;
    home->redactor = ARENA_NEW(home->arena, Redactor);
    home->redactor->managed = json_count(home->managed_redaction);
    for (JsonCursor at = json_each(home->redaction); json_next(&at);) {
        Str pattern = json_string(home->arena, at.value);
        Regex *regex = regex_compile(home->arena, pattern, REGEX_SEARCH, NULL);
        if (regex) /* the policy loader has refused any that is not */
            *LIST_PUSH(home->arena, &home->redactor->patterns) = regex;
    }
    return home->redactor;
}

static void find_pattern(SecretSearch *search, Regex *pattern)
{
    Str text = search->text, match;
    for (size_t start = 0; start < text.len;) {
        RegexResult result = regex_find(pattern, text, start, &match);
        if (result == REGEX_GAVE_UP)
            secrets_add_runs(search, str_skip(text, start), SHORTEST_UNCHECKED, "unchecked");
        if (result != REGEX_MATCH || !match.ptr)
            return;
        secrets_add_runs(search, match, 1, "custom");
        size_t end = (size_t)(match.ptr - text.ptr) + match.len;
        start = end > start ? end : start + 1;
    }
}

/* By place; of two that start together, the longer, then the one with a kind of its own. */
static int compare_secrets(const void *first, const void *second)
{
    const Secret *a = first, *b = second;
    if (a->text.ptr != b->text.ptr)
        return a->text.ptr < b->text.ptr ? -1 : 1;
    if (a->text.len != b->text.len)
        return a->text.len > b->text.len ? -1 : 1;
    return str_in(str_from(a->kind), "secret password") -
           str_in(str_from(b->kind), "secret password");
}

static Str marker_for(const Home *home, Arena *arena, Secret secret)
{
    Buf marker = buf_new(arena);
    buf_add(&marker, REDACTION_OPENING);
    buf_add(&marker, str_from(secret.kind));
    buf_add_char(&marker, ':');
    buf_add_hex(&marker, keyed_digest(&home->key, "secret", secret.text).bytes,
                MARKER_DIGEST_BYTES);
    buf_add_char(&marker, ']');
    return buf_str(&marker);
}

/* A plain word is not followed: POSTGRES_PASSWORD=postgres must not blot out /var/lib/postgres. */
static void remember(Redacted *so_far, Arena *arena, Secret found, Str marker)
{
    Str secret = found.text;
    if (so_far->live.count < MOST_LIVE && secret_looks_live(found) &&
        !str_list_has(&so_far->live, marker))
        str_list_add(arena, &so_far->live, marker);
    str_list_add(arena, &so_far->markers, marker);
    if (secret.len < SHORTEST_FOLLOWED || so_far->secrets.count >= MOST_FOLLOWED ||
        str_list_has(&so_far->secrets, secret))
        return;
    size_t lowers = 0;
    while (lowers < secret.len && is_lower(secret.ptr[lowers]))
        lowers++;
    if (lowers < secret.len)
        str_list_add(arena, &so_far->secrets, secret);
}

static void find_again(SecretSearch *search, Str secret)
{
    for (Str rest = search->text; (rest = str_skip(rest, str_find(rest, secret))).len;
         rest = str_skip(rest, secret.len))
        secrets_add(search, str_take(rest, secret.len), "secret");
}

typedef struct {
    const Home *home;
    Arena *arena;
    Map seen; /* in this text and this body */
    EarlierSecrets earlier;
} Follower;

static bool is_known(void *context, Str text)
{
    Follower *follower = context;
    if (map_find(&follower->seen, text))
        return true;
    if (!follower->earlier.has)
        return false;
    Buf digest = buf_new(follower->arena);
    buf_add_hex(&digest, keyed_digest(&follower->home->key, "secret", text).bytes,
                MARKER_DIGEST_BYTES);
    return follower->earlier.has(follower->earlier.context, buf_str(&digest));
}

static void find_known(const Home *home, SecretSearch *search, Str field, const Redacted *so_far)
{
    Follower follower = {home, search->arena, map_new(search->arena),
                         so_far ? so_far->earlier : (EarlierSecrets){0}};
    for (size_t i = 0; i < search->found.count; i++)
        if (str_in(str_from(search->found.items[i].kind), "secret password"))
            map_put(&follower.seen, search->found.items[i].text);
    for (size_t i = 0; so_far && i < so_far->secrets.count; i++)
        map_put(&follower.seen, so_far->secrets.items[i]);
    if (follower.seen.entries.count || follower.earlier.has)
        secrets_find_again(search, field, is_known, &follower);
}

static Str replace_secrets(const Home *home, SecretSearch *search, Redacted *so_far)
{
    Secret *secrets = search->found.items;
    qsort(secrets, search->found.count, sizeof *secrets, compare_secrets);
    Buf out = buf_new(search->arena);
    const char *copied = search->text.ptr;
    for (size_t i = 0; i < search->found.count;) {
        Secret secret = secrets[i];
        const char *end = secret.text.ptr + secret.text.len;
        for (i++; i < search->found.count && secrets[i].text.ptr < end; i++)
            if (secrets[i].text.ptr + secrets[i].text.len > end)
                end = secrets[i].text.ptr + secrets[i].text.len;
        secret.text = str_between(secret.text.ptr, end);
        Str marker = marker_for(home, search->arena, secret);
        buf_add(&out, str_between(copied, secret.text.ptr));
        buf_add(&out, marker);
        if (so_far)
            remember(so_far, search->arena, secret, marker);
        copied = end;
    }
    buf_add(&out, str_between(copied, search->text.ptr + search->text.len));
    return buf_str(&out);
}

/* The bytes that the first `count` secrets cover, whose order it changes. */
static size_t bytes_covered(SecretSearch *search, size_t count)
{
    Secret *secrets = search->found.items;
    qsort(secrets, count, sizeof *secrets, compare_secrets);
    size_t bytes = 0;
    const char *counted = search->text.ptr;
    for (size_t i = 0; i < count; i++) {
        const char *start = secrets[i].text.ptr, *end = start + secrets[i].text.len;
        if (end <= counted)
            continue;
        bytes += (size_t)(end - (start > counted ? start : counted));
        counted = end;
    }
    return bytes;
}

static void find_patterns(SecretSearch *search, const Redactor *redactor, Redacted *so_far)
{
    size_t not_own = search->found.count;
    for (size_t i = 0; i < redactor->patterns.count; i++) {
        find_pattern(search, redactor->patterns.items[i]);
        if (i < redactor->managed)
            not_own = search->found.count;
    }
    if (!so_far || search->found.count == not_own)
        return;
    size_t anyway = bytes_covered(search, not_own);
    so_far->own_bytes += bytes_covered(search, search->found.count) - anyway;
}

Str redact(Home *home, Arena *arena, Str field, Str text, Redacted *so_far)
{
    SecretSearch search = {.arena = arena, .text = text};
    secrets_find(&search, field);
    find_known(home, &search, field, so_far);
    find_patterns(&search, redactor_of(home), so_far);
    for (size_t i = 0; so_far && so_far->follows_secrets && i < so_far->secrets.count; i++)
        find_again(&search, so_far->secrets.items[i]);
    return search.found.count ? replace_secrets(home, &search, so_far) : text;
}

Json redact_value(Home *home, Arena *arena, Json value, Redacted *so_far)
{
    Buf out = buf_new(arena);
    Str rest = json_source(value), last = {0}, field = {0};
    for (Json token; json_next_token(&rest, &token);) {
        if (token.ptr[0] == '"') {
            last = json_string(arena, token);
            json_quote(&out, redact(home, arena, field, last, so_far));
        } else {
            buf_add(&out, json_source(token));
        }
        field = token.ptr[0] == ':' ? last : STR("");
    }
    return json_written(&out);
}

size_t redaction_marker_length(Str text)
{
    Str rest = text;
    if (!str_eat(&rest, REDACTION_OPENING))
        return 0;
    rest = str_skip(rest, secrets_run(str_take(rest, LONGEST_KIND), "-").len);
    if (!str_eat(&rest, STR(":")))
        return 0;
    for (int i = 0; i < 2 * MARKER_DIGEST_BYTES; i++, rest = str_skip(rest, 1))
        if (rest.len == 0 || hex_value(rest.ptr[0]) < 0)
            return 0;
    return str_eat(&rest, STR("]")) ? text.len - rest.len : 0;
}

Str redaction_marker_kind(Str marker)
{
    Str rest = str_skip(str_take(marker, redaction_marker_length(marker)), REDACTION_OPENING.len);
    return str_take(rest, str_find_char(rest, ':'));
}

Str redaction_marker_digest(Str marker)
{
    Str rest = str_skip(str_take(marker, redaction_marker_length(marker)), REDACTION_OPENING.len);
    return str_take(str_skip(rest, redaction_marker_kind(marker).len + 1),
                    2UL * MARKER_DIGEST_BYTES);
}
