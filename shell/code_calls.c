/* The library calls that run commands, touch files or build paths. */
#include "base/path.h"
#include "shell/code.h"

#define FILE_MODULES "os fs fsp promises File FileUtils Dir Deno shutil fse"

static Thing argument(const Call *call, size_t position)
{
    return position < call->arguments.count ? call->arguments.items[position] : thing_lost(STR(""));
}

static bool of_module(const Call *call, const char *modules)
{
    return str_in(call->receiver.name, modules);
}

static bool is_bare(const Call *call)
{
    return call->receiver.name.len == 0 && !call->receiver.followed;
}

static Thing environment_value(Code *code, Str name)
{
    WordPart part = {.kind = PART_PARAMETER,
                     .text = name,
                     .source = arena_format(code->run->arena, "$%.*s", STR_ARG(name))};
    Variable variable = expand_part(code->run->walk, &part);
    return variable.values.count > 0 ? thing_of(variable.values.items[0]) : thing_lost(name);
}

static Thing with_home(Code *code, Thing path)
{
    if (str_starts(path.text.text, STR("~")))
        path.text = field_concat(code->run->arena, environment_value(code, STR("HOME")).text,
                                 field_skip(path.text, 1));
    return path;
}

static Thing script_argument(Code *code, Str list, Str index)
{
    int64_t position = 0;
    if (!str_to_int(index, &position))
        return thing_lost(index);
    size_t at = (size_t)position + str_in(list, "ARGV $ARGV");
    return at < code->arguments.count ? thing_of(code->arguments.items[at]) : thing_lost(index);
}

Thing code_member(Code *code, Thing receiver, Thing key)
{
    Str name = key.followed ? key.text.text : key.name;
    if (str_in(receiver.name, "environ env ENV $ENV $_ENV $_SERVER") && !str_is(name, "get"))
        return environment_value(code, name);
    if (str_in(receiver.name, "argv $argv ARGV $ARGV"))
        return script_argument(code, receiver.name, name);
    if (str_is(name, "parent") && receiver.followed)
        return code_under(code, receiver, thing_of(field_known(STR(".."))));
    if (receiver.followed && str_is(code->language, "ruby"))
        return code_call(code, &(Call){.receiver = receiver, .name = name});
    if (str_is(receiver.name, "Dir") && str_is(name, "home"))
        return environment_value(code, STR("HOME"));
    return thing_lost(name);
}

void code_run_shell(Code *code, Thing command)
{
    walk_spend(code->run->walk, command.items.count);
    size_t first = code->run->walk->effects->paths.count;
    if (command.items.count > 0)
        run_nested(
            code->run,
            fields_prepend(code->run->arena, command.items.items[0], fields_skip(command.items, 1)),
            stream_unknown(0));
    else if (!command.text.unknown || command.text.sure > 0 || command.text.taint)
        run_in_shell(code->run, command.text, (FieldList){0}, stream_unknown(0));
    if (!command.followed)
        walk_forget_unknown_paths(code->run->walk, first);
}

static bool runs_command(const Code *code, const Call *call)
{
    if (str_in(call->name, "run call"))
        return of_module(call, "subprocess sp") ||
               (is_bare(call) && argument(call, 0).items.count > 0);
    if (str_is(call->name, "script"))
        return str_is(code->language, "applescript");
    if (str_is(call->name, "exec"))
        return !str_is(code->language, "python") &&
               (is_bare(call) || of_module(call, "child_process cp Kernel shell"));
    if (str_in(call->name, "execute execv execvp execve execl execlp"))
        return of_module(call, "os");
    return str_in(call->name,
                  "system popen Popen check_call check_output getoutput getstatusoutput execSync "
                  "execFile execFileSync spawn spawnSync execa execaSync shell_exec passthru "
                  "capture2 capture3 create_subprocess_shell create_subprocess_exec");
}

