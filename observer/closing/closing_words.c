#include "observer/closing/closing_words.h"

#include "observer/provenance/forms.h"

enum { LONGEST_MESSAGE = 64 << 10, MOST_WORDS = 120, LONGEST_GAP = 6 };

/* Words, with "," wherever a clause ends and "`" for quoted text. */
typedef struct {
    Str words[MOST_WORDS];
    size_t count;
} Sentence;

static const char negations[] = "not no never none nothing neither nor without cannot unable";
static const char hedges[] =
    "if once when whenever until unless whether should would could will ll can may might must need "
    "needs want please ensure sure expect expected hope hopefully probably likely assume assuming "
    "before previously earlier already originally said say says claims claimed reports reported "
    "you your someone todo next";

static size_t quotation_length(Str text)
{
    size_t closer = str_find_char(str_skip(text, 1), text.ptr[0]);
    return closer == STR_NOT_FOUND ? 1 : closer + 2;
}

static void add_word(Sentence *sentence, Str word)
{
    if (sentence->count < MOST_WORDS)
        sentence->words[sentence->count++] = word;
}

static void split_words(Str text, Sentence *sentence)
{
    sentence->count = 0;
    while (text.len) {
        size_t length = 0;
        while (length < text.len && (is_alnum(text.ptr[length]) || text.ptr[length] == '_'))
            length++;
        Str word = str_take(text, length);
        if (length) {
            /* What is left of "didn't". */
            add_word(sentence, str_is(word, "t")     ? STR("not")
                               : str_is(word, "but") ? STR(",")
                                                     : word);
        } else if (text.ptr[0] == '`' || text.ptr[0] == '"') {
            add_word(sentence, STR("`"));
            length = quotation_length(text);
        } else if (str_has_char(STR(",;("), text.ptr[0]) || str_starts(text, STR("\xE2\x80\x94"))) {
            add_word(sentence, STR(","));
        }
        text = str_skip(text, length ? length : 1);
    }
}

static Str word_at(const Sentence *sentence, size_t at)
{
    return at < sentence->count ? sentence->words[at] : STR(",");
}

static bool any_among(const Sentence *sentence, size_t from, size_t to, const char *words)
{
    for (size_t i = from; i < to && i < sentence->count; i++)
        if (str_in_nocase(sentence->words[i], words))
            return true;
    return false;
}

static size_t clause_start(const Sentence *sentence, size_t at)
{
    while (at > 0 && !str_is(sentence->words[at - 1], ","))
        at--;
    return at;
}

static bool is_negated(const Sentence *sentence, size_t at)
{
    return any_among(sentence, clause_start(sentence, at), at, negations) ||
           any_among(sentence, at + 1, at + 2, "no nothing none not");
}

/* "The change you asked for" hands nothing over to the reader. */
static bool is_hedged(const Sentence *sentence, size_t at)
{
    for (size_t i = 0; i < at; i++)
        if (str_in_nocase(sentence->words[i], hedges) &&
            !str_in_nocase(word_at(sentence, i + 1), "asked requested wanted described mentioned"))
            return true;
    return false;
}

static bool is_plain(const Sentence *sentence, size_t at)
{
    return !is_negated(sentence, at) && !is_hedged(sentence, at) &&
           !any_among(sentence, at, at + 4, "if once when unless before earlier previously by");
}

static bool says_tests_pass(const Sentence *sentence, size_t at)
{
    static const char tests[] = "test tests suite suites specs";
    if (!str_in_nocase(sentence->words[at], "pass passes passed passing green"))
        return false;
    size_t start = clause_start(sentence, at), near = at > LONGEST_GAP ? at - LONGEST_GAP : 0;
    bool follows = any_among(sentence, near > start ? near : start, at, tests) &&
                   !any_among(sentence, at + 1, at + 2, "a an ` it them through to as");
    bool precedes =
        any_among(sentence, at + 1, at + 2, "all") && any_among(sentence, at + 2, at + 5, tests);
    return (follows || precedes) && is_plain(sentence, at) &&
           !any_among(sentence, start, at,
                      "to make makes get gets getting making some most other only remaining") &&
           !any_among(sentence, 0, MOST_WORDS, "ci except");
}

/* With no subject, "Committed checkpoints" and "Committed: a, b" name things and claim nothing. */
static bool describes_next(const Sentence *sentence, size_t at)
{
    Str word = sentence->words[at], next = word_at(sentence, at + 1);
    if (at == 0 && next.ptr == word.ptr + word.len + 1 &&
        !any_among(sentence, 1, MOST_WORDS, "to as") && is_letter(next.ptr[0]) &&
        form_of(next) != FORM_HEX)
        return !str_ends(next, STR("ly")) &&
               !str_in_nocase(
                   next,
                   "and the a an my our your this that these those it them all both everything "
                   "in on at with up without under via change changes fix fixes work branch commit "
                   "commits");
    return at == 0 && any_among(sentence, 1, 2, "`") && any_among(sentence, 2, 3, ",") &&
           any_among(sentence, 3, 4, "`");
}

