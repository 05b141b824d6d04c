#include "base/system/process.h"

#include <errno.h>
#include <string.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/buf.h"
#include "tests/support/check.h"

static ProcessRequest script(Arena *arena, const char *text)
{
    ProcessRequest request = {0};
    process_add_words(arena, &request.arguments, "sh -c");
    str_list_add(arena, &request.arguments, str_from(text));
    return request;
}

static Str megabyte(Arena *arena)
{
    return (Str){memset(arena_alloc(arena, 1 << 20), 'x', 1 << 20), 1 << 20};
}

TEST(gives_output_errors_and_status)
{
    ProcessRequest request = script(arena, "echo \"$ADDED ${HOME-gone}\"; pwd -P >&2; exit 3");
    process_add_words(arena, &request.environment, "ADDED=yes HOME");
    request.folder = path_real(arena, check_folder(arena));
    ProcessResult result;
    CHECK(process_run(arena, &request, &result, NULL));
    CHECK_INT(result.status, 3);
    CHECK_STR(result.output, "yes gone\n");
    CHECK_SAME(str_trim(result.errors), request.folder);
}

TEST(passes_more_than_a_pipe_holds_whether_or_not_it_is_read)
{
    ProcessRequest request = script(arena, "cat");
    request.input = megabyte(arena);
    ProcessResult result;
    CHECK(process_run(arena, &request, &result, NULL));
    CHECK(str_eq(result.output, request.input));

    request.arguments.items[2] = STR("echo early");
    CHECK(process_run(arena, &request, &result, NULL));
    CHECK_STR(result.output, "early\n");
}

TEST(keeps_the_end_of_long_errors)
{
    ProcessRequest request = script(arena, "cat >&2; echo cause >&2");
    request.input = megabyte(arena);
    ProcessResult result;
    CHECK(process_run(arena, &request, &result, NULL));
    CHECK(result.errors.len <= 2 * PROCESS_ERRORS_KEPT);
    CHECK(str_ends(result.errors, STR("xcause\n")));
}

TEST(a_timeout_ends_the_whole_group)
{
    ProcessRequest request = script(arena, "(exec 9>lock; flock 9; sleep 600) & sleep 600");
    request.folder = check_folder(arena);
    request.timeout_ms = 200;
    ProcessResult result;
    Error error;
    CHECK(!process_run(arena, &request, &result, &error));
    CHECK_INT(error.code, ETIMEDOUT);
    int lock = file_lock(path_join(arena, request.folder, STR("lock")).ptr, 10000, NULL);
    CHECK(lock >= 0);
    fd_close(&lock);
}

TEST(refuses_endless_output_and_a_missing_program)
{
    ProcessRequest request = script(arena, "yes");
    request.output_limit = 1000;
    ProcessResult result;
    Error error;
    CHECK(!process_run(arena, &request, &result, &error));
    CHECK_INT(error.code, EFBIG);

    request.arguments.items[0] = STR("hooktally-no-such-program");
    CHECK(!process_run(arena, &request, &result, &error));
    CHECK(str_starts(str_from(error.message), STR("cannot run hooktally-no-such-program: ")));
}
