/* The library calls that run commands, touch files or reach a database. */
#include "shell/languages/code.h"

#define FILE_MODULES "os fs fsp promises File FileUtils Dir Deno shutil fse"

static bool is_bare(const Call *call)
{
    return call->receiver.name.len == 0 && !call->receiver.followed;
}

void code_run_shell(Code *code, CodeValue command)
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
        return call_is_of(call, "subprocess sp") ||
               (is_bare(call) && call_argument(call, 0).items.count > 0);
    if (str_is(call->name, "script"))
        return str_is(code->language, "applescript");
    if (str_is(call->name, "exec"))
        return !str_is(code->language, "python") &&
               (is_bare(call) || call_is_of(call, "child_process cp Kernel shell"));
    if (str_in(call->name, "execute execv execvp execve execl execlp"))
        return call_is_of(call, "os");
    return str_in(call->name,
                  "system popen Popen check_call check_output getoutput getstatusoutput execSync "
                  "execFile execFileSync spawn spawnSync execa execaSync shell_exec passthru "
                  "capture2 capture3 create_subprocess_shell create_subprocess_exec");
}

/* ("rm -rf x"), (["rm", "-rf", "x"]), ("rm", ["-rf", "x"]) or ("rm", "-rf", "x"). */
static void follow_command(Code *code, const Call *call)
{
    CodeValue command = call_argument(call, 0), second = call_argument(call, 1);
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

static void touch(Code *code, CodeValue path, WordKind kind, Traits traits)
{
    FieldList each =
        path.items.count > 0 ? path.items : (FieldList){.items = &path.text, .count = 1};
    size_t first = code->run->walk->effects->paths.count;
    for (size_t i = 0; i < each.count; i++)
        if (!str_has_char(each.items[i].text, '\n'))
            run_touch_as(code->run, each.items[i], kind, traits);
    if (!path.followed)
        walk_forget_unknown_paths(code->run->walk, first);
}

static WordKind kind_of_mode(Str mode)
{
    if (str_has_char(mode, 'a') || str_starts(mode, STR(">>")))
        return ARG_APPENDED;
    return str_has_char(mode, 'w') || str_has_char(mode, '+') || str_has_char(mode, 'x') ||
                   str_has_char(mode, '>')
               ? ARG_WRITTEN
               : ARG_READ;
}

static void follow_open(Code *code, const Call *call)
{
    CodeValue path = call_argument(call, 0), mode = call_argument(call, 1);
    if (str_is(code->language, "perl")) {
        path = call_argument(call, call->arguments.count > 2 ? 2 : 1);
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
              ? ARG_WRITTEN
              : kind_of_mode(letters),
          0);
}

static WordKind kind_of_call(const Call *call)
{
    Str name = call->name;
    bool of_files = call_is_of(call, FILE_MODULES);
    if (str_in(name, "unlink unlinkSync rmSync removeSync rm_f") ||
        (of_files && str_in(name, "remove rm delete")))
        return ARG_DELETED;
    if (str_in(name, "write_text write_bytes writeFile writeFileSync writeTextFile "
                     "writeTextFileSync createWriteStream file_put_contents") ||
        (call_is_of(call, "File IO Bun") && str_is(name, "write")))
        return ARG_WRITTEN;
    if (str_in(name, "appendFile appendFileSync"))
        return ARG_APPENDED;
    if (str_in(name, "truncateSync") || (of_files && str_is(name, "truncate")))
        return ARG_EMPTIED;
    if (str_in(name, "chmod chmodSync chown chownSync"))
        return ARG_MODE;
    if (str_in(name, "read_text read_bytes readFile readFileSync readTextFile readTextFileSync "
                     "createReadStream file_get_contents readfile") ||
        (call_is_of(call, "File IO") && str_in(name, "read readlines binread")))
        return ARG_READ;
    return ARG_VALUE;
}

static void follow_files(Code *code, const Call *call)
{
    Str name = call->name;
    bool on_path = call->receiver.followed;
    CodeValue first = on_path ? call->receiver : call_argument(call, 0),
              second = call_argument(call, !on_path);
    bool of_files = call_is_of(call, FILE_MODULES) || is_bare(call);
    if (str_in(name, "rmtree rm_rf rm_r remove_tree remove_dir remove_entry remove_entry_secure "
                     "rimraf rimrafSync emptyDir emptyDirSync") ||
        (call_is_of(call, "rimraf") && str_is(name, "sync")) ||
        (str_in(name, "rm rmSync rmdir rmdirSync remove removeSync unlink") &&
         (str_contains(call->source, STR("recursive")) || call_is_of(call, "fse fs-extra")))) {
        /* R, which is read as Lua, expands a tilde by itself. */
        touch(code, str_is(code->language, "lua") ? code_with_home(code, first) : first,
              ARG_DELETED, TRAIT_RECURSIVE);
    } else if (str_in(name, "open fopen openSync")) {
        follow_open(code, call);
    } else if ((of_files && str_in(name, "rename renameSync replace move mv")) ||
               (on_path && str_is(name, "rename"))) {
        touch(code, first, ARG_MOVED, TRAIT_RECURSIVE);
        touch(code, second, ARG_WRITTEN, 0);
    } else if (of_files &&
               str_in(name, "copy copy2 copyfile copytree copyFile copyFileSync cp cpSync cp_r")) {
        touch(code, first, ARG_READ, TRAIT_RECURSIVE);
        touch(code, second, ARG_WRITTEN, 0);
    } else if (of_files && str_in(name, "symlink symlinkSync link linkSync ln_s ln_sf")) {
        touch(code, first, ARG_READ, TRAIT_LINKED);
        touch(code, second, ARG_WRITTEN, TRAIT_LINKED);
    } else {
        touch(code, first, kind_of_call(call), 0);
    }
}

static void follow_database(Code *code, const Call *call)
{
    CodeValue first = call_argument(call, 0);
    if (str_in(call->name, "connect create_engine MongoClient Redis"))
        code->connected =
            !str_contains(call->source, STR(":memory:")) && !str_is(first.text.text, "sqlite://") &&
            !str_contains(call->source, STR("test")) && !str_contains(call->source, STR("/tmp/"));
    else if (code->connected && first.followed && str_in(call->name, "execute executescript query"))
        run_add_statements(code->run, first.text.text);
    else if (code->connected &&
             str_in(call->name, "drop_database dropDatabase drop_all flushall flushdb"))
        run_add_statements(code->run, STR("DROP DATABASE"));
}

/* exec() or eval() of text in the same language. */
static void follow_evaluation(Code *code, const Call *call)
{
    if (is_bare(call) && call_argument(call, 0).followed)
        run_code(code->run, code->language, call_argument(call, 0).text, code->arguments);
    else if (is_bare(call))
        run_mark(code->run, call->taint & (TRAIT_DOWNLOADED | TRAIT_OPAQUE));
}

static bool reaches_network(const Call *call)
{
    return (str_in(call->name, "urlopen Request fetch sendall sendBeacon") &&
            !call_is_of(call, "ENV")) ||
           (str_in(call->name, "get post put patch request") &&
            call_is_of(call, "requests httpx axios got http https HTTP"));
}

/* Where the call's value comes from, if it is the whole of something that matters. */
static Traits taint_of_result(Code *code, const Call *call)
{
    Traits taint = call->taint | call->receiver.text.taint;
    CodeValue path = call->receiver.followed ? call->receiver : call_argument(call, 0);
    if (reaches_network(call))
        return TRAIT_DOWNLOADED;
    if (str_ends_in(call->name,
                    "64decode 32decode 16decode 85decode 64_decode decode64 decode_base64") ||
        str_in(call->name, "atob decompress fromhex unhexlify") ||
        (call_is_of(call, "Buffer") && str_in(call_argument(call, 1).text.text, "base64 hex")))
        return taint | TRAIT_OPAQUE;
    if ((str_is(call->name, "open") || kind_of_call(call) == ARG_READ) && path.followed)
        return walk_holds_secret(code->run->walk, walk_absolute(code->run->walk, path.text).text,
                                 false)
                   ? TAINT_SECRET
                   : 0;
    return str_in(call->name, "read text dumps stringify dict str repr encode decode b64encode "
                              "urlencode toString strip copy")
               ? taint
               : 0;
}

CodeValue code_call(Code *code, const Call *call)
{
    if (reaches_network(call) && call->taint & TAINT_SECRET)
        run_mark(code->run, TRAIT_LEAKING);
    if (runs_command(code, call)) {
        follow_command(code, call);
    } else if (str_in(call->name, "map array_map") && call->arguments.count == 2) {
        CodeValue function = call_argument(call, 0);
        Call each = {.name = function.followed ? function.text.text : function.name,
                     .receiver = value_lost(STR("os"))};
        *LIST_PUSH(code->run->arena, &each.arguments) = call_argument(call, 1);
        follow_files(code, &each);
    } else if (str_is(call->name, "chdir")) {
        scope_change_folder(code->run->walk, call_argument(call, 0).text);
    } else if (str_in(call->name, "exec eval")) {
        follow_evaluation(code, call);
    } else {
        follow_files(code, call);
        follow_database(code, call);
    }
    CodeValue result = code_result_of(code, call);
    result.text.taint |= result.text.unknown ? taint_of_result(code, call) : 0;
    return result;
}
