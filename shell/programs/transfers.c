/* Programs that carry files: copying, linking, archiving and downloading. */
#include "base/system/path.h"
#include "shell/programs/run.h"

/* host:path or scheme://, as scp, rsync and the cloud tools write what is not on this machine. */
static bool is_remote(ShellField path)
{
    return str_find_char(path.text, ':') < str_find_char(path.text, '/');
}

static size_t remote_prefix(const Run *run, ShellField path)
{
    return row_has(run->row, MARK_NETWORK) && is_remote(path) ? str_find_char(path.text, ':') + 1
                                                              : 0;
}

/* rsync --delete removes from the target whatever the source lacks. */
static void mirror_onto(Run *run, ShellField target)
{
    ShellWalk *walk = run->walk;
    size_t prefix = remote_prefix(run, target);
    if (prefix == 0) {
        run_touch(run, target, ACCESS_DELETE, TRAIT_RECURSIVE);
    } else if (!str_contains(target.text, STR("://"))) {
        ShellField path = field_skip(
            target, prefix + (str_starts(str_skip(target.text, prefix), STR("~")) ? 2 : 0));
        if (!path_is_absolute(path.text))
            path = field_under(run->arena, field_known(walk->world->user_home), path);
        run_touch(run, path, ACCESS_DELETE, TRAIT_RECURSIVE | TRAIT_REMOTE);
    }
}

static bool is_folder(Run *run, ShellField target, size_t sources)
{
    if (run_option(run, "--no-target-directory"))
        return false;
    if (sources > 1 || run_option(run, "--target-directory") || str_ends(target.text, STR("/")) ||
        str_in(path_name(target.text), ". .."))
        return true;
    Str path = walk_absolute(run->walk, target).text;
    return path_within(run->walk->world->user_home, path) || str_in(path, "/tmp /var/tmp") ||
           (!target.unknown && world_entry(run->walk->world, path) == ENTRY_FOLDER);
}

static void make_link(Run *run, ShellField source, ShellField link)
{
    ShellWalk *walk = run->walk;
    walk->effects->guessed = true;
    if (run_option(run, "--symbolic") && !path_is_absolute(source.text) && !source.unknown) {
        run_mark_path(run, source);
        ShellField folder = walk_absolute(walk, link);
        folder.text = path_parent(folder.text);
        source = field_under(run->arena, folder, source);
    }
    run_touch(run, source, ACCESS_READ, TRAIT_LINKED);
    run_touch(run, link, ACCESS_WRITE, TRAIT_LINKED);
    if (!source.unknown) {
        walk_file(walk, link)->link = walk_absolute(walk, source).text;
        walk->made_links = true;
    }
}

typedef struct {
    bool moves, links, mirrors, leaves, discards;
    Traits traits;
} Transfer;

static void carry(Run *run, const Transfer *transfer, ShellField source, ShellField target)
{
    if (transfer->links) {
        make_link(run, source, target);
        return;
    }
    bool local = remote_prefix(run, source) == 0;
    Traits traits = transfer->traits | (transfer->leaves ? TRAIT_SENT : 0);
    if (local && transfer->moves)
        run_touch(run, source, ACCESS_DELETE, traits | (transfer->discards ? 0 : TRAIT_MOVED));
    else if (local)
        run_touch(run, source, ACCESS_READ, traits);
    if (transfer->mirrors)
        mirror_onto(run, target);
    if (transfer->leaves)
        return;
    run_touch_as(run, target,
                 str_in(source.text, "/dev/null /dev/zero") ? ARG_EMPTIED : ARG_WRITTEN,
                 transfer->traits);
    PipeFlow content = walk_read_file(run->walk, source);
    if (content.text.text.len > 0 || content.text.taint)
        walk_write_file(run->walk, target, content, false);
}

void run_copy(Run *run)
{
    const RunOption *folder = run_option(run, "--target-directory");
    FieldList sources = run->operands;
    run_follow_options(run, "-o", "ProxyCommand= LocalCommand=");
    Transfer transfer = {
        .moves = row_has(run->row, MARK_MOVES) || run_option(run, "--remove-source-files"),
        .links = row_has(run->row, MARK_LINKS) || run_option(run, "--symbolic --link"),
        .mirrors = run_option(run, "--delete") != NULL};
    if (run_option(run, "--directory") || sources.count == 0 ||
        (sources.count == 1 && !folder && !transfer.links))
        return;
    ShellField target = folder               ? folder->value
                        : sources.count == 1 ? field_known(STR("."))
                                             : sources.items[--sources.count];
    run_mark_path(run, target);
    transfer.leaves = remote_prefix(run, target) > 0;
    if (remote_prefix(run, sources.items[0]) > 0)
        run->output = stream_unknown(TRAIT_DOWNLOADED);
    transfer.discards = str_is(target.text, "/dev/null");
    transfer.traits = transfer.moves || run_option(run, "--recursive") ? TRAIT_RECURSIVE : 0;
    bool syncs = row_has(run->row, MARK_SYNCS);
    bool into = transfer.mirrors || is_folder(run, target, sources.count);
    for (size_t i = 0; i < sources.count; i++) {
        ShellField source = sources.items[i], name = source;
        name.text = path_name(source.text);
        name.unknown = false;
        bool contents =
            syncs && (str_ends(source.text, STR("/")) || str_contains(target.text, STR("://")));
        carry(run, &transfer, source,
              into && !contents ? field_under(run->arena, target, name) : target);
    }
}

