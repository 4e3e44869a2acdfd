#include "core/explain/sanitizer.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/symbols/sources.h"

static bool mentions(Reader text, const char *words)
{
    return reader_left(&text) && memmem(text.at, reader_left(&text), words, strlen(words));
}

static ReportForm form_of(Reader text)
{
    const char *const signs[] = {"= COMPUTE-SANITIZER",     "= CUDA-MEMCHECK",   "= ERROR SUMMARY: ",
                                 "= RACECHECK SUMMARY: ",   "=     by thread (", "=     Saved host backtrace",
                                 "=\u00a0COMPUTE-SANITIZER"};
    if (mentions(text, "<ComputeSanitizerOutput"))
        return REPORT_XML;
    for (size_t i = 0; i < COUNT(signs); i++)
        if (mentions(text, signs[i]))
            return REPORT_TEXT;
    return REPORT_NONE;
}

static ReportForm form_of_lines(const Texts *lines)
{
    ReportForm form = REPORT_NONE;
    EACH (line, lines)
        if (form != REPORT_XML && form_of(reader_of(*line, strlen(*line))) != REPORT_NONE)
            form = form_of(reader_of(*line, strlen(*line)));
    return form;
}

/* A job's output may have a stray NUL or two. */
static bool is_binary(Reader head)
{
    size_t nuls = 0;
    while (reader_left(&head))
        nuls += !read_fixed(&head, 1);
    return nuls > 2;
}

/* A program or a recording may hold those words too. A job's log can have much else before them. */
ReportForm report_form(Reader file)
{
    enum { SEARCHED = 256 << 20, SEARCHED_IN_UTF16 = 8 << 20, HEAD = 256 };
    size_t size = MIN(reader_left(&file), SEARCHED);
    if (size < 4 || memcmp(file.at, "#!", 2) == 0)
        return REPORT_NONE;
    if (memcmp(file.at, "NVMR", 4) == 0)
        return REPORT_BINARY;
    bool is_utf16 = memcmp(file.at, "\xff\xfe", 2) == 0 || memcmp(file.at, "\xfe\xff", 2) == 0;
    if (!is_utf16)
        return is_binary(reader_of(file.at, MIN(size, HEAD))) ? REPORT_NONE
                                                              : form_of(reader_of(file.at, size));
    Texts lines = text_lines(reader_of(file.at, MIN(size, SEARCHED_IN_UTF16)));
    ReportForm form = form_of_lines(&lines);
    texts_free(&lines);
    return form;
}

/* A saved report has no folders, so a header of the toolkit is known by its name. */
static bool is_toolkits(Reported frame)
{
    const char *file = frame.line.file, *name = file ? base_name(file) : "";
    return starts_with(frame.function, "__") || strstr(name, ".cudafe1.") ||
           (file && (path_is_toolkit(file) ||
                     (name == file &&
                      (starts_with(name, "sm_") || starts_with(name, "cuda_runtime") ||
                       starts_with(name, "device_atomic") || starts_with(name, "device_functions")))));
}

/* The host's frames spell parameters otherwise. */
static bool same_name(const char *a, const char *b)
{
    return b && strcspn(a, "(<") == strcspn(b, "(<") && strncmp(a, b, strcspn(a, "(<")) == 0;
}

void side_add_frame(Side *side, Reported frame)
{
    side->outermost = frame.function;
    if (!side->place.function)
        side->place = side->users = frame;
    else if (is_toolkits(side->users) && !is_toolkits(frame))
        side->users = frame;
}

/* A launch's stack may go through the kernel's stub, which bears its name. */
void defect_add_host_frame(Defect *defect, Reported frame)
{
    if (!defect->host.function && frame.line.file && !is_toolkits(frame) &&
        !(defect->side_count && same_name(frame.function, defect->sides[0].outermost)))
        defect->host = frame;
}

static const char *kind_of(const char *title)
{
    static const char *const kinds[][2] = {{"Leaked", "leak"},
                                           {"Race ", "race"},
                                           {"hazard", "race"},
                                           {"Program hit", "API error"},
                                           {"Barrier error", "bad barrier"},
                                           {"Uninitialized", "uninitialised read"},
                                           {"Host API", "bad copy"},
                                           {"Invalid __", "invalid access"},
                                           {"Unused memory", "unused memory"},
                                           {"assert", "failed assert"}};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (strstr(title, kinds[i][0]))
            return kinds[i][1];
    return "error";
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001b3;
    return hash * 31 + 1;
}

