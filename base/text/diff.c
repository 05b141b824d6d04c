#include "base/text/diff.h"

enum { CONTEXT = 3, SNIFFED = 8000, STEPS_FOR_EACH_LINE = 200, SPARE_STEPS = 1 << 20 };

typedef struct {
    Str text; /* with its line feed */
    uint64_t hash;
    bool changed;
} DiffLine;

typedef LIST(DiffLine) DiffLines;

/* A stretch of the lines that both texts have. */
typedef struct {
    DiffLine **lines;
    int64_t count;
} Stretch;

typedef struct {
    int64_t *forward, *backward; /* how far each diagonal has got, from either end */
    int64_t steps_left;
} Search;

static DiffLines split(Arena *arena, Str text)
{
    DiffLines lines = {0};
    while (text.len) {
        size_t end = str_find_char(text, '\n');
        Str line = end == STR_NOT_FOUND ? text : str_take(text, end + 1);
        *LIST_PUSH(arena, &lines) = (DiffLine){line, str_hash(line) | 1, false};
        text = str_skip(text, line.len);
    }
    return lines;
}

static bool same(const DiffLine *a, const DiffLine *b)
{
    return a->hash == b->hash && str_eq(a->text, b->text);
}

static uint64_t *slot_of(uint64_t *slots, size_t size, uint64_t hash)
{
    size_t at = (hash >> 1) % size;
    while (slots[at] && slots[at] != hash)
        at = (at + 1) % size;
    return &slots[at];
}

/* A line that the other text lacks is changed, and need not be searched. */
static Stretch shared_lines(Arena *arena, const DiffLines *own, const DiffLines *other)
{
    size_t size = 2 * other->count + 1;
    uint64_t *slots = arena_array(arena, size, sizeof *slots);
    for (size_t i = 0; i < other->count; i++)
        *slot_of(slots, size, other->items[i].hash) = other->items[i].hash;
    Stretch shared = {(DiffLine **)arena_array(arena, own->count + 1, sizeof(DiffLine *)), 0};
    for (size_t i = 0; i < own->count; i++) {
        own->items[i].changed = !*slot_of(slots, size, own->items[i].hash);
        if (!own->items[i].changed)
            shared.lines[shared.count++] = &own->items[i];
    }
    return shared;
}

/* Takes diagonal `k` one edit further, then along equal lines. */
static int64_t extend(Search *search, bool backward, Stretch a, Stretch b, int64_t edits, int64_t k)
{
    int64_t *reached = backward ? search->backward : search->forward;
    bool down = k == -edits || (k != edits && reached[k - 1] < reached[k + 1]);
    int64_t x = down ? reached[k + 1] : reached[k - 1] + 1, start = x;
    while (x < a.count && x - k < b.count &&
           (backward ? same(a.lines[a.count - 1 - x], b.lines[b.count - 1 - (x - k)])
                     : same(a.lines[x], b.lines[x - k])))
        x++;
    search->steps_left -= 1 + x - start;
    return reached[k] = x;
}

/* Finds a point in the middle of a shortest edit, where the searches from both ends meet. */
static bool find_middle(Search *search, Stretch a, Stretch b, int64_t *x, int64_t *y)
{
    int64_t skew = a.count - b.count;
    search->forward[1] = search->backward[1] = 0;
    for (int64_t edits = 0; search->steps_left > 0; edits++)
        for (int backward = 0; backward <= 1; backward++) {
            const int64_t *other = backward ? search->forward : search->backward;
            int64_t other_edits = backward ? edits : edits - 1;
            for (int64_t k = -edits; k <= edits; k += 2) {
                int64_t reached = extend(search, backward, a, b, edits, k), facing = skew - k;
                if ((skew % 2 == 0) != backward || facing < -other_edits || facing > other_edits ||
                    reached + other[facing] < a.count)
                    continue;
                *x = backward ? a.count - reached : reached;
                *y = backward ? b.count - (reached - k) : reached - k;
                return *x >= 0 && *x <= a.count && *y >= 0 && *y <= b.count;
            }
        }
    return false;
}

static void mark_changed(Stretch stretch)
{
    for (int64_t i = 0; i < stretch.count; i++)
        stretch.lines[i]->changed = true;
}

