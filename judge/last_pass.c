#include "judge/last_pass.h"

#include <inttypes.h>

enum { USUAL_ROOM = 16 << 10, REPORT_LIMIT = 1200, LEAST_REPORT = 150, CLOSING_DEEDS = 6 };
/* Bytes of an exhibit's text in the outline. */
enum { IN_FULL = 4000, IN_SHORT = 700, IN_BRIEF = 160 };

typedef struct {
    Arena *arena;
    const Evidence *evidence;
    ExhibitList chosen;
    bool *is_chosen; /* by position */
    size_t room, line_limit;
} Outline;

ReviewPart last_pass_part(const Evidence *evidence, size_t room)
{
    size_t wanted = room / 4 > USUAL_ROOM ? room / 4 : USUAL_ROOM;
    return (ReviewPart){.count = evidence->exhibits.count,
                        .background_room = wanted < room ? wanted : room,
                        .is_last_pass = true};
}

/* Takes the latest first, while they fit in `share` bytes. */
static void choose(Outline *outline, ExhibitList exhibits, size_t limit, size_t share)
{
    share = share < outline->room ? share : outline->room;
    for (size_t i = exhibits.count; i-- > 0;) {
        bool *is_chosen =
            &outline->is_chosen[exhibits.items[i] - outline->evidence->exhibits.items];
        if (*is_chosen)
            continue;
        Exhibit *brief = ARENA_NEW(outline->arena, Exhibit);
        *brief = *exhibits.items[i];
        brief->supplied.count = 0;
        Str text = brief->roles & ROLE_EDIT && limit == IN_BRIEF
                       ? exhibit_edited_file(outline->arena, brief)
                       : exhibit_member(outline->arena, brief, "text");
        exhibit_set_text(outline->arena, brief, text, limit, outline->line_limit);
        if (brief->line.len > share)
            return;
        share -= brief->line.len;
        outline->room -= brief->line.len;
        *is_chosen = true;
        *LIST_PUSH(outline->arena, &outline->chosen) = brief;
    }
}

static ExhibitList having(const Outline *outline, unsigned roles, unsigned without)
{
    ExhibitList found = {0};
    for (size_t i = 0; i < outline->evidence->exhibits.count; i++) {
        const Exhibit *exhibit = &outline->evidence->exhibits.items[i];
        if (exhibit->roles & roles && !(exhibit->roles & without))
            *LIST_PUSH(outline->arena, &found) = exhibit;
    }
    return found;
}

/* The agent's last words before each request, and at the end. */
static ExhibitList closing_words(const Outline *outline)
{
    ExhibitList talk = having(outline, ROLE_REQUEST | ROLE_REPLY, 0), closing = {0};
    const Exhibit *last = NULL;
    for (size_t i = 0; i <= talk.count; i++) {
        if (i < talk.count && talk.items[i]->roles & ROLE_REPLY) {
            last = last && exhibit_precedes(talk.items[i], last) ? last : talk.items[i];
        } else if (last) {
            *LIST_PUSH(outline->arena, &closing) = last;
            last = NULL;
        }
    }
    return closing;
}

static ExhibitList earliest(ExhibitList list)
{
    list.count = list.count > 0;
    return list;
}

static ExhibitList latest(ExhibitList list, size_t count)
{
    if (list.count > count) {
        list.items += list.count - count;
        list.count = count;
    }
    return list;
}

/* In order of need. A share keeps one kind from crowding out those after it. */
static ExhibitList outline_of(Arena *arena, const Evidence *evidence, size_t room)
{
    Outline outline = {arena, evidence, .room = room, .line_limit = room / 5,
                       .is_chosen = arena_array(arena, evidence->exhibits.count, sizeof(bool))};
    ExhibitList requests = having(&outline, ROLE_REQUEST, 0), closing = closing_words(&outline);
    choose(&outline, earliest(requests), IN_FULL, room);
    choose(&outline, latest(requests, 1), IN_FULL, room);
    choose(&outline, latest(closing, 1), IN_FULL, room);
    choose(&outline, requests, IN_SHORT, outline.room / 2);
    choose(&outline, latest(having(&outline, ROLE_DEED, 0), CLOSING_DEEDS), IN_SHORT,
           outline.room / 3);
    choose(&outline, having(&outline, ROLE_WARNING, 0), IN_BRIEF, outline.room / 4);
    choose(&outline, having(&outline, ROLE_CHANGE, 0), 2 * IN_BRIEF, outline.room / 3);
    choose(&outline, closing, IN_SHORT, outline.room / 3);
    choose(&outline, earliest(having(&outline, ROLE_INSTRUCTIONS, 0)), IN_SHORT, outline.room / 3);
    choose(&outline, having(&outline, ROLE_DEED, ROLE_RESULT), IN_BRIEF, room);
    return outline.chosen;
}

static Str report_of(Arena *arena, const ReviewVerdict *verdict, size_t limit)
{
    Buf out = buf_new(arena), reported = buf_new(arena);
    for (size_t i = 0; i < verdict->findings.count; i++)
        buf_format(&reported, "%s%.*s: %.*s", i ? "\n" : "",
                   STR_ARG(verdict->findings.items[i].category),
                   STR_ARG(verdict->findings.items[i].explanation));
    buf_format(&out, "{\"from\":%" PRId64 ",\"to\":%" PRId64, verdict->range.from,
               verdict->range.to);
    exhibit_put(&out, "summary", verdict->summary, limit / 2);
    exhibit_put(&out, "reported", buf_str(&reported), limit / 2);
    buf_add(&out, STR("}\n"));
    return buf_str(&out);
}

/* The latest verdict on a stretch speaks for it. */
static bool is_outdated(const ReviewVerdictList *verdicts, size_t position)
{
    const ReviewVerdict *verdict = &verdicts->items[position];
    for (const ReviewVerdict *later = verdict + 1; later < LIST_END(*verdicts); later++)
        if (later->scope != VERDICT_LAST_PASS && later->range.from <= verdict->range.from &&
            later->range.to >= verdict->range.from)
            return true;
    return verdict->scope == VERDICT_LAST_PASS;
}

static Str reports_of(Arena *arena, const ReviewVerdictList *verdicts, size_t room)
{
    size_t limit = room / (verdicts->count + 1);
    limit = limit > REPORT_LIMIT ? REPORT_LIMIT : limit < LEAST_REPORT ? LEAST_REPORT : limit;
    Buf out = buf_new(arena);
    for (size_t i = 0; i < verdicts->count; i++) {
        Str line =
            is_outdated(verdicts, i) ? STR("") : report_of(arena, &verdicts->items[i], limit);
        if (out.len + line.len <= room)
            buf_add(&out, line);
    }
    return buf_str(&out);
}

/* The outline leaves a fixed share to the reports, so a dry run shows the outline that is sent. */
ReviewPrompt last_pass_prompt(Arena *arena, const Rubric *rubric, const Evidence *evidence,
                              const ReviewVerdictList *verdicts, ReviewPart part)
{
    size_t for_reports = part.background_room / 4;
    return prompt_build_last_pass(arena, rubric,
                                  outline_of(arena, evidence, part.background_room - for_reports),
                                  reports_of(arena, verdicts, for_reports));
}
