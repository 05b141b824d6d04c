/* Reads just enough of PCRE2's syntax to find required literals. Whatever it does not understand
 * requires nothing. */
#include "policy/rules/needs.h"

#include <stdlib.h>

enum { MOST_SPELLINGS = 24, MOST_ALTERNATIVES = 255, LONGEST_LITERAL = 24, MOST_CLAUSES = 3 };

/* What is known about the text that a part of the pattern matches. */
typedef struct {
    bool exact; /* it is one of `spellings` */
    StrList spellings;
    LIST(StrList) clauses; /* otherwise: it holds one literal of each of these */
} Knowledge;

typedef struct {
    Arena *arena;
    Str rest;
    bool extended; /* (?x) */
    bool lost;     /* met syntax that changes how the rest is read */
} Scanner;

static Knowledge exactly(Arena *arena, Str text)
{
    Knowledge known = {.exact = true};
    str_list_add(arena, &known.spellings, text);
    return known;
}

static Knowledge literal(Arena *arena, char c)
{
    c = to_lower(c);
    return exactly(arena, arena_copy(arena, (Str){&c, 1}));
}

static size_t shortest(const StrList *literals)
{
    size_t length = SIZE_MAX;
    for (size_t i = 0; i < literals->count; i++)
        length = literals->items[i].len < length ? literals->items[i].len : length;
    return length;
}

/* Adds what `part` requires to `into`. */
static void require(Arena *arena, Knowledge *into, const Knowledge *part)
{
    if (part->exact && shortest(&part->spellings) > 0)
        *LIST_PUSH(arena, &into->clauses) = part->spellings;
    for (size_t i = 0; i < part->clauses.count; i++)
        *LIST_PUSH(arena, &into->clauses) = part->clauses.items[i];
}

/* Rarer clauses first: longer literals, then fewer of them. */
static int compare_clauses(const void *left, const void *right)
{
    const StrList *a = left, *b = right;
    if (shortest(a) != shortest(b))
        return shortest(a) > shortest(b) ? -1 : 1;
    return a->count != b->count ? (a->count > b->count) - (a->count < b->count)
                                : str_compare(a->items[0], b->items[0]);
}

static Knowledge ranked(Arena *arena, const Knowledge *known)
{
    Knowledge result = {0};
    require(arena, &result, known);
    if (result.clauses.count > 1)
        qsort(result.clauses.items, result.clauses.count, sizeof(StrList), compare_clauses);
    return result;
}

static void add_new(Arena *arena, StrList *into, const StrList *more)
{
    for (size_t i = 0; i < more->count; i++)
        if (!str_list_has(into, more->items[i]))
            str_list_add(arena, into, more->items[i]);
}

static Knowledge either(Arena *arena, const Knowledge *a, const Knowledge *b)
{
    Knowledge result = {0}, left = ranked(arena, a), right = ranked(arena, b);
    bool exact = a->exact && b->exact;
    if (!exact && (!left.clauses.count || !right.clauses.count))
        return result;
    StrList literals = {0};
    add_new(arena, &literals, exact ? &a->spellings : left.clauses.items);
    add_new(arena, &literals, exact ? &b->spellings : right.clauses.items);
    if (literals.count > MOST_ALTERNATIVES)
        return result;
    if (exact)
        return (Knowledge){.exact = true, .spellings = literals};
    *LIST_PUSH(arena, &result.clauses) = literals;
    return result;
}

static Str joined(Arena *arena, Str left, Str right)
{
    /* Two start marks in a row stand for one place. */
    if (left.len == 0 || (right.len && right.ptr[0] == NEEDS_START_MARK))
        return right;
    Buf text = buf_new(arena);
    buf_add(&text, left);
    buf_add(&text, right);
    return buf_str(&text);
}

/* Extends the exact `run` by the exact `next`, unless that would make too many spellings. */
static bool extend(Arena *arena, Knowledge *run, const Knowledge *next)
{
    size_t before = run->spellings.count, added = next->spellings.count;
    if (!next->exact || shortest(&run->spellings) >= LONGEST_LITERAL ||
        (before > 1 && added > 1 && before * added > MOST_SPELLINGS))
        return false;
    StrList product = {0};
    for (size_t i = 0; i < before; i++)
        for (size_t j = 0; j < added; j++)
            str_list_add(arena, &product,
                         joined(arena, run->spellings.items[i], next->spellings.items[j]));
    run->spellings = product;
    return true;
}

static char take(Scanner *scanner)
{
    char c = scanner->rest.len ? scanner->rest.ptr[0] : '\0';
    scanner->rest = str_skip(scanner->rest, 1);
    return c;
}

static bool next_is(const Scanner *scanner, const char *set)
{
    return scanner->rest.len && str_has_char(str_from(set), scanner->rest.ptr[0]);
}

static void skip_layout(Scanner *scanner)
{
    Str comment;
    while (scanner->extended && next_is(scanner, " \t\n\v\f\r\x85#"))
        if (take(scanner) == '#')
            str_next(&scanner->rest, '\n', &comment);
}

static void skip_class(Scanner *scanner)
{
    str_eat(&scanner->rest, STR("^"));
    str_eat(&scanner->rest, STR("]"));
    while (scanner->rest.len) {
        char c = take(scanner);
        if (c == ']')
            return;
        if (c == '\\') {
            scanner->lost |= next_is(scanner, "QEc");
            take(scanner);
        }
        scanner->lost |= c == '[' && next_is(scanner, ":.=");
    }
}