static void align(Search *search, Stretch a, Stretch b)
{
    while (a.count && b.count && same(a.lines[0], b.lines[0]))
        a.lines++, a.count--, b.lines++, b.count--;
    while (a.count && b.count && same(a.lines[a.count - 1], b.lines[b.count - 1]))
        a.count--, b.count--;
    int64_t x = 0, y = 0;
    if (!a.count || !b.count || !find_middle(search, a, b, &x, &y)) {
        mark_changed(a);
        mark_changed(b);
        return;
    }
    align(search, (Stretch){a.lines, x}, (Stretch){b.lines, y});
    align(search, (Stretch){a.lines + x, a.count - x}, (Stretch){b.lines + y, b.count - y});
}

static void compare(Arena *arena, const DiffLines *old, const DiffLines *new)
{
    Stretch a = shared_lines(arena, old, new), b = shared_lines(arena, new, old);
    int64_t lines = a.count + b.count, side = lines / 2 + 2;
    int64_t *diagonals = arena_array(arena, 4 * (size_t)side + 2, sizeof *diagonals);
    Search search = {diagonals + side, diagonals + 3 * side + 1,
                     STEPS_FOR_EACH_LINE * lines + SPARE_STEPS};
    align(&search, a, b);
}

static int64_t count_changed(const DiffLines *lines)
{
    int64_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        count += lines->items[i].changed;
    return count;
}

/* Most edits are small, so the lines that both texts start and end with are not even split. */
static void drop_common_ends(Str *before, Str *after)
{
    size_t shortest = before->len < after->len ? before->len : after->len, start = 0, end = 0;
    for (size_t i = 0; i < shortest && before->ptr[i] == after->ptr[i]; i++)
        start = before->ptr[i] == '\n' ? i + 1 : start;
    for (size_t i = 1;
         i <= shortest - start && before->ptr[before->len - i] == after->ptr[after->len - i]; i++)
        end = before->ptr[before->len - i] == '\n' ? i - 1 : end;
    *before = str_skip(str_take(*before, before->len - end), start);
    *after = str_skip(str_take(*after, after->len - end), start);
}

DiffCounts diff_count(Arena *arena, Str before, Str after)
{
    drop_common_ends(&before, &after);
    DiffLines old = split(arena, before), new = split(arena, after);
    compare(arena, &old, &new);
    return (DiffCounts){count_changed(&new), count_changed(&old)};
}

typedef struct {
    char mark;
    Str text;
    size_t old_line, new_line; /* how many lines of each text come before */
} Step;

typedef LIST(Step) Steps;

static Steps interleave(Arena *arena, const DiffLines *old, const DiffLines *new)
{
    Steps steps = {0};
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        char mark = ' ';
        if (i < old->count && old->items[i].changed)
            mark = '-';
        else if (i == old->count || new->items[j].changed)
            mark = '+';
        Str text = mark == '+' ? new->items[j].text : old->items[i].text;
        *LIST_PUSH(arena, &steps) = (Step){mark, text, i, j};
        i += mark != '+';
        j += mark != '-';
    }
    return steps;
}

static bool is_near_change(const Steps *steps, size_t at)
{
    for (size_t i = at > CONTEXT ? at - CONTEXT : 0; i <= at + CONTEXT && i < steps->count; i++)
        if (steps->items[i].mark != ' ')
            return true;
    return false;
}

static void add_hunk(Buf *out, const Step *first, const Step *last)
{
    size_t old_count = last->old_line + (last->mark != '+') - first->old_line;
    size_t new_count = last->new_line + (last->mark != '-') - first->new_line;
    buf_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", first->old_line + (old_count > 0), old_count,
               first->new_line + (new_count > 0), new_count);
    for (const Step *step = first; step <= last; step++) {
        buf_add_char(out, step->mark);
        buf_add(out, step->text);
        if (!str_ends(step->text, STR("\n")))
            buf_add(out, STR("\n\\ No newline at end of file\n"));
    }
}

Str diff_hunks(Arena *arena, Str before, Str after)
{
    DiffLines old = split(arena, before), new = split(arena, after);
    compare(arena, &old, &new);
    Steps steps = interleave(arena, &old, &new);
    Buf out = buf_new(arena);
    for (size_t start = 0, end; start < steps.count; start = end + 1) {
        for (end = start; end < steps.count && is_near_change(&steps, end);)
            end++;
        if (end > start)
            add_hunk(&out, &steps.items[start], &steps.items[end - 1]);
    }
    return buf_str(&out);
}

bool diff_is_binary(Str text)
{
    return str_has_char(str_take(text, SNIFFED), '\0');
}
