/* Times and durations as text. The calendar is worked out here because gmtime() and timegm() load
 * the time zone database, which costs a hook several system calls. */
#include "base/system/clock.h"

static int64_t days_in_month(int64_t year, int64_t month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

static int64_t days_before_year(int64_t year)
{
    int64_t past = year - 1;
    return past * 365 + past / 4 - past / 100 + past / 400 - 719162;
}

static void put_digits(char *at, int count, int64_t value)
{
    for (; count > 0; value /= 10)
        at[--count] = (char)('0' + value % 10);
}

Timestamp timestamp_format(int64_t time_ms)
{
    if (time_ms < 0 || time_ms >= days_before_year(10000) * DAY_MS)
        time_ms = 0;
    int64_t day = time_ms / DAY_MS;
    int64_t year = 1970 + day / 366;
    while (days_before_year(year + 1) <= day)
        year++;
    int64_t month = 1;
    for (day -= days_before_year(year); month < 12 && day >= days_in_month(year, month); month++)
        day -= days_in_month(year, month);
    Timestamp stamp = {"YYYY-MM-DDThh:mm:ss.fffZ"};
    put_digits(stamp.text, 4, year);
    put_digits(stamp.text + 5, 2, month);
    put_digits(stamp.text + 8, 2, day + 1);
    put_digits(stamp.text + 11, 2, time_ms / HOUR_MS % 24);
    put_digits(stamp.text + 14, 2, time_ms / MINUTE_MS % 60);
    put_digits(stamp.text + 17, 2, time_ms / SECOND_MS % 60);
    put_digits(stamp.text + 20, 3, time_ms % SECOND_MS);
    return stamp;
}

static bool eat_number(Str *rest, size_t digits, int64_t largest, int64_t *value)
{
    bool found = rest->len >= digits && is_digit(rest->ptr[0]) &&
                 str_to_int(str_take(*rest, digits), value) && *value <= largest;
    *rest = str_skip(*rest, digits);
    return found;
}

static bool eat_one_of(Str *rest, const char *characters)
{
    bool found = rest->len && str_has_char(str_from(characters), rest->ptr[0]);
    *rest = str_skip(*rest, found);
    return found;
}

static bool eat_date(Str *rest, int64_t *time_ms)
{
    int64_t year = 0, month = 0, day = 0;
    if (!eat_number(rest, 4, 9999, &year) || year < 1970 || !str_eat(rest, STR("-")) ||
        !eat_number(rest, 2, 12, &month) || month < 1 || !str_eat(rest, STR("-")) ||
        !eat_number(rest, 2, days_in_month(year, month), &day) || day < 1)
        return false;
    while (--month > 0)
        day += days_in_month(year, month);
    *time_ms = (days_before_year(year) + day - 1) * DAY_MS;
    return true;
}

static bool eat_time_of_day(Str *rest, int64_t *duration_ms)
{
    int64_t hour = 0, minute = 0, second = 0;
    if (!eat_number(rest, 2, 23, &hour) || !str_eat(rest, STR(":")) ||
        !eat_number(rest, 2, 59, &minute) ||
        (str_eat(rest, STR(":")) && !eat_number(rest, 2, 60, &second)))
        return false;
    *duration_ms = hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS;
    if (str_eat(rest, STR(".")))
        for (int64_t unit = 100; rest->len && is_digit(rest->ptr[0]); unit /= 10) {
            *duration_ms += unit * (rest->ptr[0] - '0');
            *rest = str_skip(*rest, 1);
        }
    return true;
}

/* "Z", "+01:00", "-0130", "+01", or nothing. */
static bool eat_zone(Str *rest, int64_t *east_ms)
{
    bool west = str_eat(rest, STR("-"));
    if (!west && !str_eat(rest, STR("+")))
        return rest->len == 0 || eat_one_of(rest, "Zz");
    int64_t hours = 0, minutes = 0;
    if (!eat_number(rest, 2, 23, &hours) ||
        ((str_eat(rest, STR(":")) || rest->len) && !eat_number(rest, 2, 59, &minutes)))
        return false;
    *east_ms = (west ? -1 : 1) * (hours * HOUR_MS + minutes * MINUTE_MS);
    return true;
}

bool timestamp_parse(Str text, int64_t *time_ms)
{
    int64_t date = 0, time = 0, zone = 0;
    if (!eat_date(&text, &date) || (eat_one_of(&text, "Tt ") && !eat_time_of_day(&text, &time)) ||
        !eat_zone(&text, &zone) || text.len)
        return false;
    *time_ms = date + time - zone;
    return true;
}

static bool eat_unit(Str *rest, int64_t *unit_ms)
{
    static const struct {
        const char *name;
        int64_t ms;
    } units[] = {{"ms", 1},     {"s", SECOND_MS},  {"m", MINUTE_MS},   {"h", HOUR_MS},
                 {"d", DAY_MS}, {"w", 7 * DAY_MS}, {"y", 365 * DAY_MS}};
    /* To many tools "6M" is six months; taken for minutes, it would prune nearly everything. */
    if (str_starts(*rest, STR("M")) && !str_starts(*rest, STR("MS")))
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (str_eat_nocase(rest, str_from(units[i].name))) {
            *unit_ms = units[i].ms;
            return true;
        }
    }
    return false;
}

bool duration_parse(Str text, int64_t *duration_ms)
{
    const int64_t longest = DAY_MS * 365 * 1000;
    int64_t total = 0;
    do {
        size_t digits = 0;
        while (digits < text.len && is_digit(text.ptr[digits]))
            digits++;
        int64_t count = 0, unit = 0;
        if (digits == 0 || !eat_number(&text, digits, longest, &count) || !eat_unit(&text, &unit) ||
            count > (longest - total) / unit)
            return false;
        total += count * unit;
    } while (text.len);
    *duration_ms = total;
    return true;
}