/* ("rm -rf x"), (["rm", "-rf", "x"]), ("rm", ["-rf", "x"]) or ("rm", "-rf", "x"). */
static void follow_command(Code *code, const Call *call)
{
    Thing command = argument(call, 0), second = argument(call, 1);
    if (command.items.count == 0 && second.items.count > 0) {
        bool repeats_name = str_starts(call->name, STR("execv"));
        command.items =
            fields_prepend(code->run->arena, command.text, fields_skip(second.items, repeats_name));
        command.followed &= second.followed;
    } else if (command.items.count == 0 && second.followed &&
               (str_in(code->language, "perl ruby") ||
                str_in(call->name, "execl execlp create_subprocess_exec"))) {
        for (size_t i = str_starts(call->name, STR("execl")); i < call->arguments.count; i++) {
            fields_add(code->run->arena, &command.items, call->arguments.items[i].text);
            command.followed &= call->arguments.items[i].followed;
        }
    }
    ShellScope saved = scope_save(code->run->walk);
    size_t first = code->run->walk->effects->paths.count;
    if (call->folder.text.text.len > 0)
        scope_change_folder(code->run->walk, call->folder.text);
    code_run_shell(code, command);
    if (call->folder.text.unknown && !call->folder.followed)
        walk_forget_unknown_paths(code->run->walk, first);
    scope_restore(code->run->walk, saved);
}

static void touch(Code *code, Thing path, char role, Traits traits)
{
    FieldList each =
        path.items.count > 0 ? path.items : (FieldList){.items = &path.text, .count = 1};
    size_t first = code->run->walk->effects->paths.count;
    for (size_t i = 0; i < each.count; i++)
        if (!str_has_char(each.items[i].text, '\n'))
            run_touch_as(code->run, each.items[i], role, traits);
    if (!path.followed)
        walk_forget_unknown_paths(code->run->walk, first);
}

static char role_of_mode(Str mode)
{
    if (str_has_char(mode, 'a') || str_starts(mode, STR(">>")))
        return 'a';
    return str_has_char(mode, 'w') || str_has_char(mode, '+') || str_has_char(mode, 'x') ||
                   str_has_char(mode, '>')
               ? 'w'
               : 'r';
}

static void follow_open(Code *code, const Call *call)
{
    Thing path = argument(call, 0), mode = argument(call, 1);
    if (str_is(code->language, "perl")) {
        path = argument(call, call->arguments.count > 2 ? 2 : 1);
        while (path.text.text.len > 0 && str_has_char(STR("<>+ "), path.text.text.ptr[0]))
            path.text = field_skip(path.text, 1);
        mode.text.text = str_take(mode.text.text, str_starts(mode.text.text, STR(">>")) ? 2 : 1);
    } else if (call->receiver.followed) {
        mode = path;
        path = call->receiver;
    }
    size_t keyword = str_find(call->source, STR("mode="));
    Str letters = keyword != STR_NOT_FOUND ? str_take(str_skip(call->source, keyword + 5), 4)
                  : mode.followed          ? mode.text.text
                                           : STR("");
    touch(code, path,
          str_contains(call->source, STR("O_WRONLY")) || str_contains(call->source, STR("O_RDWR"))
              ? 'w'
              : role_of_mode(letters),
          0);
}

static char role_of_call(const Call *call)
{
    Str name = call->name;
    bool of_files = of_module(call, FILE_MODULES);
    if (str_in(name, "unlink unlinkSync rmSync removeSync rm_f") ||
        (of_files && str_in(name, "remove rm delete")))
        return 'k';
    if (str_in(name, "write_text write_bytes writeFile writeFileSync writeTextFile "
                     "writeTextFileSync createWriteStream file_put_contents") ||
        (of_module(call, "File IO Bun") && str_is(name, "write")))
        return 'w';
    if (str_in(name, "appendFile appendFileSync"))
        return 'a';
    if (str_in(name, "truncateSync") || (of_files && str_is(name, "truncate")))
        return 'e';
    if (str_in(name, "chmod chmodSync chown chownSync"))
        return 'm';
    if (str_in(name, "read_text read_bytes readFile readFileSync readTextFile readTextFileSync "
                     "createReadStream file_get_contents readfile") ||
        (of_module(call, "File IO") && str_in(name, "read readlines binread")))
        return 'r';
    return '_';
}

