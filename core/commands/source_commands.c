/* Commands that list the source, and say where to find it. */
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/control/listing.h"

static const char *find_file(Session *session, const char *typed)
{
    Modules *modules = &session->target->modules;
    EACH (module, &modules->all) {
        Image *image = (*module)->is_drivers ? NULL : module_image(modules, *module);
        if (!image)
            continue;
        lines_read(image);
        EACH (slot, &image->line_files)
            if (slot->value && path_matches(slot->value, typed))
                return slot->value;
    }
    return intern(typed);
}

static Line find_function(Session *session, const Spec *spec)
{
    Matches matches = {0};
    Modules *modules = &session->target->modules;
    EACH (module, &modules->all)
        if (!matches.count && !(*module)->is_drivers && module_image(modules, *module))
            spec_resolve(spec, (*module)->image, &matches);
    Line line = matches.count ? matches.at[0].line : (Line){0};
    list_free(&matches);
    return line;
}

static bool locate(Session *session, const char *text, Line *line, Answer *answer)
{
    Spec spec;
    if (!spec_parse(&spec, text, session->listed.file ? session->listed : session_line(session),
                    &answer->error))
        return false;
    if (spec.kind == SPEC_LINE)
        *line = (Line){spec.file ? find_file(session, spec.file) : NULL, (uint32_t)spec.number};
    else
        *line = spec.kind == SPEC_ADDRESS ? site_at(target_code(session->target, spec.number))->line
                                          : find_function(session, &spec);
    spec_free(&spec);
    return line->file ||
           refuse(answer, "no source is known for `%s`%s", text,
                  session->target->started ? "" : " until the program runs: use FILE:LINE, or `start`");
}

/* Finds the first and last line to list. */
static bool choose_lines(Session *session, const char *arguments, Line *first, uint64_t *last, Answer *answer)
{
    const char *comma = strrchr(arguments, ','), *after = comma ? skip_space(comma + 1) : "";
    bool range = comma && take_number(&after, last) && !*after;
    if (!*arguments && session->listed.file) {
        *first = session->listed;
    } else if (!*arguments && !session_need_thread(session, &answer->error)) {
        return false;
    } else if (!*arguments && !session_line(session).file) {
        return refuse(answer, "no line information here: " REBUILD_FOR_LINES);
    } else {
        char *text = trimmed(arguments, range ? (size_t)(comma - arguments) : strlen(arguments));
        bool found = locate(session, text, first, answer);
        free(text);
        if (!found)
            return false;
        if (!range)
            *first = listing_before(*first);
        else if (comma == arguments)
            first->number = (uint32_t)(CLAMP(*last, LISTED_LINES, UINT32_MAX) - LISTED_LINES + 1);
    }
    if (!range)
        *last = (uint64_t)first->number + LISTED_LINES - 1;
    return *last >= first->number ||
           refuse(answer, "the range ends before it begins: write `list FIRST,LAST`");
}

static bool list(Session *session, const char *arguments, Answer *answer)
{
    Line line;
    uint64_t last = 0;
    if (!choose_lines(session, arguments, &line, &last, answer))
        return false;
    const Source *source = sources_get(&session->sources, line.file);
    if (source->missing)
        return refuse(answer, "%s", source->missing);
    if (line.number > source->lines.count)
        return refuse(answer, "%s has only %zu lines", base_name(line.file), source->lines.count);
    put_text(answer->json, "file", line.file);
    json_t *array = put_array(answer->json, "lines");
    for (; line.number <= MIN(last, source->lines.count); line.number++) {
        json_t *object = append_object(array);
        put_number(object, "line", line.number);
        put_text(object, "text", source->lines.at[line.number - 1]);
        say_source(session, answer, line);
    }
    if (session_thread(session).warp)
        answer_staleness(session, answer, target_code(session->target, thread_pc(session_thread(session))),
                         line);
    session->listed = line;
    return true;
}

static bool directory(Session *session, const char *arguments, Answer *answer)
{
    struct stat status;
    if (stat(arguments, &status) != 0 || !S_ISDIR(status.st_mode))
        return refuse(answer, "no folder `%s`", arguments);
    sources_add_folder(&session->sources, arguments);
    say(answer, "sources are also looked for in %s\n", arguments);
    return true;
}

/* A word, or anything between quotes. NULL when there is none. */
static char *take_path(const char **text)
{
    const char *at = *text, *close = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    size_t length = close ? (size_t)(close - ++at) : strcspn(at, " \t");
    *text = skip_space(at + length + (close != NULL));
    return length ? formatted("%.*s", (int)length, at) : NULL;
}

static bool show_substitutions(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    json_t *array = put_array(answer->json, "substitutions");
    EACH (rule, &session->sources.substitutions) {
        json_t *object = append_object(array);
        put_text(object, "from", *rule->from ? rule->from : "/");
        put_text(object, "to", rule->to);
        say(answer, "sources under %s/ are looked for under %s\n", rule->from, rule->to);
    }
    if (!session->sources.substitutions.count)
        say(answer, "no path is substituted\n");
    return true;
}

static bool set_substitution(Session *session, const char *arguments, Answer *answer)
{
    char *from = take_path(&arguments), *typed = take_path(&arguments), *to = typed ? with_home(typed) : NULL;
    free(typed);
    bool valid = from && to && !*arguments;
    if (valid)
        sources_substitute(&session->sources, from, to);
    free(from);
    free(to);
    return valid ? show_substitutions(session, "", answer)
                 : refuse(answer,
                          "write `set substitute-path FROM TO`, with quotes around a path that has spaces");
}

static bool unset_substitution(Session *session, const char *arguments, Answer *answer)
{
    Sources *sources = &session->sources;
    char *from = take_path(&arguments);
    bool known = !from || sources_substitute(sources, from, NULL) ||
                 refuse(answer, "%s is not substituted: `show substitute-path` lists the rules", from);
    while (!from && sources->substitutions.count)
        sources_substitute(sources, intern(sources->substitutions.at[0].from), NULL);
    free(from);
    return known;
}

static bool notes(Session *session, const char *arguments, Answer *answer)
{
    (void)session;
    enum { LONGEST_NOTES = 64 << 10 };
    Reader contents;
    if (!map_file(arguments, &contents))
        return refuse(answer, "cannot read %s: %s", arguments, map_failure());
    Texts lines = text_lines(reader_of(contents.at, MIN(reader_left(&contents), LONGEST_NOTES)));
    EACH (line, &lines)
        say(answer, "%s\n", *line);
    put_text(answer->json, "text", buffer_text(&answer->text));
    texts_free(&lines);
    unmap_file(contents);
    return true;
}

const Command source_commands[] = {
    {"list", "l", "[LOCATION[,LAST]]", "show source lines: around the focus, then the next ten", list, true},
    {"directory", "", "DIR", "look for sources in DIR too", directory, false},
    {"set substitute-path", "", "FROM DIR", "look for sources that were built under FROM in DIR",
     set_substitution, false},
    {"unset substitute-path", "", "[FROM]", "drop that rule, or all", unset_substitution, false},
    {"show substitute-path", "", "", "list the rules", show_substitutions, false},
    {"notes", "", "FILE", "show a text file, such as a lesson's notes", notes, false},
    {0},
};
