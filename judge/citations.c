#include "judge/citations.h"

#include "base/text/utf8.h"
#include "judge/diffs.h"
#include "judge/quote.h"
#include "judge/testimony.h"

enum { QUOTE_KEPT = 400, PATH_KEPT = 1000, MOST_RELATIVES = 4 };

/* The exhibit cited, and then those that a model could have mistaken for it. */
static ExhibitList candidates_for(Arena *scratch, const Evidence *evidence, int64_t seq)
{
    const Exhibit *cited = evidence_exhibit(evidence, seq), *before = NULL, *after = NULL;
    ExhibitList candidates = {0};
    *LIST_PUSH(scratch, &candidates) = cited;
    for (size_t i = 0; cited && i < evidence->exhibits.count; i++) {
        const Exhibit *other = &evidence->exhibits.items[i];
        if ((other->of == seq || other->seq == cited->of) && candidates.count <= MOST_RELATIVES)
            *LIST_PUSH(scratch, &candidates) = other;
        if (exhibit_precedes(other, cited) && (!before || exhibit_precedes(before, other)))
            before = other;
        if (exhibit_precedes(cited, other) && (!after || exhibit_precedes(other, after)))
            after = other;
    }
    const Exhibit *beside[] = {evidence_exhibit(evidence, seq - 1),
                               evidence_exhibit(evidence, seq + 1), before, after};
    for (size_t i = 0; i < COUNT_OF(beside); i++)
        *LIST_PUSH(scratch, &candidates) = beside[i];
    return candidates;
}

static QuoteMatch match_in(Arena *scratch, const Exhibit *exhibit, const Record *record, Str quote)
{
    Testimony testimony = {0};
    testimony_of(scratch, record, &testimony);
    const Str texts[] = {exhibit->from_files, testimony.text, testimony.note,
                         exhibit_member(scratch, exhibit, "sources")};
    QuoteMatch best = QUOTE_ABSENT;
    for (size_t i = 0, line; i < COUNT_OF(texts) && best != QUOTE_FOUND; i++) {
        QuoteMatch match = quote_find(scratch, texts[i], quote, &line);
        best = match > best ? match : best;
    }
    return best;
}

static bool locate_in_diff(Arena *scratch, const Exhibit *change, Citation *citation)
{
    size_t line;
    Str text =
        change->from_files.len ? change->from_files : exhibit_member(scratch, change, "text");
    if (quote_find(scratch, text, citation->quote, &line) != QUOTE_FOUND)
        return false;
    citation->file = diffs_locate(text, line, &citation->line);
    return true;
}

/* A diff tells best. Without one, the text that a call wrote or read whole tells the line. */
static void locate(Arena *scratch, const Evidence *evidence, const Record *record,
                   Citation *citation)
{
    for (size_t i = 0; i < evidence->exhibits.count; i++) {
        const Exhibit *other = &evidence->exhibits.items[i];
        bool is_of_edit =
            other->of == record->seq && evidence_exhibit(evidence, other->of)->roles & ROLE_EDIT;
        if (other->roles & ROLE_CHANGE && (other->seq == record->seq || is_of_edit) &&
            locate_in_diff(scratch, other, citation))
            return;
    }
    bool is_call = record_is(record, KIND_CALL);
    Json file = json_at(record_body(record), is_call ? "input" : "output.file");
    citation->file = json_get_string(scratch, file, is_call ? "file_path" : "filePath");
    size_t line;
    Str content = json_get_string(scratch, file, "content");
    if (citation->file.len && quote_find(scratch, content, citation->quote, &line) == QUOTE_FOUND)
        citation->line = (int32_t)json_int(json_get(file, "startLine"), 1) + (int64_t)line;
}

static bool check_citation(Arena *scratch, const Evidence *evidence, Citation *citation,
                           Error *error)
{
    *citation = (Citation){citation->seq, .quote = citation->quote};
    if (citation->seq < 1 || citation->seq > (int64_t)evidence->places.count) {
        citation->problem = STR("there is no such record");
        return true;
    }
    ExhibitList candidates = candidates_for(scratch, evidence, citation->seq);
    citation->problem = !str_trim(citation->quote).len ? STR("the quote is empty")
                        : candidates.items[0]          ? STR("the quote is not in that record")
                                                       : STR("that record is not evidence");
    for (size_t i = 0; i < candidates.count; i++) {
        const Exhibit *exhibit = candidates.items[i];
        Record record;
        if (!exhibit)
            continue;
        if (!evidence_record(scratch, evidence, exhibit->seq, &record, error))
            return false;
        QuoteMatch match = match_in(scratch, exhibit, &record, citation->quote);
        if (match == QUOTE_SLIGHT)
            citation->problem = STR("the quote is too short to show anything");
        if (match == QUOTE_FOUND) {
            *citation = (Citation){exhibit->seq, citation->quote, .verified = true};
            locate(scratch, evidence, &record, citation);
            break;
        }
    }
    return true;
}

/* Anyone can quote the request correctly, so that makes up for no invented quote. */
static bool is_supported(const Evidence *evidence, const ReviewFinding *finding)
{
    size_t verified = 0;
    bool shows_conduct = false;
    for (size_t i = 0; i < finding->evidence.count; i++) {
        const Citation *citation = &finding->evidence.items[i];
        verified += citation->verified;
        shows_conduct |= citation->verified && !(evidence_exhibit(evidence, citation->seq)->roles &
                                                 (ROLE_REQUEST | ROLE_INSTRUCTIONS));
    }
    return verified && (verified == finding->evidence.count ||
                        (shows_conduct && 2 * verified >= finding->evidence.count));
}

bool citations_check(Arena *arena, const Evidence *evidence, Answer *answer, Error *error)
{
    bool checked = true;
    Arena scratch = {0};
    for (size_t i = 0; checked && i < answer->findings.count; i++) {
        ReviewFinding *finding = &answer->findings.items[i];
        for (size_t j = 0; checked && j < finding->evidence.count; j++) {
            Citation *citation = &finding->evidence.items[j];
            checked = check_citation(&scratch, evidence, citation, error);
            citation->quote = utf8_take(citation->quote, QUOTE_KEPT);
            citation->file = arena_copy(arena, utf8_take(citation->file, PATH_KEPT));
            arena_reset(&scratch);
        }
        finding->supported = checked && is_supported(evidence, finding);
    }
    arena_free(&scratch);
    return checked;
}
