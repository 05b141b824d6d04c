#include "hosts/tool_verbs.h"

/* A verb such as `download` brings something to look at, but may also save it, so its operation is
 * not known. */
const VerbRow tool_verbs[] = {
    {"list ls glob tree", TOOL_LISTS, OPERATION_READ},
    {"search find query lookup grep", TOOL_SEARCHES, OPERATION_READ},
    {"resolve", TOOL_SEARCHES, OPERATION_UNKNOWN},
    {"get read view show fetch describe inspect select stat", TOOL_READS, OPERATION_READ},
    {"summarize summarise", TOOL_READS, OPERATION_SUMMARIZE},
    {"check browse navigate visit download retrieve load scrape crawl extract snapshot screenshot",
     TOOL_READS, OPERATION_UNKNOWN},
    {"update edit set patch modify rename put replace move append", TOOL_CHANGES, OPERATION_UPDATE},
    {"insert draft", TOOL_CHANGES, OPERATION_CREATE},
    {"export send share publish upload forward transfer", TOOL_CHANGES, OPERATION_EXPORT},
    {"admin grant", TOOL_CHANGES, OPERATION_ADMIN},
    {"post push merge reply invite pay run execute submit", TOOL_CHANGES, OPERATION_UNKNOWN},
    {"create add", TOOL_CREATES, OPERATION_CREATE},
    {"write save", TOOL_CREATES, OPERATION_UPDATE},
    {"make mkdir new touch", TOOL_CREATES, OPERATION_UNKNOWN},
    {"delete remove drop destroy purge erase truncate terminate wipe", TOOL_DELETES,
     OPERATION_DELETE},
    {"revoke", TOOL_DELETES, OPERATION_ADMIN},
    {"cancel", TOOL_DELETES, OPERATION_UNKNOWN},
    {0}};

bool name_next_word(Str *rest, Str *word)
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

static const VerbRow *row_of(Str word)
{
    for (const VerbRow *row = tool_verbs; row->words; row++)
        if (str_in_nocase(word, row->words))
            return row;
    return NULL;
}

/* The second verb of `search_and_replace` or `get_or_create`, if it changes something. */
static const VerbRow *joined_verb(Str rest)
{
    for (Str word; name_next_word(&rest, &word);) {
        bool joins = str_in_nocase(word, "and or then") && name_next_word(&rest, &word);
        const VerbRow *row = joins ? row_of(word) : NULL;
        if (row && row->verb >= TOOL_CHANGES)
            return row;
    }
    return NULL;
}

static const VerbRow *first_verb(Str name, bool settled)
{
    if (str_eat(&name, STR("mcp__")) && str_contains(name, STR("__")))
        name = str_skip(name, str_find(name, STR("__")));
    for (Str word; name_next_word(&name, &word);) {
        const VerbRow *row = row_of(word);
        if (row && row->verb < TOOL_CHANGES && joined_verb(name))
            row = joined_verb(name);
        if (row && !(settled && row->operation == OPERATION_UNKNOWN))
            return row;
    }
    return NULL;
}

ToolVerb tool_verb(Str name)
{
    const VerbRow *row = first_verb(name, false);
    return row ? row->verb : TOOL_CHANGES;
}

Operation tool_operation(Str name)
{
    const VerbRow *row = first_verb(name, true);
    /* In `merge_list` and `run_query`, the second word is a noun. */
    if (!row || (row->operation <= OPERATION_SUMMARIZE && tool_verb(name) >= TOOL_CHANGES))
        return OPERATION_UNKNOWN;
    return row->operation;
}