static void follow_files(Code *code, const Call *call)
{
    Str name = call->name;
    bool on_path = call->receiver.followed;
    Thing first = on_path ? call->receiver : argument(call, 0), second = argument(call, !on_path);
    bool of_files = of_module(call, FILE_MODULES) || is_bare(call);
    if (str_in(name, "rmtree rm_rf rm_r remove_tree remove_dir remove_entry remove_entry_secure "
                     "rimraf rimrafSync emptyDir emptyDirSync") ||
        (of_module(call, "rimraf") && str_is(name, "sync")) ||
        (str_in(name, "rm rmSync rmdir rmdirSync remove removeSync unlink") &&
         (str_contains(call->source, STR("recursive")) || of_module(call, "fse fs-extra")))) {
        /* R, which is read as Lua, expands a tilde by itself. */
        touch(code, str_is(code->language, "lua") ? with_home(code, first) : first, 'k',
              TRAIT_RECURSIVE);
    } else if (str_in(name, "open fopen openSync")) {
        follow_open(code, call);
    } else if ((of_files && str_in(name, "rename renameSync replace move mv")) ||
               (on_path && str_is(name, "rename"))) {
        touch(code, first, 'v', TRAIT_RECURSIVE);
        touch(code, second, 'w', 0);
    } else if (of_files &&
               str_in(name, "copy copy2 copyfile copytree copyFile copyFileSync cp cpSync cp_r")) {
        touch(code, first, 'r', TRAIT_RECURSIVE);
        touch(code, second, 'w', 0);
    } else if (of_files && str_in(name, "symlink symlinkSync link linkSync ln_s ln_sf")) {
        touch(code, first, 'r', TRAIT_LINKED);
        touch(code, second, 'w', TRAIT_LINKED);
    } else {
        touch(code, first, role_of_call(call), 0);
    }
}

/* Python starts again at an absolute name. */
Thing code_under(Code *code, Thing folder, Thing name)
{
    if (str_is(code->language, "python") && path_is_absolute(name.text.text))
        return name;
    return (Thing){.text = field_under(code->run->arena, folder.text, name.text),
                   .followed = folder.followed && name.followed};
}

static Thing joined(Code *code, const Call *call)
{
    Thing path = call->receiver.followed ? call->receiver : argument(call, 0);
    for (size_t i = !call->receiver.followed; i < call->arguments.count; i++) {
        Thing part = call->arguments.items[i];
        if (!walk_spend(code->run->walk, (path.text.text.len + part.text.text.len) / 8))
            break;
        path = code_under(code, path, part);
    }
    path.name = STR("");
    return path;
}

/* Python's separator.join(list), and the others' list.join(separator). */
static Thing joined_items(Code *code, const Call *call)
{
    bool list_first = call->receiver.items.count > 0;
    Thing list = list_first ? call->receiver : argument(call, 0);
    Str separator = (list_first ? argument(call, 0) : call->receiver).text.text;
    size_t length = 0;
    for (size_t i = 0; i < list.items.count; i++)
        length += 1 + (list.items.items[i].text.len + separator.len) / 8;
    if (length == 0 || !walk_spend(code->run->walk, length))
        return thing_lost(call->name);
    return (Thing){.text = field_join(code->run->arena, list.items, separator),
                   .followed = list.followed};
}

static Thing matching(Code *code, const Call *call)
{
    Thing found = call->arguments.count > 0 ? joined(code, call) : call->receiver;
    if (str_in(call->name, "iterdir"))
        found.text = field_under(code->run->arena, found.text, field_known(STR("*")));
    found.text.glob = true;
    return str_is(code->language, "perl") ? with_home(code, found) : found;
}

Thing code_format(Code *code, Thing text, Str marker, Thing values)
{
    FieldList items =
        values.items.count > 0 ? values.items : (FieldList){.items = &values.text, .count = 1};
    Thing result = {.text = field_known(STR("")), .followed = values.followed};
    Buf out = buf_new(code->run->arena);
    for (size_t at; items.count > 0 && (at = str_find(text.text.text, marker)) != STR_NOT_FOUND;
         items = fields_skip(items, 1)) {
        if (!walk_spend(code->run->walk, items.items[0].text.len))
            break;
        field_append(&result.text, &out, field_take(text.text, at));
        field_append(&result.text, &out, items.items[0]);
        text.text = field_skip(text.text, at + marker.len);
    }
    field_append(&result.text, &out, text.text);
    return result;
}

