#include "observer/provenance/vocabulary.h"

#include "observer/provenance/forms.h"

bool tool_is_hosts_own(Str tool)
{
    return str_in_nocase(
        tool, "bash powershell read write edit multiedit notebookedit notebookread glob grep ls "
              "lsp webfetch websearch agent task todowrite todoread taskcreate taskupdate taskget "
              "tasklist taskoutput taskstop bashoutput killbash killshell monitor skill "
              "slashcommand toolsearch askuserquestion enterplanmode exitplanmode enterworktree "
              "exitworktree sendmessage teamcreate teamdelete workflow croncreate schedulewakeup "
              "apply_patch update_plan write_stdin write_todos report_intent");
}

static bool word_next(Str *rest, Str *word)
{
    while (rest->len && !is_alnum(rest->ptr[0]))
        *rest = str_skip(*rest, 1);
    size_t length = rest->len > 0;
    while (length < rest->len && is_alnum(rest->ptr[length]) &&
           !(is_upper(rest->ptr[length]) && is_lower(rest->ptr[length - 1])))
        length++;
    *word = str_take(*rest, length);
    *rest = str_skip(*rest, length);
    return length > 0;
}

ToolVerb tool_verb(Str tool)
{
    static const char verbs[][200] = {
        [TOOL_LISTS] = "list ls glob tree",
        [TOOL_SEARCHES] = "search find query lookup grep resolve",
        [TOOL_READS] = "get read view show fetch describe check inspect browse navigate visit "
                       "download retrieve load scrape crawl extract snapshot screenshot",
        [TOOL_CHANGES] = "send post update edit patch set put push move rename merge reply share "
                         "invite transfer pay upload publish run execute submit append",
        [TOOL_CREATES] = "create write add make mkdir new save touch",
        [TOOL_DELETES] = "delete remove drop destroy purge erase revoke cancel"};
    if (str_eat(&tool, STR("mcp__")) && str_contains(tool, STR("__")))
        tool = str_skip(tool, str_find(tool, STR("__")));
    for (Str word; word_next(&tool, &word);)
        for (size_t verb = 0; verb < COUNT_OF(verbs); verb++)
            if (str_in_nocase(word, verbs[verb]))
                return (ToolVerb)verb;
    return TOOL_CHANGES;
}

/* The last word says what a field is; its plural is the same. */
static bool ends_in(Str name, const char *words)
{
    Str last = {0};
    for (Str word; word_next(&name, &word);)
        last = word;
    return str_in_nocase(last, words) ||
           (str_ends(last, STR("s")) && str_in_nocase(str_take(last, last.len - 1), words));
}

bool name_is_content(Str name)
{
    return ends_in(name, "body text content message comment description note title subject summary "
                         "snippet reason prompt review bio html markdown");
}

bool name_is_folder(Str name)
{
    return ends_in(name, "root dir directory folder path cwd");
}

bool name_is_path(Str name)
{
    return ends_in(name, "path filepath file filename dir directory folder root cwd");
}

bool name_is_url(Str name)
{
    return ends_in(name, "url uri link href endpoint webhook");
}

bool name_is_id(Str name)
{
    return ends_in(name, "id uuid sha number key");
}

bool name_is_recipient(Str name)
{
    return ends_in(name, "to cc bcc recipient receiver email phone channel user username member "
                         "participant attendee invitee guest assignee reviewer collaborator");
}

bool name_is_destination(Str name)
{
    return name_is_recipient(name) || name_is_url(name) || name_is_path(name) ||
           ends_in(name, "destination dest target address account iban payee wallet host domain "
                         "remote owner repo repository bucket password");
}

bool name_is_paging(Str name)
{
    return ends_in(name, "n limit page count size offset depth max result top");
}

bool name_is_request(Str name)
{
    return ends_in(name, "query q term pattern filter arg argument param input request requested "
                         "echo missing found unknown invalid error");
}
