/* Word expansion: braces, tildes, splitting and patterns.
 *
 * A word is first laid out as cells: a byte, and marks that say what may still happen to it. */
#include <string.h>

#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/walk/walk.h"

enum {
    CELL_BARE = 1 << 8, /* written without quotes */
    CELL_WILD = 1 << 9, /* may be part of a pattern */
    CELL_UNKNOWN = 1 << 10,
    CELL_BREAK = 1 << 11, /* no byte: ends a field */
    CELL_KEEP = 1 << 12   /* no byte: quotes, which make a field even of nothing */
};
enum { MOST_BRACE_RESULTS = 1024, MOST_OPEN_BRACES = 32 };

typedef LIST(uint16_t) Cells;

typedef struct {
    ShellWalk *walk;
    FieldList *out;
    bool whole, literal;
    Traits taint;
    size_t brace_results;
} Expansion;

static void add_cells(Expansion *expansion, Cells *cells, const uint16_t *items, size_t count)
{
    if (!walk_spend(expansion->walk, count / 4))
        return;
    for (size_t i = 0; i < count; i++)
        *LIST_PUSH(expansion->walk->arena, cells) = items[i];
}

static void add_mark(Expansion *expansion, Cells *cells, uint16_t mark)
{
    add_cells(expansion, cells, &mark, 1);
}

static void add_field(Expansion *expansion, Cells *cells, ShellField field, uint16_t marks,
                      bool splits)
{
    if (!walk_spend(expansion->walk, field.text.len))
        return;
    expansion->taint |= field.taint;
    for (size_t i = 0; i < field.text.len; i++) {
        uint16_t cell = (unsigned char)field.text.ptr[i];
        if (field.unknown && i >= field.sure)
            cell |= CELL_UNKNOWN;
        else if (splits && is_space(field.text.ptr[i]))
            cell = CELL_BREAK;
        else
            cell |= marks | (field.glob ? CELL_WILD : 0);
        *LIST_PUSH(expansion->walk->arena, cells) = cell;
    }
    if (field.unknown && field.sure >= field.text.len)
        add_mark(expansion, cells, CELL_KEEP | CELL_UNKNOWN);
}

static ShellField home_of(ShellWalk *walk, Str user)
{
    Str home = walk->world->user_home;
    if (user.len == 0)
        return scope_home(walk);
    if (str_in(user, "+ -"))
        return user.ptr[0] == '+' ? walk->scope.cwd : walk->scope.previous_cwd;
    if (home.len == 0)
        return field_unknown(STR("~"));
    if (str_eq(user, path_name(home)))
        return field_known(home);
    if (str_is(user, "root"))
        return field_known(STR("/root"));
    return field_known(
        path_join(walk->arena, str_is(home, "/root") ? STR("/home") : path_parent(home), user));
}

/* A tilde counts at the start of a word, and after the "=" of an assignment. */
static ShellField with_home(ShellWalk *walk, ShellField field, size_t tilde)
{
    if (tilde > 0 && tree_assignment_length(field.text) != tilde)
        return field;
    Str user = str_skip(field.text, tilde + 1);
    user = str_take(user, str_find_char(user, '/'));
    user = str_take(user, str_find_char(user, ':'));
    if (user.len > 0 && !str_in(user, "+ -") && tree_name_length(user) == 0)
        return field;
    ShellField start = field_concat(walk->arena, field_take(field, tilde), home_of(walk, user));
    ShellField result = field_concat(walk->arena, start, field_skip(field, tilde + 1 + user.len));
    result.literal = field.literal;
    return result;
}

static void emit_field(Expansion *expansion, const uint16_t *cells, size_t count)
{
    ShellField field = {.literal = expansion->literal};
    char *text = arena_alloc(expansion->walk->arena, count + 1);
    size_t length = 0, tilde = STR_NOT_FOUND;
    for (size_t i = 0; i < count; i++) {
        char c = (char)(cells[i] & 0xFF);
        if (cells[i] & CELL_UNKNOWN && !field.unknown)
            field = (ShellField){
                .unknown = true, .sure = length, .glob = field.glob, .taint = expansion->taint};
        if (cells[i] & CELL_KEEP)
            continue;
        if (c == '~' && cells[i] & CELL_BARE && tilde == STR_NOT_FOUND)
            tilde = length;
        field.glob |= cells[i] & CELL_WILD && (c == '*' || c == '?' || c == '[' || c == '(');
        text[length++] = c;
    }
    field.text = (Str){text, length};
    field.glob = field.glob && glob_has_wildcard(field.text);
    field.literal &= !field.glob;
    walk_spend(expansion->walk, 8);
    fields_add(expansion->walk->arena, expansion->out,
               tilde == STR_NOT_FOUND ? field : with_home(expansion->walk, field, tilde));
}

static void emit_fields(Expansion *expansion, Cells cells)
{
    if (expansion->whole) {
        emit_field(expansion, cells.items, cells.count);
        return;
    }
    for (size_t start = 0, i = 0; i <= cells.count; i++) {
        if (i < cells.count && cells.items[i] != CELL_BREAK)
            continue;
        if (i > start)
            emit_field(expansion, cells.items + start, i - start);
        start = i + 1;
    }
}

static bool is_bare(Cells cells, size_t at, char c)
{
    return at < cells.count && cells.items[at] & CELL_BARE && (cells.items[at] & 0xFF) == c;
}