static uint64_t hash_place(Reported place)
{
    return hash_text(place.line.file ? place.line.number : place.offset,
                     place.line.file ? place.line.file : place.function);
}

/* Alike but for addresses, sizes and threads. A race is the same whichever access came first. */
static uint64_t key_of(const Defect *defect)
{
    uint64_t key = hash_text(defect->is_misaligned, defect->kind);
    bool is_race = defect->side_count == 2;
    for (size_t i = 0; i < defect->side_count; i++)
        key += hash_text(hash_place(defect->sides[i].users), defect->sides[i].verb);
    if (!defect->side_count)
        key = key * 31 + hash_place(defect->host);
    const char *address = strstr(defect->title, " 0x");
    char *title = trimmed(defect->title, address ? (size_t)(address - defect->title) : strlen(defect->title));
    key = is_race || defect->bytes ? key : hash_text(key, title);
    free(title);
    return key;
}

static void add_threads(Defect *into, const Defect *from)
{
    for (size_t i = 0; i < from->side_count; i++)
        if (from->sides[i].has_thread)
            list_push(&into->threads, {from->block, from->sides[i].thread, 0});
}

void report_add(Report *report, const Defect *defect)
{
    Defect named = *defect;
    named.kind = kind_of(named.title);
    named.is_misaligned =
        strstr(named.title, "is misaligned") || (named.detail && strstr(named.detail, "is misaligned"));
    named.is_out_of_bounds =
        strstr(named.title, "__global__") &&
        (strstr(named.title, "out of bounds") || (named.detail && strstr(named.detail, "out of bounds")));
    const char *amount = named.title;
    if (take_word(&amount, "Leaked"))
        for (; *amount && strchr("0123456789,.'", *amount); amount++)
            named.bytes = *amount >= '0' ? 10 * named.bytes + (uint64_t)(*amount - '0') : named.bytes;
    size_t *index = table_get(&report->by_key, key_of(&named));
    if (!index) {
        index = arena_copy(&report->arena, &report->defects.count, sizeof *index);
        table_put(&report->by_key, key_of(&named), index);
        add_threads(list_push(&report->defects, named), &named);
        return;
    }
    Defect *known = &report->defects.at[*index];
    /* A race's summary counts again the single hazards that were printed before it. */
    bool sums_up = named.side_count == 2 && !named.sides[0].has_thread && known->sides[0].has_thread;
    known->count = sums_up ? MAX(known->count, named.count) : known->count + named.count;
    known->bytes += named.bytes;
    add_threads(known, &named);
}

static int compare_positions(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Position));
}

static void drop_twins(Positions *threads)
{
    size_t kept = 0;
    list_sort(threads, compare_positions);
    EACH (at, threads)
        if (!kept || compare_positions(at, &threads->at[kept - 1]))
            threads->at[kept++] = *at;
    threads->count = kept;
}

/* Drops colours, which a CI job's or a terminal's log has. By now an escape is spelled `^[`. */
static void tidy_line(char *line)
{
    static const char no_break_space[] = "\u00a0"; /* from a web page or a mail */
    char *out = line;
    for (const char *at = line; *at;) {
        const char *end =
            *at == '^' && starts_with(at, "^[[") ? at + 3 + strspn(at + 3, "0123456789;") : NULL;
        if (end && (*end == 'm' || *end == 'K'))
            at = end + 1;
        else if (starts_with(at, no_break_space))
            *out++ = ' ', at += strlen(no_break_space);
        else
            *out++ = *at++;
    }
    *out = '\0';
}

Report *report_read(Reader file)
{
    Report *report = NEW(Report);
    Texts lines = text_lines(file);
    EACH (line, &lines)
        tidy_line(*line);
    if (lines.count && isdigit(file.end[-1])) /* cut short, perhaps in the middle of a line's number */
        *lines.at[lines.count - 1] = '\0';
    (form_of_lines(&lines) == REPORT_XML ? report_read_xml : report_read_text)(report, &lines);
    EACH (defect, &report->defects)
        drop_twins(&defect->threads);
    texts_free(&lines);
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    EACH (defect, &report->defects)
        list_free(&defect->threads);
    list_free(&report->defects);
    table_free(&report->by_key);
    arena_free(&report->arena);
    free(report);
}

Line defect_line(const Defect *defect)
{
    return defect->side_count ? defect->sides[0].users.line : defect->host.line;
}
