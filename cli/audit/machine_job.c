#include "cli/audit/machine_job.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "audit/store/credentials.h"
#include "base/map.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/temporary.h"
#include "base/text/buf.h"
#include "cli/audit/delivery.h"
#include "policy/load/layers.h"

enum { VISIT_MINUTES = 10, LINE_LIMIT = 8 << 10, CHUNK = 64 << 10, MOST_DESCRIPTORS = 4096 };

#define LARGEST_PARCEL ((int64_t)4 << 30)

typedef struct {
    Arena *arena;
    StrList stores;
    Str program, spool;
    HomeVisit *visit;
    int socket;
    int64_t deadline_ms;
} Conversation;

/* Whoever can write in a folder decides what a visit to it does. So it must be its owner's alone,
 * and no folder of root's counts but root's own: /Users/Shared is one. */
static bool is_a_home(Arena *arena, Str folder, const struct stat *status)
{
    const struct passwd *root = getpwuid(0);
    return S_ISDIR(status->st_mode) && !(status->st_mode & S_IWOTH) &&
           (status->st_uid != 0 ||
            (root && path_eq(folder, path_real(arena, str_from(root->pw_dir)))));
}

static void add_home(Arena *arena, Map *seen, HomeVisitList *visits, Str folder)
{
    struct stat status;
    Str real = path_is_absolute(folder) ? path_real(arena, folder) : STR("");
    if (!real.len || stat(real.ptr, &status) != 0 || !is_a_home(arena, real, &status) ||
        map_put(seen, real)->number++)
        return;
    const struct passwd *account = getpwuid(status.st_uid);
    gid_t group = account ? account->pw_gid : status.st_gid ? status.st_gid : status.st_uid;
    *LIST_PUSH(arena, visits) = (HomeVisit){.folder = real, .uid = status.st_uid, .gid = group};
}

/* Services have folders such as / and /bin for homes, which they do not own. */
static void add_account_homes(Arena *arena, StrList *folders)
{
    struct stat status;
    for (const struct passwd *account; (account = getpwent());)
        if (stat(account->pw_dir, &status) == 0 && status.st_uid == account->pw_uid)
            str_list_add(arena, folders, arena_copy(arena, str_from(account->pw_dir)));
    endpwent();
}