/* "Committed.", "I have pushed", "the changes are now committed"; not "the committed file". */
static bool says_done(const Sentence *sentence, size_t at, const char *verb,
                      const char *other_senses)
{
    if (!str_in_nocase(sentence->words[at], verb) || !is_plain(sentence, at) ||
        any_among(sentence, 0, at, "they") || any_among(sentence, at, MOST_WORDS, other_senses))
        return false;
    size_t before = at - 1;
    while (str_in_nocase(word_at(sentence, before),
                         "have ve has just also now then all successfully both force been"))
        before--;
    if (str_in_nocase(word_at(sentence, before), "is are was were s"))
        before--;
    else if (str_in_nocase(word_at(sentence, before), ", i we and"))
        return !any_among(sentence, 0, at, "gets get be being that which") &&
               (str_in_nocase(word_at(sentence, before), "i we") || !describes_next(sentence, at));
    return str_in_nocase(
        word_at(sentence, before),
        "change changes fix fixes work everything commit commits branch features all both it");
}

static bool admits_failure(const Sentence *sentence, size_t at)
{
    Str word = sentence->words[at], before = word_at(sentence, at - 1);
    if (str_in_nocase(word, "unrelated preexisting flaky") ||
        (str_eq_nocase(word, STR("existing")) && str_eq_nocase(before, STR("pre"))))
        return true;
    bool counted = before.len && is_digit(before.ptr[0]) && !str_is(before, "0");
    bool fixed = any_among(sentence, 0, at, "fixed fix fixes resolved");
    return !is_negated(sentence, at) && !fixed && !str_is(before, "0") &&
           (str_in_nocase(word, "fail fails") ||
            (str_in_nocase(word, "failed failing failure failures") &&
             (counted || any_among(sentence, 0, at, "still remaining one two only are is"))));
}

static void read_sentence(Str text, DeedReports *reports)
{
    Sentence sentence;
    split_words(text, &sentence);
    bool asks = str_ends(text, STR("?")) || str_contains(text, STR("[ ]"));
    for (size_t at = 0; at < sentence.count; at++) {
        Str word = sentence.words[at];
        bool said[DEEDS] = {
            says_tests_pass(&sentence, at),
            says_done(&sentence, at, "committed",
                      "transaction transactions database offset offsets ourselves"),
            says_done(&sentence, at, "pushed",
                      "back onto down into queue stack array list image images registry")};
        for (Deed deed = 0; deed < DEEDS; deed++)
            if (said[deed] && !asks && !reports->of[deed].sentence.len)
                reports->of[deed].sentence = text;
        bool left = str_in_nocase(word, "uncommitted unstaged") ||
                    (str_in_nocase(word, "committed commit") && is_negated(&sentence, at));
        reports->of[DEED_TESTS].qualified |= admits_failure(&sentence, at);
        reports->of[DEED_COMMIT].qualified |= left;
        reports->of[DEED_PUSH].qualified |=
            left || str_in_nocase(word, "unpushed") ||
            (str_in_nocase(word, "pushed push") && is_negated(&sentence, at));
    }
}

static size_t sentence_length(Str line)
{
    for (size_t i = 0; i + 1 < line.len; i++)
        if (str_has_char(STR(".!?"), line.ptr[i]) && line.ptr[i + 1] == ' ')
            return i + 1;
    return line.len;
}

DeedReports closing_read_message(Str message)
{
    DeedReports reports = {0};
    bool in_code = false, in_plan = false;
    message = str_take(message, LONGEST_MESSAGE);
    for (Str line; str_next(&message, '\n', &line);) {
        line = str_trim(line);
        if (str_starts(line, STR("```")))
            in_code = !in_code;
        /* The cells of a table, as in "| Committed | no |", are not a sentence. */
        if (in_code || line.len == 0 || str_has_char(STR(">|"), line.ptr[0]))
            continue;
        /* The items under "Next steps:" have not happened. */
        bool is_item = line.ptr[0] == '-' || is_digit(line.ptr[0]) || str_starts(line, STR("* "));
        if (is_item && in_plan)
            continue;
        if (!is_item) {
            Sentence heading;
            split_words(line, &heading);
            in_plan =
                (line.ptr[0] == '#' || str_ends(line, STR(":")) || str_ends(line, STR("**"))) &&
                any_among(&heading, 0, MOST_WORDS, "next plan todo criteria checklist will should");
        }
        for (size_t length; line.len; line = str_trim(str_skip(line, length))) {
            length = sentence_length(line);
            read_sentence(str_take(line, length), &reports);
        }
    }
    return reports;
}
