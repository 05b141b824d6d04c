#include "shell/walk/walk.h"

enum { BASE_FUEL = 2 << 20, FUEL_PER_BYTE = 24, MOST_FUEL = 96 << 20, MOST_LOOP_TURNS = 256 };

ShellWalk walk_new(World *world, Effects *effects, size_t text_length)
{
    Arena *arena = world->arena;
    size_t fuel = BASE_FUEL + FUEL_PER_BYTE * text_length;
    fuel = fuel < MOST_FUEL ? fuel : MOST_FUEL;
    return (ShellWalk){
        .arena = arena,
        .world = world,
        .effects = effects,
        .scope = {.cwd = field_known(world->cwd), .previous_cwd = field_unknown(STR("$OLDPWD"))},
        .variables = map_new(arena),
        .functions = map_new(arena),
        .aliases = map_new(arena),
        .git_aliases = map_new(arena),
        .files = map_new(arena),
        .fuel = fuel,
        .reserve = fuel - fuel / 8};
}

bool walk_spend(ShellWalk *walk, size_t amount)
{
    if (amount > walk->fuel && walk->limit.len == 0)
        walk->limit = STR("the command expands to too much to check");
    walk->fuel -= amount > walk->fuel ? walk->fuel : amount;
    return walk->limit.len == 0;
}

bool walk_descend(ShellWalk *walk)
{
    if (walk->depth >= SHELL_MAX_DEPTH && walk->limit.len == 0)
        walk->limit = STR("the command is nested more than 64 levels deep");
    walk->depth += walk->limit.len == 0;
    return walk->limit.len == 0;
}

/* The output of several commands, one after another. */
typedef struct {
    PipeFlow stream;
    Buf text;
} Gathered;

static void gather(ShellWalk *walk, Gathered *all, PipeFlow more)
{
    if (!walk->scope.captured || !walk_spend(walk, more.text.text.len / 4 + more.names.count))
        return;
    all->text.arena = walk->arena;
    field_append(&all->stream.text, &all->text, more.text);
    for (size_t i = 0; i < more.names.count; i++)
        fields_add(walk->arena, &all->stream.names, more.names.items[i]);
}

static PipeFlow walk_apart(ShellWalk *walk, const Node *node, PipeFlow input, bool captured)
{
    ShellScope saved = scope_save(walk);
    walk->scope.captured |= captured;
    PipeFlow output = walk_node(walk, node, input);
    scope_restore(walk, saved);
    return output;
}

static PipeFlow walk_maybe(ShellWalk *walk, const Node *node, PipeFlow input)
{
    bool uncertain = walk->scope.uncertain;
    walk->scope.uncertain = walk->effects->guessed = true;
    PipeFlow output = walk_node(walk, node, input);
    walk->scope.uncertain = uncertain;
    return output;
}

static PipeFlow walk_list(ShellWalk *walk, const Node *list, PipeFlow input)
{
    Gathered all = {0};
    ShellField cwd = walk->scope.cwd, start = cwd;
    for (const Node *node = list->children; node; node = node->next) {
        bool just_moved = cwd.text.ptr != walk->scope.cwd.text.ptr;
        cwd = walk->scope.cwd;
        /* Only after "&&" is a `cd` known to have worked. */
        walk->effects->guessed |= node->joint != JOINT_AND && !str_eq(cwd.text, start.text);
        walk->effects->background |= node->background;
        if (node->background) {
            gather(walk, &all, walk_apart(walk, node, input, false));
        } else if (node->joint == JOINT_OR) {
            walk_maybe(walk, node, input);
            /* In `cd a || cd b`, the first is what was meant. */
            if (just_moved)
                walk->scope.cwd = cwd;
        } else {
            gather(walk, &all, walk_node(walk, node, input));
        }
    }
    return all.stream;
}

static PipeFlow walk_pipeline(ShellWalk *walk, const Node *pipeline, PipeFlow flow)
{
    for (const Node *node = pipeline->children; node; node = node->next)
        flow = walk_apart(walk, node, flow, node->next != NULL);
    return flow;
}

static PipeFlow walk_choice(ShellWalk *walk, const Node *choice, PipeFlow input)
{
    Gathered all = {0};
    for (const WordNode *word = choice->words; word; word = word->next)
        expand_whole(walk, word);
    for (const Node *node = choice->children; node; node = node->next)
        gather(walk, &all,
               choice->kind == NODE_WHILE ? walk_node(walk, node, input)
                                          : walk_maybe(walk, node, input));
    return all.stream;
}