static Knowledge read_escape(Scanner *scanner)
{
    char c = take(scanner);
    if (!is_alnum(c))
        return literal(scanner->arena, c);
    if (c == 'A')
        return literal(scanner->arena, NEEDS_START_MARK);
    if (str_has_char(STR("bBzZ"), c))
        return exactly(scanner->arena, STR(""));
    scanner->lost |= !str_has_char(STR("dDsSwWhHvVRntr"), c);
    return (Knowledge){0};
}

static Knowledge read_alternatives(Scanner *scanner);

static void read_options(Scanner *scanner)
{
    while (next_is(scanner, "isx"))
        if (take(scanner) == 'x') {
            scanner->lost |= next_is(scanner, "x");
            scanner->extended = true;
        }
    if (str_eat(&scanner->rest, STR("-")))
        while (next_is(scanner, "is"))
            take(scanner);
    scanner->lost |= !next_is(scanner, ":>|)");
}

static Knowledge read_group(Scanner *scanner)
{
    Str *rest = &scanner->rest;
    bool was_extended = scanner->extended;
    bool looks = str_eat(rest, STR("?=")) || str_eat(rest, STR("?!")) ||
                 str_eat(rest, STR("?<=")) || str_eat(rest, STR("?<!"));
    if (!looks && str_eat(rest, STR("?"))) {
        read_options(scanner);
        if (take(scanner) == ')')
            return exactly(scanner->arena, STR(""));
    }
    scanner->lost |= next_is(scanner, "*");
    Knowledge inside = read_alternatives(scanner);
    take(scanner);
    scanner->extended = was_extended;
    return looks ? exactly(scanner->arena, STR("")) : inside;
}

static Knowledge read_atom(Scanner *scanner)
{
    char c = take(scanner);
    switch (c) {
    case '(': return read_group(scanner);
    case '\\': return read_escape(scanner);
    case '[': skip_class(scanner); return (Knowledge){0};
    case '^': return literal(scanner->arena, NEEDS_START_MARK);
    case '$': return exactly(scanner->arena, STR(""));
    case '.': return (Knowledge){0};
    default: return literal(scanner->arena, c);
    }
}

/* Versions of PCRE2 differ on which braces count, so the item before any is taken as optional. */
static void skip_braces(Scanner *scanner)
{
    while (next_is(scanner, "0123456789, \t"))
        take(scanner);
    scanner->lost |= take(scanner) != '}';
}

static Knowledge read_repeated(Scanner *scanner)
{
    Knowledge atom = read_atom(scanner), result = {0};
    skip_layout(scanner);
    if (!next_is(scanner, "?*+{"))
        return atom;
    char repeat = take(scanner);
    if (repeat == '{')
        skip_braces(scanner);
    if (next_is(scanner, "?+"))
        take(scanner);
    skip_layout(scanner);
    scanner->lost |= next_is(scanner, "?*+{");
    Knowledge nothing = exactly(scanner->arena, STR(""));
    if (repeat == '?')
        return either(scanner->arena, &atom, &nothing);
    if (repeat == '+')
        require(scanner->arena, &result, &atom);
    return result;
}

static Knowledge read_sequence(Scanner *scanner)
{
    Arena *arena = scanner->arena;
    Knowledge all = {0}, run = exactly(arena, STR(""));
    bool unbroken = true;
    skip_layout(scanner);
    while (scanner->rest.len && !scanner->lost && !next_is(scanner, "|)")) {
        Knowledge item = read_repeated(scanner);
        if (extend(arena, &run, &item))
            continue;
        unbroken = false;
        require(arena, &all, &run);
        run = item.exact ? item : exactly(arena, STR(""));
        if (!item.exact)
            require(arena, &all, &item);
    }
    require(arena, &all, &run);
    return unbroken ? run : all;
}

static Knowledge read_alternatives(Scanner *scanner)
{
    Knowledge known = read_sequence(scanner);
    while (!scanner->lost && str_eat(&scanner->rest, STR("|"))) {
        Knowledge other = read_sequence(scanner);
        known = either(scanner->arena, &known, &other);
    }
    return known;
}

static void write_clause(Buf *out, const StrList *literals)
{
    buf_add_char(out, (char)literals->count);
    for (size_t i = 0; i < literals->count; i++) {
        Str text = str_take(literals->items[i], LONGEST_LITERAL);
        buf_add_char(out, (char)text.len);
        buf_add(out, text);
    }
}

Str needs_of_pattern(Arena *arena, Str pattern, bool whole)
{
    Arena scratch = {0};
    Scanner scanner = {.arena = &scratch, .rest = pattern};
    if (whole)
        scanner.rest = arena_format(&scratch, "^(?:%.*s)", STR_ARG(pattern));
    Knowledge known = read_alternatives(&scanner);
    known = ranked(&scratch, &known);
    Buf out = buf_new(arena);
    for (size_t i = 0; !scanner.lost && i < known.clauses.count && i < MOST_CLAUSES; i++)
        write_clause(&out, &known.clauses.items[i]);
    arena_free(&scratch);
    return buf_str(&out);
}