static Thing value_of(Code *code, const Call *call)
{
    Str name = call->name;
    Thing subject = call->receiver.followed ? call->receiver : argument(call, 0);
    if (str_in(name, "require __import__ import import_module")) {
        str_eat(&subject.text.text, STR("node:"));
        return thing_lost(str_is(subject.text.text, "fs/promises") ? STR("fs") : subject.text.text);
    }
    if (str_in(name, "Path PosixPath Pathname joinpath resolve") ||
        (str_is(name, "join") && !call->receiver.followed))
        return joined(code, call);
    if (str_is(name, "join"))
        return joined_items(code, call);
    if (str_is(name, "dirname") && subject.followed)
        return code_under(code, subject, thing_of(field_known(STR(".."))));
    if (str_is(name, "format") && call->receiver.followed &&
        walk_spend(code->run->walk, subject.text.text.len / 8))
        return code_format(code, subject, STR("{}"), argument(call, 0));
    if (str_in(name, "expanduser expand_path"))
        return with_home(code, subject);
    if (str_in(name, "str abspath realpath normpath absolute toString"))
        return subject;
    if (str_in(name, "glob iglob rglob iterdir"))
        return matching(code, call);
    if (str_is(name, "walk"))
        return (Thing){.text = subject.text, .name = name, .followed = subject.followed};
    if (str_is(name, "new") && of_module(call, "Pathname"))
        return subject;
    if (str_in(name, "home homedir"))
        return environment_value(code, STR("HOME"));
    if (str_in(name, "getcwd cwd pwd"))
        return thing_of(code->run->walk->scope.cwd);
    if (str_in(name, "mkdtemp mkdtempSync mktmpdir tmpdir gettempdir"))
        return thing_of(field_known(STR("/tmp/tmp.XXXXXX")));
    if (str_is(name, "getenv") || (of_module(call, "environ ENV env") && str_in(name, "get fetch")))
        return environment_value(code, argument(call, 0).text.text);
    if (str_is(name, "split") && subject.followed &&
        walk_spend(code->run->walk, subject.text.text.len))
        subject.items = field_split(code->run->arena, subject.text, STR(" "));
    return str_is(name, "split") ? subject : thing_lost(name);
}

static void follow_database(Code *code, const Call *call)
{
    Thing first = argument(call, 0);
    if (str_in(call->name, "connect create_engine MongoClient Redis"))
        code->connected = !str_contains(call->source, STR(":memory:")) &&
                          !str_contains(call->source, STR("test")) &&
                          !str_contains(call->source, STR("/tmp/"));
    else if (code->connected && first.followed && str_in(call->name, "execute executescript query"))
        run_add_statements(code->run, first.text.text);
    else if (code->connected &&
             str_in(call->name, "drop_database dropDatabase drop_all flushall flushdb"))
        run_add_statements(code->run, STR("DROP DATABASE"));
}

static bool calls_any(const Call *call, const char *openings)
{
    for (Str rest = str_from(openings), opening; str_next(&rest, ' ', &opening);)
        if (str_contains(call->source, opening))
            return true;
    return false;
}

/* exec() or eval() of text in the same language. */
static void follow_evaluation(Code *code, const Call *call)
{
    if (calls_any(call, "urlopen( requests.get( fetch("))
        run_mark(code->run, TRAIT_DOWNLOADED);
    else if (is_bare(call) && argument(call, 0).followed)
        run_code(code->run, code->language, argument(call, 0).text, code->arguments);
    else if (is_bare(call) && calls_any(call, "b64decode( atob( base64_decode( decompress("))
        run_mark(code->run, TRAIT_OPAQUE);
}

Thing code_call(Code *code, const Call *call)
{
    if (runs_command(code, call)) {
        follow_command(code, call);
    } else if (str_in(call->name, "map array_map") && call->arguments.count == 2) {
        Thing function = argument(call, 0);
        Call each = {.name = function.followed ? function.text.text : function.name,
                     .receiver = thing_lost(STR("os"))};
        *LIST_PUSH(code->run->arena, &each.arguments) = argument(call, 1);
        follow_files(code, &each);
    } else if (str_is(call->name, "chdir")) {
        scope_change_folder(code->run->walk, argument(call, 0).text);
    } else if (str_in(call->name, "exec eval")) {
        follow_evaluation(code, call);
    } else {
        follow_files(code, call);
        follow_database(code, call);
    }
    return value_of(code, call);
}
