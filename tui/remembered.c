#include "tui/remembered.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/commands/command.h"
#include "core/commands/json.h"
#include "tui/user_files.h"

enum { VERSION = 1, MOST_ENTRIES = 1000 };

static bool is_code(const char *argument)
{
    struct stat status;
    const char *suffix = strrchr(argument, '.');
    return stat(argument, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_mode & S_IXUSR || (suffix && strcmp(suffix, ".py") == 0));
}

static void add_real_path(Buffer *out, const char *name)
{
    char *path = realpath(name, NULL);
    buffer_print(out, "%s%s", out->count ? " " : "", path ? path : name);
    free(path);
}

Remembered remembered_for(const Session *session, const char *name)
{
    Buffer program = {0};
    add_real_path(&program, session->launch.path ? session->launch.path : name);
    const Texts *arguments = &session->launch.arguments;
    for (size_t i = 0; i < arguments->count; i++)
        if (is_code(arguments->at[i]) || (i && strcmp(arguments->at[i - 1], "-m") == 0))
            add_real_path(&program, arguments->at[i]);
    char *file = formatted("programs/%.100s-%08lx.json", base_name(program.at),
                           crc32(0, (const Bytef *)program.at, (uInt)program.count));
    Remembered remembered = {program.at, state_path(file), NULL};
    free(file);
    return remembered;
}

/* An address means nothing in another run. */
static void describe_breakpoint(json_t *array, const Breakpoint *breakpoint)
{
    const Spec *spec = &breakpoint->spec;
    if (!breakpoint->number || breakpoint->temporary ||
        (spec->kind != SPEC_LINE && spec->kind != SPEC_FUNCTION && spec->kind != SPEC_LAUNCH))
        return;
    json_t *object = append_object(array);
    char *location = spec->kind == SPEC_LINE && spec->file
                         ? formatted("\"%s\":%" PRIu64, spec->file, spec->number)
                         : formatted("%s", breakpoint->text);
    put_text(object, "location", location);
    if (spec->kind == SPEC_LAUNCH)
        put_text(object, "launch", spec->function ? spec->function : "");
    Buffer ranks = {0};
    describe_ranges(&breakpoint->ranks, &ranks);
    if (ranks.count)
        put_text(object, "ranks", buffer_text(&ranks));
    list_free(&ranks);
    if (breakpoint->condition)
        put_text(object, "condition", breakpoint->condition->text);
    put_flag(object, "enabled", breakpoint->enabled);
    free(location);
}

static json_t *describe(const Remembered *remembered, const Session *session)
{
    json_t *all = json_object();
    put_number(all, "version", VERSION);
    put_text(all, "program", remembered->program);
    json_t *breakpoints = put_array(all, "breakpoints"), *displays = put_array(all, "displays");
    EACH (breakpoint, &session->breakpoints.all)
        describe_breakpoint(breakpoints, *breakpoint);
    EACH (display, &session->inspection.displays) {
        json_t *object = append_object(displays);
        put_text(object, "expression", display->expression->text);
        if (display->letter)
            put_text(object, "format", (char[]){display->letter, '\0'});
    }
    return all;
}