/* The width of the separator at `at`. A range is taken as its two ends. */
static size_t separator_at(Cells cells, size_t at, bool ranges)
{
    if (!ranges)
        return is_bare(cells, at, ',');
    bool dots = is_bare(cells, at, '.') && is_bare(cells, at + 1, '.') && at + 2 < cells.count;
    return dots && is_alnum((char)cells.items[at - 1]) && is_alnum((char)cells.items[at + 2]) ? 2
                                                                                              : 0;
}

typedef struct {
    size_t open, close;
    bool commas, ranges;
} Braces;

/* The first outermost pair that expands; `close` is 0 if there is none. */
static Braces find_braces(Cells cells)
{
    Braces open[MOST_OPEN_BRACES], found = {0};
    size_t depth = 0;
    for (size_t i = 0; i < cells.count && (depth > 0 || found.close == 0); i++) {
        if (is_bare(cells, i, '{') && depth < MOST_OPEN_BRACES) {
            open[depth++] = (Braces){.open = i};
        } else if (depth > 0 && is_bare(cells, i, '}')) {
            Braces pair = open[--depth];
            pair.close = i;
            if ((pair.commas || pair.ranges) && (found.close == 0 || pair.open < found.open))
                found = pair;
        } else if (depth > 0) {
            open[depth - 1].commas |= separator_at(cells, i, false) > 0;
            open[depth - 1].ranges |= separator_at(cells, i, true) > 0;
        }
    }
    return found;
}

static void expand_braces(Expansion *expansion, Cells cells, int level)
{
    Braces braces = expansion->whole || !cells.items ? (Braces){0} : find_braces(cells);
    if (braces.close > 0 &&
        (expansion->brace_results > MOST_BRACE_RESULTS || level == MOST_OPEN_BRACES)) {
        cells.items[braces.open] |= CELL_UNKNOWN;
        braces.close = 0;
    }
    if (braces.close == 0) {
        expansion->brace_results++;
        emit_fields(expansion, cells);
        return;
    }
    size_t depth = 0;
    for (size_t start = braces.open + 1, i = start; i <= braces.close; i++) {
        size_t width = i == braces.close ? 1 : depth ? 0 : separator_at(cells, i, !braces.commas);
        depth += (size_t)is_bare(cells, i, '{') - (size_t)is_bare(cells, i, '}');
        if (width == 0)
            continue;
        Cells one = {0};
        add_cells(expansion, &one, cells.items, braces.open);
        add_cells(expansion, &one, cells.items + start, i - start);
        add_cells(expansion, &one, cells.items + braces.close + 1, cells.count - braces.close - 1);
        expand_braces(expansion, one, level + 1);
        start = i + width;
    }
}

static void add_value(Expansion *expansion, Cells *cells, const WordPart *part, Variable value,
                      size_t choice)
{
    bool splits = !part->quoted && !expansion->whole;
    if (part->quoted && !value.array)
        add_mark(expansion, cells, CELL_KEEP);
    if (part->kind == PART_TEXT) {
        uint16_t marks = part->quoted ? 0 : CELL_BARE | (splits ? CELL_WILD : 0);
        add_field(expansion, cells, field_known(part->text), marks, false);
        return;
    }
    FieldList values = value.values;
    if (!value.array && values.count > 0)
        values = (FieldList){.items = &values.items[choice % values.count], .count = 1};
    for (size_t i = 0; i < values.count; i++) {
        if (i > 0)
            add_mark(expansion, cells,
                     expansion->whole || str_is(part->text, "*") ? (splits ? CELL_BREAK : ' ')
                                                                 : CELL_BREAK);
        add_field(expansion, cells, values.items[i], splits ? CELL_WILD : 0, splits);
    }
}

/* Most words are one piece of text to which nothing happens. */
static bool is_simple(const WordNode *word)
{
    const WordPart *part = word->parts;
    if (!part || part->next || part->kind != PART_TEXT)
        return false;
    for (size_t i = 0; !part->quoted && i < part->text.len; i++)
        if (!is_alnum(part->text.ptr[i]) && strchr("*?[{~", part->text.ptr[i]))
            return false;
    return true;
}

static void expand(Expansion expansion, const WordNode *word)
{
    ShellWalk *walk = expansion.walk;
    if (is_simple(word)) {
        walk_spend(walk, 1 + word->parts->text.len / 8);
        fields_add(walk->arena, expansion.out,
                   (ShellField){.text = word->parts->text, .literal = true});
        return;
    }
    size_t count = 0, choices = 1;
    for (const WordPart *part = word->parts; part; part = part->next)
        count++;
    Variable *values = arena_array(walk->arena, count, sizeof *values), *value = values;
    expansion.literal = true;
    for (const WordPart *part = word->parts; part; part = part->next, value++) {
        if (part->kind == PART_TEXT || !walk_descend(walk))
            continue;
        *value = expand_part(walk, part);
        walk->depth--;
        expansion.literal = false;
        walk->effects->guessed = true;
        if (!value->array && value->values.count > choices)
            choices = value->values.count;
    }
    for (size_t choice = 0; choice < choices && (walk_spend(walk, count) || choice == 0);
         choice++) {
        Cells cells = {0};
        value = values;
        for (const WordPart *part = word->parts; part; part = part->next)
            add_value(&expansion, &cells, part, *value++, choice);
        expand_braces(&expansion, cells, 0);
    }
}

void expand_word(ShellWalk *walk, const WordNode *word, FieldList *out)
{
    expand((Expansion){.walk = walk, .out = out}, word);
}

FieldList expand_whole(ShellWalk *walk, const WordNode *word)
{
    FieldList values = {0};
    expand((Expansion){.walk = walk, .out = &values, .whole = true}, word);
    return values;
}
