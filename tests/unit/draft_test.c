/* Drafts that must have a name, as on NFS. tests/files has the nameless ones, through the whole program. */
#include "tests/unit/unit.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/draft.h"
#include "core/base/text.h"

/* In place of the C library's. With no /proc, a nameless file could not be given a name. */
int access(const char *path, int mode)
{
    (void)mode;
    return starts_with(path, "/proc/") ? -1 : 0;
}

static bool save(const char *text, Error *error)
{
    Draft draft;
    struct stat status;
    assert_true(draft_open(&draft, "file", error));
    assert_int_equal(draft.kind, DRAFT_NAMED);
    assert_int_equal(stat(draft.name, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    fputs(text, draft.file);
    return draft_commit(&draft, error);
}

static void assert_only_file_holds(const char *text)
{
    Reader contents;
    assert_int_equal(glob(".warpsight-*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    assert_true(map_file("file", &contents));
    assert_true(reader_left(&contents) == strlen(text) && reader_starts_with(contents, text));
    unmap_file(contents);
}

TEST(a_named_draft_replaces_the_file_or_goes)
{
    char folder[] = "/tmp/warpsight-draft-XXXXXX";
    struct rlimit usual;
    Error error;
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    umask(0);
    assert_true(save("first", &error) && save("second", &error));
    assert_only_file_holds("second");

    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){3, usual.rlim_max});
    bool saved = save("third", &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(saved);
    assert_string_equal(error.text, "cannot write file: File too large");
    assert_only_file_holds("second");
    assert_true(unlink("file") == 0 && rmdir(folder) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_named_draft_replaces_the_file_or_goes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