/* tar's first word may be options without a dash. */
void run_archive(Run *run)
{
    FieldList members = run->operands;
    Str letters = STR("");
    if (members.count > 0 && members.items[0].word == 2) {
        letters = members.items[0].text;
        members = fields_skip(members, 1);
    }
    const RunOption *file = run_option(run, "--file"), *folder = run_option(run, "--directory");
    ShellField archive = file ? file->value : field_known(STR(""));
    if (str_has_char(letters, 'f') && members.count > 0) {
        archive = members.items[0];
        members = fields_skip(members, 1);
    }
    bool packs =
        run_option(run, "--create") || str_has_char(letters, 'c') || str_has_char(letters, 'r');
    run_touch_as(run, archive, packs ? ARG_WRITTEN : ARG_READ, 0);
    run_follow_options(run, "--checkpoint-action", "exec=");
    ShellField base = folder ? folder->value : field_known(STR("."));
    if (run_option(run, "--extract") || str_has_char(letters, 'x'))
        run_touch_as(run, base, ARG_APPENDED, 0);
    WordKind kind = !run_option(run, "--remove-files")  ? ARG_READ
                    : str_is(archive.text, "/dev/null") ? ARG_DELETED
                                                        : ARG_MOVED;
    for (size_t i = 0; packs && i < members.count; i++) {
        ShellField member = members.items[i];
        run_touch_as(run,
                     folder && !path_is_absolute(member.text)
                         ? field_under(run->arena, base, member)
                         : member,
                     kind, TRAIT_RECURSIVE | (is_remote(archive) ? TRAIT_SENT : 0));
    }
}

static void save_download(Run *run, ShellField path)
{
    if (str_in(path.text, "- /dev/stdout"))
        return;
    run_touch_as(run, path, ARG_WRITTEN, 0);
    walk_write_file(run->walk, path, stream_unknown(TRAIT_DOWNLOADED), false);
}

/* A file is sent for @file, name@file, name=@file and name=<file. */
static void send_file(Run *run, ShellField value)
{
    size_t at = str_find_char(value.text, '='), sign = str_find_char(value.text, '@');
    at = sign < at ? sign : at + 1;
    Str start = str_take(value.text, at + 1);
    if (!str_ends_in(start, "@ =<") || str_has_char(start, '"') || str_has_char(start, '/'))
        return;
    ShellField file = field_skip(value, at + 1);
    file = field_take(file, str_find_char(file.text, ';'));
    run_touch_as(run, field_take(file, str_find_char(file.text, ',')), ARG_UPLOADED, 0);
}

/* A command whose input and output are the connection. */
static void serve(Run *run, ShellField command)
{
    PipeFlow output = run_in_shell(run, command, (FieldList){0}, stream_unknown(TRAIT_DOWNLOADED));
    if (field_is_secret(output.text))
        run_mark(run, TRAIT_LEAKING);
}

/* socat joins two addresses, such as TCP:host:80 and EXEC:sh,pty. */
static void follow_address(Run *run, ShellField address, Str other)
{
    Str type = str_take(address.text, str_find_char(address.text, ':'));
    ShellField rest = field_skip(address, type.len + 1);
    rest = field_take(rest, str_find_char(rest.text, ','));
    if (!str_has_char(other, ':') || str_starts(other, STR("UNIX")))
        return;
    if (str_in_nocase(type, "exec system shell"))
        serve(run, rest);
    else if (str_in_nocase(type, "open file gopen"))
        run_touch_as(run, rest, ARG_UPLOADED, 0);
}

void run_fetch(Run *run)
{
    run->output = stream_unknown(TRAIT_DOWNLOADED);
    for (size_t i = 0; i < run->options.count; i++) {
        const RunOption *option = &run->options.items[i];
        if (str_is(option->name, "--output"))
            save_download(run, option->value);
        else if (str_is(option->name, "--data"))
            send_file(run, option->value);
        else if (option->takes == ARG_SHELL)
            serve(run, option->value);
    }
    for (size_t i = 0; i < 2 && run->operands.count == 2 && str_is(run->program, "socat"); i++)
        follow_address(run, run->operands.items[i], run->operands.items[1 - i].text);
    const RunOption *folder = run_option(run, "--output-dir");
    bool by_name = run_option(run, "--remote-name") ||
                   (row_has(run->row, MARK_SAVES) && !run_option(run, "--output"));
    for (size_t i = 0; i < run->operands.count; i++) {
        ShellField url = run->operands.items[i];
        if (i > 0 && str_in(run->program, "http https xh"))
            send_file(run, url);
        if (str_starts(url.text, STR("file://")))
            run_touch_as(run, field_skip(url, sizeof "file://" - 1), ARG_READ, 0);
        ShellField name = field_known(path_name(str_take(url.text, str_find_char(url.text, '?'))));
        if (by_name)
            save_download(run, folder ? field_under(run->arena, folder->value, name) : name);
    }
}