static HomeVisitList find_homes(Arena *arena, const Policy *policy)
{
    Json patterns = json_at(policy->managed, "audit.users");
    StrList folders = {0};
    if (!json_exists(patterns)) {
        /* A directory service may not list its accounts. */
        patterns = JSON_LITERAL("[\"/home/*\",\"/Users/*\"]");
        add_account_homes(arena, &folders);
    }
    for (JsonCursor at = json_each(patterns); json_next(&at);) {
        glob_t found = {0};
        glob(arena_cstr(arena, json_string(arena, at.value)), 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            str_list_add(arena, &folders, arena_copy(arena, str_from(found.gl_pathv[i])));
        globfree(&found);
    }
    HomeVisitList visits = {0};
    Map seen = map_new(arena);
    for (size_t i = 0; i < folders.count; i++)
        add_home(arena, &seen, &visits, folders.items[i]);
    return visits;
}

static _Noreturn void become_owner(const Conversation *talk, int socket)
{
    const HomeVisit *visit = talk->visit;
    const char *argv[] = {talk->program.ptr, "anchor", "--hand-over", NULL};
    const char *variables[] = {arena_format(talk->arena, "HOME=%s", visit->folder.ptr).ptr,
                               "PATH=/usr/local/bin:/usr/bin:/bin", NULL};
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(socket, fd);
    for (int fd = STDERR_FILENO + 1; fd < MOST_DESCRIPTORS; fd++)
        close(fd);
    if (setsid() >= 0 && chdir("/") == 0 && setgroups(0, NULL) == 0 && setgid(visit->gid) == 0 &&
        setuid(visit->uid) == 0)
        execve(argv[0], (char *const *)argv, (char *const *)variables);
    fd_write(STDERR_FILENO, arena_format(talk->arena, "cannot run %s as its owner: %s\n", argv[0],
                                         strerror(errno)));
    _exit(127);
}

/* How many bytes came: 0 at the end, or once the visit's time is up. */
static size_t receive(const Conversation *talk, char *bytes, size_t most)
{
    struct pollfd wanted = {.fd = talk->socket, .events = POLLIN};
    int64_t left_ms = talk->deadline_ms - clock_steady_ms();
    ssize_t count =
        left_ms > 0 && poll(&wanted, 1, (int)left_ms) > 0 ? read(talk->socket, bytes, most) : 0;
    return count > 0 ? (size_t)count : 0;
}

static bool receive_line(const Conversation *talk, Buf *line)
{
    line->len = 0;
    for (char c = 0; line->len < LINE_LIMIT && receive(talk, &c, 1); buf_add_char(line, c))
        if (c == '\n')
            return true;
    return false;
}

static bool receive_file(const Conversation *talk, Arena *arena, int64_t size, Error *error)
{
    int fd = open(talk->spool.ptr, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    char *chunk = arena_alloc(arena, CHUNK);
    bool written = fd >= 0;
    for (size_t count;
         written && size && (count = receive(talk, chunk, size < CHUNK ? (size_t)size : CHUNK));
         size -= (int64_t)count)
        written = fd_write(fd, (Str){chunk, count});
    written = written || fail_errno(error, "cannot write %s", talk->spool.ptr);
    fd_close(&fd);
    return written && (size == 0 || fail(error, "an object was cut short"));
}

/* Fails if the conversation cannot go on. A store's failure is only passed back. */
static bool take_parcel(Conversation *talk, Arena *arena, Json label, Error *error)
{
    Parcel parcel = {.where = json_get_string(arena, label, "where"),
                     .name = json_get_string(arena, label, "name"),
                     .kind = json_is_true(json_get(label, "private")) ? PUT_PRIVATE : PUT_PUBLIC};
    int64_t size = json_int(json_get(label, "bytes"), 0);
    if (!str_list_has(&talk->stores, parcel.where) || !store_name_is_plain(parcel.name))
        return fail(error,
                    "it offered an object for a place that the managed policy does not name");
    if (size <= 0 || size > LARGEST_PARCEL)
        return fail(error, "it offered an object that is empty, or over 4 GiB");
    if (!receive_file(talk, arena, size, error))
        return false;
    parcel.name =
        arena_format(arena, "uid-%lu/%.*s", (unsigned long)talk->visit->uid, STR_ARG(parcel.name));
    Error cause;
    bool stored = deliver_file(arena, &parcel, talk->spool, &cause);
    talk->visit->stored += stored;
    if (!stored)
        talk->visit->failure = arena_copy(talk->arena, str_from(cause.message));
    /* The cause may quote an address or a credential command, which are not for the user. */
    Str answer =
        stored ? STR("\n") : STR("the machine's job could not store it; its log says why\n");
    return send(talk->socket, answer.ptr, answer.len, MSG_DONTWAIT) == (ssize_t)answer.len ||
           fail(error, "it does not read its answers");
}

static bool converse(Conversation *talk, Error *error)
{
    Arena scratch = {0};
    Buf line = buf_new(talk->arena);
    bool going = true;
    for (Json label; going && receive_line(talk, &line); arena_reset(&scratch)) {
        Str text = buf_str(&line);
        if (json_parse(text, &label, NULL)) {
            going = take_parcel(talk, &scratch, label, error);
        } else if (!talk->visit->failure.len) {
            str_eat(&text, STR("hooktally: "));
            talk->visit->failure = arena_copy(talk->arena, text);
        }
    }
    arena_free(&scratch);
    return going && (clock_steady_ms() < talk->deadline_ms ||
                     fail(error, "it took over %d minutes", VISIT_MINUTES));
}

static bool visit_home(Conversation *talk, Error *error)
{
    int ends[2], status = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return fail_errno(error, "cannot make a socket");
    pid_t child = fork();
    if (child == 0)
        become_owner(talk, ends[1]);
    bool started = child > 0 || fail_errno(error, "cannot start %s", talk->program.ptr);
    close(ends[1]);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    talk->socket = ends[0];
    talk->deadline_ms = clock_steady_ms() + VISIT_MINUTES * MINUTE_MS;
    bool finished = started && converse(talk, error);
    close(ends[0]);
    if (!started)
        return false;
    /* The socket closes as it exits. One that closed it early must not hold up the other users. */
    int64_t patience_ms = clock_steady_ms() + (finished ? 10 * SECOND_MS : 0);
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (clock_steady_ms() >= patience_ms)
            kill(child, SIGKILL);
        clock_sleep_us(1000);
    }
    if (finished && status == 0)
        talk->visit->failure = STR("");
    return finished &&
           (status == 0 || talk->visit->failure.len || fail(error, "it ended before it was done"));
}

bool machine_job_run(Arena *arena, const Policy *policy, HomeVisitList *visits, Error *error)
{
    Conversation talk = {.arena = arena,
                         .stores = delivery_machine_stores(arena, policy),
                         .program = path_join(arena, place_executables(arena), STR("hooktally"))};
    if (geteuid() != 0)
        return fail(error, "--all-users reads each home as its owner, so it must be run as root");
    if (!json_exists(json_at(policy->managed, "audit.anchor")) && talk.stores.count == 0)
        return fail(error, "--all-users needs audit.anchor or audit.bundles in %s/policy.yaml",
                    place_managed().ptr);
    if (!temporary_folder(arena, &talk.spool, error))
        return false;
    talk.spool = path_join(arena, talk.spool, STR("parcel"));
    s3_use_settings(json_at(policy->managed, "audit.s3"));
    signal(SIGPIPE, SIG_IGN);
    *visits = find_homes(arena, policy);
    for (size_t i = 0; i < visits->count; i++) {
        Error cause;
        talk.visit = &visits->items[i];
        if (!visit_home(&talk, &cause))
            talk.visit->failure = arena_copy(arena, str_from(cause.message));
    }
    return true;
}
