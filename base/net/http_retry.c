#include <curl/curl.h>
#include <errno.h>

#include "base/hash.h"
#include "base/net/http.h"
#include "base/system/clock.h"

/* The wait that Retry-After asks for, as seconds or a date; -1 if it asks for none. */
static int64_t http_retry_after_ms(Arena *arena, const HttpResponse *response)
{
    Str value = http_header(response, "retry-after");
    int64_t seconds;
    if (str_to_int(str_take(value, str_find_char(value, '.')), &seconds))
        return seconds < 0 ? -1 : seconds > INT32_MAX ? INT64_MAX : seconds * SECOND_MS;
    time_t date = curl_getdate(arena_cstr(arena, value), NULL);
    if (date < 0)
        return -1;
    int64_t wait_ms = (int64_t)date * SECOND_MS - clock_now_ms();
    return wait_ms > 0 ? wait_ms : 0;
}

static bool deserves_another_try(const HttpRetry *retry, const HttpResponse *response, int failure)
{
    if (!response->status)
        return failure == ECONNABORTED || (failure == ETIMEDOUT && retry->after_timeout);
    return retry->is_temporary(response);
}

static int64_t with_jitter(int64_t wait_ms)
{
    uint32_t random;
    random_bytes(&random, sizeof random);
    return wait_ms - random % (wait_ms / 2 + 1);
}

bool http_send_retrying(HttpClient *client, Arena *arena, const HttpRequest *request,
                        const HttpRetry *retry, HttpResponse *response, Error *error)
{
    int64_t back_off_ms = retry->first_wait_ms;
    for (int tried = 1;; tried++) {
        Error cause = {0};
        bool answered = http_send(client, arena, request, response, &cause);
        int64_t asked_ms = answered ? http_retry_after_ms(arena, response) : -1;
        if (tried >= retry->tries || asked_ms > retry->longest_wait_ms ||
            !deserves_another_try(retry, response, cause.code)) {
            if (!answered && error)
                *error = cause;
            return answered;
        }
        clock_sleep_us(1000 * (asked_ms >= 0 ? asked_ms : with_jitter(back_off_ms)));
        back_off_ms = 2 * back_off_ms;
        if (back_off_ms > retry->longest_wait_ms)
            back_off_ms = retry->longest_wait_ms;
    }
}