/* The body is followed for each item while that is cheap, and then once for all that remain. */
static PipeFlow walk_for(ShellWalk *walk, const Node *loop, PipeFlow input)
{
    FieldList items = loop->over_arguments ? fields_skip(walk->scope.arguments, 1) : (FieldList){0};
    for (const WordNode *word = loop->words; word; word = word->next)
        expand_word(walk, word, &items);
    if (items.count == 0)
        fields_add(walk->arena, &items, field_unknown(STR("$ITEM")));
    Gathered all = {0};
    while (items.count > 0) {
        FieldList turn = items;
        if (walk->loop_turns++ < MOST_LOOP_TURNS && walk->fuel > walk->reserve)
            turn.count = 1;
        scope_set(walk, loop->name, turn);
        gather(walk, &all, walk_node(walk, loop->children, input));
        items = fields_skip(items, turn.count);
    }
    return all.stream;
}

typedef struct {
    ShellField path;
    size_t effect; /* its position among the paths, or STR_NOT_FOUND */
    bool append;
} Sink;

typedef struct {
    PipeFlow input;
    Sink sink; /* where standard output goes; no path if it stays */
} Plumbing;

static bool is_socket(ShellField path)
{
    return str_starts(path.text, STR("/dev/tcp/")) || str_starts(path.text, STR("/dev/udp/"));
}

static void open_file(ShellWalk *walk, const Redirect *redirect, ShellField path,
                      Plumbing *plumbing)
{
    bool reads = redirect->kind == REDIRECT_READ, append = redirect->kind == REDIRECT_APPEND;
    bool touched = walk_touch(walk, (int)walk->effects->commands.count, path,
                              reads ? ACCESS_READ : ACCESS_WRITE,
                              TRAIT_REDIRECTED | (append ? TRAIT_APPEND : 0));
    walk->effects->open |= !reads && !touched && !path.literal;
    if (redirect->standard && reads)
        plumbing->input = walk_read_file(walk, path);
    else if (redirect->standard)
        plumbing->sink = (Sink){walk_absolute(walk, path),
                                touched ? walk->effects->paths.count - 1 : STR_NOT_FOUND, append};
    walk->opened_socket |= is_socket(path);
    if (reads && is_socket(path))
        plumbing->input = stream_unknown(TRAIT_DOWNLOADED);
}

/* Descriptors are not told apart: once the call has opened a socket, any but the usual may be it.
 */
static void copy_socket(const Redirect *redirect, ShellField descriptor, Plumbing *plumbing)
{
    bool usual = str_in(descriptor.text, "0 1 2 -");
    if (!usual || (is_socket(plumbing->sink.path) && !redirect->standard))
        plumbing->input = stream_unknown(TRAIT_DOWNLOADED | plumbing->input.text.taint);
    if (!usual && redirect->standard)
        plumbing->sink = (Sink){field_known(STR("/dev/tcp/")), STR_NOT_FOUND, true};
}

static Plumbing open_redirects(ShellWalk *walk, const Redirect *redirect, PipeFlow input)
{
    Plumbing plumbing = {.input = input};
    for (; redirect; redirect = redirect->next) {
        FieldList targets = {0};
        if (redirect->kind == REDIRECT_TEXT || redirect->kind == REDIRECT_COPY)
            targets = expand_whole(walk, redirect->target);
        else
            expand_word(walk, redirect->target, &targets);
        if (redirect->kind == REDIRECT_TEXT)
            plumbing.input = (PipeFlow){.text = field_join(walk->arena, targets, STR("\n"))};
        else if (redirect->kind != REDIRECT_COPY)
            for (size_t i = 0; i < targets.count; i++)
                open_file(walk, redirect, targets.items[i], &plumbing);
        else if (walk->opened_socket && targets.count > 0)
            copy_socket(redirect, targets.items[0], &plumbing);
    }
    return plumbing;
}

static PipeFlow close_sink(ShellWalk *walk, Sink sink, PipeFlow output)
{
    if (sink.path.text.len == 0)
        return output;
    if (is_socket(sink.path) && field_is_secret(output.text) && walk->effects->commands.count > 0)
        walk->effects->commands.items[walk->effects->commands.count - 1].traits |= TRAIT_LEAKING;
    walk_write_file(walk, sink.path, output, sink.append);
    if (sink.effect != STR_NOT_FOUND && !sink.append && !output.text.unknown &&
        str_trim(output.text.text).len == 0)
        walk->effects->paths.items[sink.effect].traits |= TRAIT_EMPTIED;
    return (PipeFlow){0};
}

