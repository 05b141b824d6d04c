#include "judge/quote.h"

#include "base/json/json_string.h"
#include "base/text/utf8.h"

/* A quote of RAGGED_FROM bytes may begin or end inside a word, but never inside a number. */
enum { RAGGED_FROM = 24, LONGEST_GAP = 500, MOST_TRIES = 1000, RARE_WORD = 8, SHORTEST_NAME = 4 };

#define GAP STR("...")
#define FILLER_WORDS                                                                               \
    "a an the and or but if so as at by for from in into of on to with is are was were be been "   \
    "has have had do does did will would can i ill ive it its we you he she they this that these " \
    "those there here my our your me then let"
/* One word is evidence enough if it tells how something ended. */
#define OUTCOME_STEMS "error fail fatal panic denied skip passed"

typedef struct {
    Str text;
    LIST(size_t) lines; /* where each line of the original starts in `text` */
} Folded;

static bool is_decoration(uint32_t code)
{
    return code == '`' || code == '"' || code == '\'' || code == '\\' ||
           (code >= 0x2018 && code <= 0x201F) || (code >= 0x200B && code <= 0x200F);
}

static void fold_character(Buf *out, uint32_t code)
{
    if (code == 0xA0 || (code < 0x80 && is_space((char)code))) {
        if (out->len && out->ptr[out->len - 1] != ' ')
            buf_add_char(out, ' ');
    } else if (code == 0x2026) {
        buf_add(out, GAP);
    } else if (code >= 0x2010 && code <= 0x2015) {
        buf_add_char(out, '-');
    } else if (!is_decoration(code)) {
        utf8_encode(out, code < 0x80 ? (uint32_t)to_lower((char)code) : code);
    }
}

static Folded fold(Arena *arena, Str text, bool without_signs)
{
    Folded folded = {0};
    Buf out = buf_new(arena);
    for (Str line; str_next(&text, '\n', &line); fold_character(&out, '\n')) {
        *LIST_PUSH(arena, &folded.lines) = out.len;
        if (without_signs && !str_eat(&line, STR("+")))
            str_eat(&line, STR("-"));
        while (line.len) {
            uint32_t code = 0xFFFD;
            size_t length = utf8_decode(line, &code);
            if (str_eat(&line, STR("**")))
                continue;
            if (str_eat(&line, STR("[...]"))) {
                buf_add(&out, GAP);
                continue;
            }
            fold_character(&out, code);
            line = str_skip(line, length ? length : 1);
        }
    }
    folded.text = buf_str(&out);
    return folded;
}

static Str unescaped(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    while (text.len) {
        uint32_t code = 0;
        size_t length = text.ptr[0] == '\\' ? json_read_escape(text, &code) : 0;
        if (length)
            utf8_encode(&out, code);
        else
            buf_add_char(&out, text.ptr[0]);
        text = str_skip(text, length ? length : 1);
    }
    return buf_str(&out);
}

/* The dot of `rm -rf .` is no punctuation. */
static Str without_punctuation(Str text)
{
    text = str_trim(text);
    bool ends_clause = text.len > 1 && str_has_char(STR(".,;!"), text.ptr[text.len - 1]) &&
                       (is_alnum(text.ptr[text.len - 2]) || text.ptr[text.len - 2] == ')');
    return str_take(text, text.len - ends_clause);
}

/* Whether a quote whose edge is `inside` would cut a word or a number that goes on `outside`. */
static bool cuts(char inside, char outside, bool may_be_ragged)
{
    return is_alnum(inside) && is_alnum(outside) &&
           (!may_be_ragged || (is_digit(inside) && is_digit(outside)));
}

/* The first place from `from` to `last`. `text` is NUL-terminated. */
static size_t find_piece(Str text, Str piece, size_t from, size_t last, size_t *tries)
{
    bool ragged = piece.len >= RAGGED_FROM;
    Str range = str_take(text, last + piece.len);
    for (size_t at; (at = str_find(str_skip(range, from), piece)) != STR_NOT_FOUND; from++) {
        from += at;
        if (++*tries > MOST_TRIES)
            break;
        if (!(from && cuts(piece.ptr[0], text.ptr[from - 1], ragged)) &&
            !cuts(piece.ptr[piece.len - 1], text.ptr[from + piece.len], ragged))
            return from;
    }
    return STR_NOT_FOUND;
}

static bool tells_outcome(Str word)
{
    for (Str stems = STR(OUTCOME_STEMS), stem; str_next(&stems, ' ', &stem);)
        if (str_contains(word, stem))
            return true;
    return false;
}

