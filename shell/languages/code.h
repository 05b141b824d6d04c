/* Looking into Python, JavaScript, Ruby, Perl, PHP, Lua and awk.
 *
 * This is no parser for any of them. code.c reads the expressions that they share (strings, lists,
 * names, calls, joining), code_values.c knows the library calls that build paths, and code_calls.c
 * those that run commands or touch files. Whatever else there is counts as a value that we could
 * not follow. */
#ifndef SHELL_LANGUAGES_CODE_H
#define SHELL_LANGUAGES_CODE_H

#include "shell/programs/run.h"

typedef struct {
    ShellField text; /* if it is a string or a path */
    FieldList items; /* if it is a list */
    Str name;        /* of the variable, module or member that it was last called by */
    bool followed;   /* false if we lost track of it, which is no reason to suspect it */
} CodeValue;

typedef struct {
    Run *run;
    Str language;
    const char *start;
    Str rest;
    FieldList arguments; /* the script's name first */
    Map variables;
    int depth;
    size_t loops;
    Str first_of_for;
    bool after_for, rereading;
    bool connected; /* to a database that matters */
} Code;

typedef struct {
    CodeValue receiver;
    Str name;
    LIST(CodeValue) arguments;
    CodeValue folder; /* its cwd= argument */
    Traits taint;     /* of all its arguments, the named ones too */
    Str source;       /* of the arguments */
} Call;

static inline CodeValue value_lost(Str name)
{
    return (CodeValue){.text = field_unknown(STR("$VALUE")), .name = name};
}
static inline CodeValue value_of(ShellField text)
{
    return (CodeValue){.text = text, .followed = true};
}

static inline CodeValue call_argument(const Call *call, size_t position)
{
    return position < call->arguments.count ? call->arguments.items[position] : value_lost(STR(""));
}
static inline bool call_is_of(const Call *call, const char *modules)
{
    return str_in(call->receiver.name, modules);
}

/* code_calls.c: follows what the call does, and gives its value. */
CodeValue code_call(Code *code, const Call *call);
void code_run_shell(Code *code, CodeValue command);

/* code_values.c */
CodeValue code_result_of(Code *code, const Call *call);
/* `path` with a leading tilde expanded. */
CodeValue code_with_home(Code *code, CodeValue path);
/* receiver.name and receiver[key]. */
CodeValue code_member(Code *code, CodeValue receiver, CodeValue key);
/* `text` with each `marker` replaced by the next item of `values`, or by `values` itself. */
CodeValue code_format(Code *code, CodeValue text, Str marker, CodeValue values);
/* The path `name` in `folder`. */
CodeValue code_under(Code *code, CodeValue folder, CodeValue name);

#endif
