#include "cli/gate/policy_draft.h"
#include "cli/mcp/hooked.h"
#include "cli/mcp/serve.h"
#include "cli/verb.h"

enum { LONGEST_NAME = 64 };

/* Two underscores end the server's name within a tool's. */
static bool is_server_name(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!is_alnum(name.ptr[i]) && !str_has_char(STR("_-."), name.ptr[i]))
            return false;
    return name.len <= LONGEST_NAME && !str_contains(name, STR("__"));
}

static int print_draft(const Invocation *invocation, Str name)
{
    Json tools;
    Error error;
    if (!mcp_list_tools(invocation->arena, &invocation->operands, &tools, &error))
        return trouble_saying("%s: %s", name.ptr, error.message);
    return policy_draft_from_tools(invocation->arena, name, tools);
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str name = option_value(invocation, "name");
    if (name.len == 0)
        return trouble_saying("name the server with --name; see `hooktally mcp --help`");
    if (!is_server_name(name))
        return trouble_saying("--name takes up to %d letters, digits, dots, hyphens and single "
                              "underscores, not '%s'",
                              LONGEST_NAME, name.ptr);
    if (option_given(invocation, "draft"))
        return print_draft(invocation, name);
    Hooked hooked;
    Error error;
    if (!hooked_open(arena, name, option_value(invocation, "session"), &hooked, &error))
        return trouble(&error);
    bool ended_well = mcp_serve(arena, &invocation->operands, hooked_gate(&hooked), &error);
    hooked_close(&hooked, arena, ended_well ? NULL : error.message);
    return ended_well ? EXIT_FINE : trouble_saying("%s: %s", name.ptr, error.message);
}

const Verb verb_mcp = {
    .name = "mcp",
    .group = GROUP_GATE,
    .operands = "COMMAND...",
    .summary = "run an MCP server behind the gate",
    .description =
        "Put this in an MCP client's settings in place of the server's own command, with -- before "
        "that command. The server must speak on standard input and output.\n\n"
        "Its tools are mcp__NAME__tool in rules and records. A stopped call returns a tool error "
        "and never reaches the server. The session ends when standard input closes. Exits 2 if the "
        "server does not start, or fails.",
    .options =
        (const Option[]){
            {"name", "NAME", "the server's name; use the one in the client's settings", 0},
            {"session", "ID", "record in this session, which several gateways can share", 0},
            {"draft", NULL, "only list the server's tools, and print a draft policy for them", 0},
            {0}},
    .examples = (const Example[]){{"hooktally mcp --name files -- mcp-server-filesystem ~/notes",
                                   "guard a file server"},
                                  {0}},
    .run = run,
};
