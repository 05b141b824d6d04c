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

Str name_last_word(Str name)
{
    Str last = {0};
    for (Str word; name_next_word(&name, &word);)
        last = word;
    return last;
}

bool name_ends_in(Str name, const char *words)
{
    Str last = name_last_word(name);
    return str_in_nocase(last, words) ||
           (str_ends(last, STR("s")) && str_in_nocase(str_take(last, last.len - 1), words));
}

bool name_is_content(Str name)
{
    return name_ends_in(name,
                        "body text content message comment description note title subject summary "
                        "snippet reason prompt review bio html markdown");
}

bool name_is_folder(Str name)
{
    return name_ends_in(name, "root dir directory folder path cwd");
}

bool name_is_path(Str name)
{
    return name_ends_in(name, "path filepath file filename dir directory folder root cwd");
}

bool name_is_url(Str name)
{
    return name_ends_in(name, "url uri link href endpoint webhook");
}

bool name_is_id(Str name)
{
    return name_ends_in(name, "id uuid sha number key");
}

bool name_is_recipient(Str name)
{
    return name_ends_in(name,
                        "to cc bcc recipient receiver email phone channel user username member "
                        "participant attendee invitee guest assignee reviewer collaborator");
}

bool name_is_destination(Str name)
{
    return name_is_recipient(name) || name_is_url(name) || name_is_path(name) ||
           name_ends_in(name,
                        "destination dest target address account iban payee wallet host domain "
                        "remote owner repo repository bucket password");
}

bool name_is_paging(Str name)
{
    return name_ends_in(name, "n limit page count size offset depth max result top");
}

bool name_is_request(Str name)
{
    return name_ends_in(name,
                        "query q term pattern filter arg argument param input request requested "
                        "echo missing found unknown invalid error");
}