static const char *field(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Takes the command, and returns the number of what it made, or -1 if it failed. */
static json_int_t run(Session *session, char *command)
{
    Answer answer;
    command_execute(session, command, &answer);
    if (!answer.ok)
        session_notice(session, "could not restore `%.200s`: %.600s", command, answer.error.text);
    json_int_t number = answer.ok ? json_integer_value(json_object_get(answer.json, "number")) : -1;
    answer_free(&answer);
    free(command);
    return number;
}

static bool restore_breakpoint(Session *session, const json_t *entry)
{
    const char *condition = field(entry, "condition"), *ranks = field(entry, "ranks");
    json_int_t number =
        run(session, json_object_get(entry, "launch")
                         ? formatted("catch launch %s", field(entry, "launch"))
                         : formatted("break %s%s%s%s%s", field(entry, "location"), *ranks ? " rank " : "",
                                     ranks, *condition ? " if " : "", condition));
    if (number > 0 && *condition && json_object_get(entry, "launch"))
        run(session, formatted("condition %" JSON_INTEGER_FORMAT " %s", number, condition));
    if (number > 0 && json_is_false(json_object_get(entry, "enabled")))
        run(session, formatted("disable %" JSON_INTEGER_FORMAT, number));
    return number >= 0;
}

static bool restore_display(Session *session, const json_t *entry)
{
    const char *format = field(entry, "format");
    return run(session,
               formatted("display %s%s %s", *format ? "/" : "", format, field(entry, "expression"))) >= 0;
}

/* Leaves out those that the session has `already`, in any state, and returns how many it added. */
static size_t restore_each(Session *session, const json_t *file, const json_t *already, const char *list,
                           const char *key, bool (*restore)(Session *session, const json_t *entry))
{
    const json_t *entries = json_object_get(file, list), *present = json_object_get(already, list);
    size_t restored = 0;
    for (size_t i = 0; i < MIN(json_array_size(entries), MOST_ENTRIES); i++) {
        const json_t *entry = json_array_get(entries, i);
        bool is_new = *field(entry, key);
        for (size_t j = 0; j < json_array_size(present); j++)
            is_new &= strcmp(field(entry, key), field(json_array_get(present, j), key)) != 0;
        restored += is_new && restore(session, entry);
    }
    return restored;
}

/* False if there is a file, and it is not ours to replace. */
static bool load(const Remembered *remembered, Session *session, json_t **file)
{
    *file = json_load_file(remembered->path, 0, NULL);
    if (*file ? json_integer_value(json_object_get(*file, "version")) == VERSION
              : access(remembered->path, F_OK) != 0)
        return true;
    session_notice(session, "%s is %s, so nothing is remembered this time: delete it to start afresh",
                   remembered->path, *file ? "from another version of warpsight" : "damaged or unreadable");
    return false;
}

void remembered_restore(void *owner, Session *session)
{
    Remembered *remembered = owner;
    if (!remembered->path)
        return;
    json_t *already = describe(remembered, session), *file;
    bool usable = load(remembered, session, &file);
    if (usable && !file) {
        remembered->saved = describe(remembered, &(Session){0});
    } else if (usable) {
        size_t breakpoints =
                   restore_each(session, file, already, "breakpoints", "location", restore_breakpoint),
               displays = restore_each(session, file, already, "displays", "expression", restore_display);
        if (breakpoints || displays)
            session_notice(session, "restored %zu breakpoint%s and %zu display%s from last time", breakpoints,
                           plural(breakpoints), displays, plural(displays));
        remembered->saved = json_incref(file);
    }
    json_decref(file);
    json_decref(already);
    remembered_save(remembered, session);
}

/* Whether it is enabled does not make an entry another. */
static bool has_entry(const json_t *entries, const json_t *entry)
{
    static const char *const keys[] = {"location", "launch", "ranks", "condition", "expression", "format"};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        size_t same = 0;
        while (same < COUNT(keys) &&
               strcmp(field(entry, keys[same]), field(json_array_get(entries, i), keys[same])) == 0)
            same++;
        if (same == COUNT(keys))
            return true;
    }
    return false;
}

/* What the file has, and this session did not when it last saved, comes from another warpsight. */
static void keep_others(json_t *merged, const json_t *file, const json_t *saved, const char *list)
{
    const json_t *entries = json_object_get(file, list);
    json_t *kept = json_object_get(merged, list);
    for (size_t i = 0; i < MIN(json_array_size(entries), MOST_ENTRIES); i++) {
        json_t *entry = json_array_get(entries, i);
        if (!has_entry(json_object_get(saved, list), entry) && !has_entry(kept, entry))
            json_array_append(kept, entry);
    }
}

static bool write_merged(const Remembered *remembered, Session *session, const json_t *now)
{
    json_t *file, *merged = json_deep_copy(now);
    int lock = lock_user_file(remembered->path);
    bool written = load(remembered, session, &file);
    if (written) {
        keep_others(merged, file, remembered->saved, "breakpoints");
        keep_others(merged, file, remembered->saved, "displays");
        char *text = json_dumps(merged, JSON_INDENT(2));
        Error why;
        written = write_user_file(remembered->path, text, &why);
        if (!written)
            session_notice(session, "breakpoints and displays will not be remembered: %.900s", why.text);
        free(text);
    }
    unlock_user_file(lock);
    json_decref(merged);
    json_decref(file);
    return written;
}

void remembered_save(void *owner, Session *session)
{
    Remembered *remembered = owner;
    if (!remembered->saved)
        return;
    json_t *now = describe(remembered, session);
    bool kept = json_equal(now, remembered->saved) || write_merged(remembered, session, now);
    json_decref(remembered->saved);
    remembered->saved = kept ? json_incref(now) : NULL;
    json_decref(now);
}

void remembered_free(Remembered *remembered)
{
    free(remembered->program);
    free(remembered->path);
    json_decref(remembered->saved);
}
