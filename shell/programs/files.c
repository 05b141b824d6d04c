/* Programs that read, write or delete the files that they are given. */
#include "base/text/patch.h"
#include "shell/programs/run.h"

static WordKind operand_kind(const ProgramRow *row, size_t position)
{
    size_t last = row->operands[2] ? 2 : row->operands[1] ? 1 : 0;
    return row->operands[position < last ? position : last];
}

/* Options that change what becomes of the files. */
static WordKind adjusted(const Run *run, WordKind kind)
{
    if (kind == ARG_READ && run_option(run, "--in-place"))
        return ARG_WRITTEN;
    if (kind == ARG_READ && run_option(run, "--names-only --silent"))
        return ARG_LISTED;
    if (kind == ARG_MOVED && run_option(run, "--keep --stdout"))
        return ARG_READ;
    return kind == ARG_WRITTEN && run_option(run, "--append") ? ARG_APPENDED : kind;
}

/* A filter's output is taken to be its input, though no longer known for sure. */
static void pass_through(Run *run, FieldList files)
{
    run->output = files.count == 1 && !str_is(files.items[0].text, "-")
                      ? walk_read_file(run->walk, files.items[0])
                      : run->input;
    if (files.count > 1) {
        FieldList texts = {0};
        for (size_t i = 0; i < files.count; i++)
            fields_add(run->arena, &texts, walk_read_file(run->walk, files.items[i]).text);
        run->output = (PipeFlow){.text = field_join(run->arena, texts, STR(""))};
    }
    if (row_has(run->row, MARK_UNCHANGED))
        return;
    run->output.text.unknown = true;
    run->output.text.sure = 0;
    FieldList names = run->output.names;
    run->output.names = (FieldList){0};
    for (size_t i = 0;
         i < names.count && !row_has(run->row, MARK_REWRITES) && walk_spend(run->walk, 4); i++) {
        ShellField name = names.items[i];
        bool narrows = row_has(run->row, MARK_SELECTS) && !run_option(run, "--invert-match");
        if (narrows && str_ends(name.text, STR("/**")))
            name = field_under(run->arena, name, field_known(STR("?*")));
        else if (narrows && name.glob && (str_is(name.text, "*") || str_ends(name.text, STR("/*"))))
            name = field_concat(run->arena, name, field_known(STR("?")));
        run_list(run, name);
    }
}

static void list_names(Run *run, FieldList files)
{
    bool searches = run_option(run, "--names-only") != NULL;
    ShellField below = {.text = searches ? STR("**/?*") : STR("*"), .glob = true};
    if (files.count == 0)
        run_list(run, below);
    for (size_t i = 0; i < files.count; i++) {
        bool itself = files.items[i].glob || run_option(run, "--directory");
        run_list(run, itself ? files.items[i] : field_under(run->arena, files.items[i], below));
    }
}

static void follow_dd(Run *run)
{
    ShellField source = {0}, target = {0};
    for (size_t i = 0; i < run->operands.count; i++) {
        ShellField operand = run->operands.items[i];
        if (str_starts(operand.text, STR("if=")))
            source = field_skip(operand, 3);
        else if (str_starts(operand.text, STR("of=")))
            target = field_skip(operand, 3);
    }
    run_touch_as(run, source, ARG_READ, 0);
    if (target.text.len > 0)
        walk_write_file(run->walk, target,
                        source.text.len ? walk_read_file(run->walk, source) : run->input, false);
    run_touch_as(run, target,
                 str_in(source.text, "/dev/zero /dev/null /dev/urandom /dev/random") ? ARG_EMPTIED
                                                                                     : ARG_WRITTEN,
                 0);
}

/* Codex's patches, when they are sent as a shell command. */
static void follow_patch(Run *run)
{
    ShellField patch = run->operands.count > 0 ? run->operands.items[0] : run->input.text;
    run->walk->effects->open |= patch.unknown || run->walk->effects->guessed;
    Str rest = walk_spend(run->walk, patch.text.len / 4) ? patch.text : STR(""), updated = {0};
    for (Str line; str_next(&rest, '\n', &line);) {
        Str path;
        PatchHeading heading = patch_heading(line, &path);
        if (heading == PATCH_NONE)
            continue;
        if (heading == PATCH_MOVE)
            run_touch_as(run, field_known(updated), ARG_MOVED, 0);
        run_touch_as(run, field_known(path), heading == PATCH_DELETE ? ARG_DELETED : ARG_WRITTEN,
                     0);
        updated = path;
    }
}

/* Without -p, mkdir fails on a folder that exists, so what it makes held nothing before. */
static void remember_writes(Run *run)
{
    bool tees = str_in(run->program, "tee sponge");
    bool creates = str_is(run->program, "mkdir") && !run_option(run, "--parents");
    for (size_t i = 0; i < run->operands.count; i++) {
        if (tees)
            walk_write_file(run->walk, run->operands.items[i], run->input,
                            run_option(run, "--append") != NULL);
        else if (creates)
            walk_file(run->walk, run->operands.items[i])->created = true;
    }
}

void run_files(Run *run)
{
    if (str_in(run->program, "dd gdd dcfldd"))
        follow_dd(run);
    else if (str_in(run->program, "apply_patch applypatch"))
        follow_patch(run);
    else if (str_in(run->program, "vi vim nvim ex"))
        run_follow_options(run, "-c --cmd", "! :!");
    /* An option can stand for the first operand, as grep's -e does. */
    size_t given = run->row->operands[0] == ARG_VALUE &&
                   (run_option_taking(run, ARG_PATTERN) || run_option_taking(run, ARG_OPERAND));
    /* BSD's sed -i '' has an empty word where GNU's has the script. */
    size_t first = run->operands.count > 0 && run->operands.items[0].text.len == 0 &&
                   run_option(run, "--in-place");
    Traits traits =
        row_has(run->row, MARK_RECURSIVE) || run_option(run, "--recursive") ? TRAIT_RECURSIVE : 0;
    FieldList inputs = {0};
    WordKind usual = ARG_FLAG, kind = ARG_FLAG;
    for (size_t i = first; i < run->operands.count; i++) {
        if (operand_kind(run->row, i - first + given) != usual)
            kind = adjusted(run, usual = operand_kind(run->row, i - first + given));
        run_touch_as(run, run->operands.items[i], kind, traits);
        if (usual == ARG_READ || usual == ARG_LISTED)
            fields_add(run->arena, &inputs, run->operands.items[i]);
    }
    remember_writes(run);
    if (!run->walk->scope.captured)
        return;
    if (row_has(run->row, MARK_PRINTS_NAMES) || run_option(run, "--names-only"))
        list_names(run, inputs);
    else if (row_has(run->row, MARK_PASSES_ON))
        pass_through(run, inputs);
    if (row_has(run->row, MARK_DECODES))
        run->output = stream_unknown(run->output.text.taint | TRAIT_OPAQUE);
}