typedef struct {
    size_t words, telling; /* the second leaves out filler, and names of fields */
    bool has_text;         /* a telling word is more than symbols */
    bool has_rare;         /* one is long, tells an outcome, or is a path, a name or a number */
} Weight;

static Weight weigh(Str quote)
{
    Weight weight = {0};
    for (Str word; str_next(&quote, ' ', &word);) {
        word = without_punctuation(word);
        size_t letters = 0, digits = 0;
        for (size_t i = 0; i < word.len; i++) {
            letters += is_letter(word.ptr[i]) || word.ptr[i] & 0x80;
            digits += is_digit(word.ptr[i]);
        }
        bool is_name = str_ends(word, STR(":")) && !tells_outcome(word);
        weight.words += letters + digits && !is_name;
        if (is_name || str_in(word, FILLER_WORDS))
            continue;
        weight.telling++;
        weight.has_text |= letters + digits > 0;
        weight.has_rare |= letters >= RARE_WORD || tells_outcome(word) ||
                           (letters + digits >= SHORTEST_NAME && letters < word.len);
    }
    return weight;
}

static size_t line_at(const Folded *folded, size_t at)
{
    size_t line = 0;
    while (line + 1 < folded->lines.count && folded->lines.items[line + 1] <= at)
        line++;
    return line;
}

/* As `ls` is, in "command: ls". */
static bool is_whole_value(const Folded *folded, Str quote, size_t *line)
{
    for (size_t i = 0; i < folded->lines.count; i++) {
        size_t end = i + 1 < folded->lines.count ? folded->lines.items[i + 1] : folded->text.len;
        Str whole =
            without_punctuation(str_skip(str_take(folded->text, end), folded->lines.items[i]));
        if (str_ends(whole, quote) &&
            (whole.len == quote.len ||
             str_ends(str_take(whole, whole.len - quote.len), STR(": ")))) {
            *line = i;
            return true;
        }
    }
    return false;
}

static StrList pieces_of(Arena *arena, Str quote)
{
    StrList pieces = {0};
    while (quote.len) {
        Str piece = str_take(quote, str_find(quote, GAP));
        quote = str_skip(quote, piece.len + GAP.len);
        if (str_trim(piece).len)
            str_list_add(arena, &pieces, without_punctuation(piece));
    }
    return pieces;
}

static size_t find_pieces(Str text, const StrList *pieces)
{
    size_t tries = 0;
    for (size_t start = 0; pieces->count; start++) {
        size_t at = start = find_piece(text, pieces->items[0], start, text.len, &tries);
        if (start == STR_NOT_FOUND)
            break;
        for (size_t i = 1; i < pieces->count && at != STR_NOT_FOUND; i++) {
            at += pieces->items[i - 1].len;
            at = find_piece(text, pieces->items[i], at, at + LONGEST_GAP, &tries);
        }
        if (at != STR_NOT_FOUND)
            return start;
    }
    return STR_NOT_FOUND;
}

static bool is_telling(Str quote)
{
    Weight weight = weigh(quote);
    return weight.has_text && (weight.has_rare || weight.telling > 1 || weight.words > 2);
}

static QuoteMatch find_folded(Arena *arena, const Folded *folded, Str quote, size_t *line)
{
    StrList pieces = {0};
    str_list_add(arena, &pieces, quote);
    size_t at = quote.len ? find_pieces(folded->text, &pieces) : STR_NOT_FOUND;
    if (at == STR_NOT_FOUND && str_contains(quote, GAP)) {
        pieces = pieces_of(arena, quote);
        at = find_pieces(folded->text, &pieces);
    }
    if (at == STR_NOT_FOUND)
        return QUOTE_ABSENT;
    *line = line_at(folded, at);
    /* Else a sentence could be put together from single words. */
    size_t telling = 0;
    for (size_t i = 0; i < pieces.count; i++)
        telling += is_telling(pieces.items[i]);
    if (telling == pieces.count || (weigh(quote).has_text && is_whole_value(folded, quote, line)))
        return QUOTE_FOUND;
    return QUOTE_SLIGHT;
}

QuoteMatch quote_find(Arena *arena, Str text, Str quote, size_t *line)
{
    const Str spellings[] = {quote, unescaped(arena, quote)};
    QuoteMatch best = QUOTE_ABSENT;
    for (int without_signs = 0; without_signs <= 1 && best != QUOTE_FOUND; without_signs++) {
        Folded folded = fold(arena, text, without_signs);
        for (size_t i = 0; i < COUNT_OF(spellings) && best != QUOTE_FOUND; i++) {
            Str wanted = without_punctuation(fold(arena, spellings[i], false).text);
            QuoteMatch match = find_folded(arena, &folded, wanted, line);
            best = match > best ? match : best;
        }
    }
    return best;
}