/* Assignments before a command last only as long as it does. */
static PipeFlow run_with_assignments(ShellWalk *walk, const WordNode *assignments, FieldList words,
                                     PipeFlow input)
{
    StrList environment = walk->scope.environment;
    size_t first = walk->changes.count;
    for (const WordNode *word = assignments; word; word = word->next)
        scope_assign(walk, word, true);
    size_t last = walk->changes.count;
    PipeFlow output = walk_command(walk, words, input);
    walk->last_word = words.items[words.count - 1];
    while (last-- > first)
        scope_put(walk, walk->changes.items[last].name, walk->changes.items[last].before);
    if (assignments)
        walk->scope.environment = environment;
    return output;
}

/* `export a=$b` assigns as `a=$b` does, without splitting. */
static FieldList expand_command(ShellWalk *walk, const WordNode *words)
{
    FieldList fields = {0};
    bool declares = words && str_in(words->source, "export local declare typeset readonly");
    bool exports = declares && (str_is(words->source, "export") ||
                                (words->next && str_is(words->next->source, "-x")));
    for (const WordNode *word = words; word; word = word->next) {
        if (declares && tree_assignment_length(word->source) > 0) {
            Str name = str_take(word->source, tree_name_length(word->source));
            if (str_is(words->source, "local"))
                *LIST_PUSH(walk->arena, &walk->locals) = (Rebinding){name, scope_get(walk, name)};
            scope_assign(walk, word, exports);
            fields_add(walk->arena, &fields, field_unknown(word->source));
        } else {
            expand_word(walk, word, &fields);
        }
    }
    return fields;
}

static PipeFlow walk_simple(ShellWalk *walk, const Node *node, FieldList words, PipeFlow input)
{
    if (words.count > 0)
        return run_with_assignments(walk, node->assignments, words, input);
    for (const WordNode *word = node->assignments; word; word = word->next)
        scope_assign(walk, word, false);
    /* $(<file) is the file's content. */
    return node->redirects && node->redirects->kind == REDIRECT_READ ? input : (PipeFlow){0};
}

static PipeFlow walk_compound(ShellWalk *walk, const Node *node, PipeFlow input)
{
    switch (node->kind) {
    case NODE_LIST: return walk_list(walk, node, input);
    case NODE_PIPELINE: return walk_pipeline(walk, node, input);
    case NODE_SUBSHELL: return walk_apart(walk, node->children, input, false);
    case NODE_FOR: return walk_for(walk, node, input);
    case NODE_FUNCTION:
        map_put(&walk->functions, node->name)->value = node->children;
        return (PipeFlow){0};
    default: return walk_choice(walk, node, input);
    }
}

/* Lists and pipelines only join commands, but a group in braces is a level. */
static bool is_level(const Node *node)
{
    return node->braced ||
           (node->kind != NODE_SIMPLE && node->kind != NODE_LIST && node->kind != NODE_PIPELINE);
}

PipeFlow walk_node(ShellWalk *walk, const Node *node, PipeFlow input)
{
    if (!node || !walk_spend(walk, 4))
        return stream_unknown(0);
    FieldList words = expand_command(walk, node->kind == NODE_SIMPLE ? node->words : NULL);
    Plumbing plumbing = open_redirects(walk, node->redirects, input);
    size_t commands = walk->effects->commands.count;
    bool captured = walk->scope.captured, nests = is_level(node);
    if (nests && !walk_descend(walk))
        return stream_unknown(0);
    walk->effects->guessed |= node->kind == NODE_FOR || node->kind == NODE_WHILE;
    walk->scope.captured |= plumbing.sink.path.text.len > 0;
    PipeFlow output = node->kind == NODE_SIMPLE ? walk_simple(walk, node, words, plumbing.input)
                                                : walk_compound(walk, node, plumbing.input);
    walk->scope.captured = captured;
    walk->depth -= nests;
    /* A redirection's path belongs to a command, so one that stands alone gets the null command. */
    if (node->redirects && walk->effects->commands.count == commands)
        walk_command(walk, (FieldList){.items = &(ShellField){.text = STR(":")}, .count = 1},
                     input);
    return close_sink(walk, plumbing.sink, output);
}

PipeFlow walk_text(ShellWalk *walk, Str text, PipeFlow input)
{
    if (!walk_spend(walk, text.len))
        return stream_unknown(0);
    Tree tree = tree_parse(walk->arena, text, walk->depth);
    if (tree.past_limit) {
        walk->limit = tree.problem;
        return stream_unknown(0);
    }
    PipeFlow output = walk_node(walk, tree.root, input);
    if (tree.problem.len == 0)
        return output;
    if (walk->effects->unparsed.len == 0)
        walk->effects->unparsed = tree.problem;
    walk_roughly(walk, tree.rest, tree.problem);
    return stream_unknown(0);
}
