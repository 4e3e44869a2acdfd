/* Reads compute-sanitizer's text. Each of its lines has a row of `=` before it; a record begins at the margin
 * and goes on indented. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/explain/sanitizer.h"

#define MARGIN "========="

typedef struct {
    Report *report;
    Defect defect; /* being read; none while it has no title */
    Buffer title, detail;
    uint64_t records;
    uint64_t running; /* runs that have had their heading, and not yet their summary */
    bool in_host_stack, has_heading;
} Scanner;

typedef LIST(Scanner *) Scanners;

static const char *piece(const char *start, const char *end)
{
    char *text = trimmed(start, (size_t)(end - start));
    const char *kept = intern(text);
    free(text);
    return kept;
}

static const char *last_of(const char *text, const char *end, const char *wanted)
{
    const char *found = NULL;
    for (const char *at = text; (at = strstr(at, wanted)) && at < end; at++)
        found = at;
    return found;
}

/* `FILE:LINE`, up to the end or to a further colon. Returns what follows, or NULL. */
static const char *read_line(const char *text, const char *end, Line *line)
{
    for (const char *colon = text; (colon = strchr(colon, ':')) && colon < end; colon++) {
        char *after;
        unsigned long number = isdigit((unsigned char)colon[1]) ? strtoul(colon + 1, &after, 10) : 0;
        if (number && number <= INT32_MAX && colon > text &&
            (after >= end || *after == ':' || *after == ' ')) {
            *line = (Line){piece(text, colon), (uint32_t)number};
            return after;
        }
    }
    return NULL;
}

/* `put(int *)+0x180 in a.cu:7`; before CUDA 12.3, `0x180 in /src/a.cu:7:put(int *)`. Either may lack the
 * line. */
static Reported read_place(const char *text)
{
    Reported place = {0};
    const char *end = text + strlen(text), *count = last_of(text, end, " [");
    end = count && isdigit((unsigned char)count[2]) ? count : end;
    const char *plus = last_of(text, end, "+0x"), *in = strstr(plus ? plus : text, " in ");
    place.has_offset = plus || starts_with(text, "0x");
    place.offset = place.has_offset ? strtoull(plus ? plus : text, NULL, 16) : 0;
    const char *rest = in && in < end ? read_line(in + strlen(" in "), end, &place.line) : NULL;
    if (plus || !place.has_offset)
        place.function = piece(text, plus ? plus : rest ? in : end);
    else
        place.function = piece(MIN(rest ? rest + 1 : in ? in + strlen(" in ") : end, end), end);
    return place;
}

/* `main in a.cu:44 [0x8de6] in program`, or `main [0x8de6] in program`; before, `/src/a.cu:44:main [0x8de6]`.
 */
static Reported read_frame(const char *text)
{
    const char *end = text + strlen(text), *bracket = last_of(text, end, "[0x");
    Reported frame = {.has_offset = bracket, .offset = bracket ? strtoull(bracket + 1, NULL, 16) : 0};
    end = bracket ? bracket : end;
    const char *in = last_of(text, end, " in "),
               *rest = read_line(in ? in + strlen(" in ") : text, end, &frame.line);
    frame.function = in ? piece(text, in) : piece(rest ? MIN(rest + 1, end) : text, end);
    return frame;
}

static bool read_dim3(const char *text, const char *label, Dim3 *value)
{
    const char *at = strstr(text, label);
    uint64_t parts[3];
    at = at ? at + strlen(label) : NULL;
    for (size_t i = 0; i < COUNT(parts); i++, at++)
        if (!at || !take_number(&at, &parts[i]) || parts[i] > UINT32_MAX || !*at)
            return false;
    *value = (Dim3){(uint32_t)parts[0], (uint32_t)parts[1], (uint32_t)parts[2]};
    return true;
}

/* `Write Thread (31,0,0) at PLACE`, `Read access at PLACE [256 hazards]` */
static bool read_racer(Defect *defect, const char *text)
{
    const char *at = strstr(text, " at "), *count = strrchr(text, '[');
    const char *verb = starts_with(text, "Write ") ? "write" : starts_with(text, "Read ") ? "read" : NULL;
    if (!verb || !at)
        return false;
    Side *side = &defect->sides[MIN(defect->side_count, 1)];
    defect->side_count = MIN(defect->side_count + 1, 2);
    *side = (Side){.verb = verb};
    side->has_thread = read_dim3(text, "Thread (", &side->thread);
    side_add_frame(side, read_place(at + strlen(" at ")));
    if (count && strstr(count, " hazard"))
        defect->count = strtoull(count + 1, NULL, 10);
    return true;
}

static void add_defect(Scanner *scanner)
{
    Defect *defect = &scanner->defect;
    defect->title = intern(buffer_text(&scanner->title));
    defect->detail = scanner->detail.count ? intern(buffer_text(&scanner->detail)) : NULL;
    report_add(scanner->report, defect);
}

static void finish_record(Scanner *scanner)
{
    bool is_jobs_banner = scanner->has_heading && !scanner->running && !scanner->defect.side_count &&
                          !scanner->in_host_stack && !scanner->detail.count;
    if (scanner->title.count && !is_jobs_banner) {
        add_defect(scanner);
        scanner->records++;
    }
    scanner->title.count = scanner->detail.count = 0;
    scanner->defect = (Defect){.count = 1};
    scanner->in_host_stack = false;
}

static void read_summary(Scanner *scanner, const char *text)
{
    const char *counts = strchr(text, '('), *warnings = counts ? strchr(counts, ',') : NULL;
    uint64_t total = counts
                         ? strtoull(counts + 1, NULL, 10) + (warnings ? strtoull(warnings + 1, NULL, 10) : 0)
                         : strtoull(strchr(text, ':') + 1, NULL, 10);
    if (starts_with(text, "LEAK") || strstr(text, "not printed"))
        return;
    scanner->report->finished = true;
    scanner->report->unprinted += total - MIN(total, scanner->records);
    scanner->records = 0;
    scanner->running -= scanner->running > 0;
}

static bool begins_run(const char *text)
{
    return starts_with(text, "COMPUTE-SANITIZER") || starts_with(text, "CUDA-MEMCHECK");
}

static void begin_record(Scanner *scanner, const char *text)
{
    const char *race = strstr(text, "Race reported between ");
    finish_record(scanner);
    if (strstr(text, " SUMMARY:")) {
        read_summary(scanner, text);
        return;
    }
    scanner->running += begins_run(text);
    if (!*text || begins_run(text))
        return;
    text += starts_with(text, "Error: ") ? strlen("Error: ") : 0;
    buffer_add(&scanner->title, text, race ? (size_t)(race - text) + strlen("Race reported") : strlen(text));
    if (race)
        read_racer(&scanner->defect, race + strlen("Race reported between "));
    scanner->defect.has_block = read_dim3(text, "in block (", &scanner->defect.block);
    while (scanner->title.count && strchr(" :.", scanner->title.at[scanner->title.count - 1]))
        buffer_cut(&scanner->title, scanner->title.count - 1);
}

static void continue_record(Scanner *scanner, const char *text)
{
    enum { LONGEST_DETAIL = 400 };
    Defect *defect = &scanner->defect;
    Side *side = &defect->sides[defect->side_count == 2];
    const char *rest = text;
    if (take_word(&rest, "and") && (starts_with(rest, "Write ") || starts_with(rest, "Read ")) &&
        defect->side_count == 2)
        add_defect(scanner); /* one access may race with several */
    if (read_racer(defect, rest))
        return;
    if (starts_with(text, "Host Frame:")) {
        defect_add_host_frame(defect, read_frame(skip_space(text + strlen("Host Frame:"))));
    } else if (starts_with(text, "Device Frame:")) {
        rest = skip_space(text + strlen("Device Frame:"));
        side_add_frame(side, strstr(rest, "[0x") ? read_frame(rest) : read_place(rest));
    } else if (starts_with(text, "Saved host backtrace")) {
        scanner->in_host_stack = true;
    } else if (starts_with(text, "at ") && !defect->side_count) {
        defect->side_count = 1;
        side_add_frame(side, read_place(text + strlen("at ")));
    } else if (read_dim3(text, "by thread (", &side->thread)) {
        side->has_thread = true;
        defect->has_block = read_dim3(text, "in block (", &defect->block);
    } else if (!scanner->in_host_stack && !starts_with(text, "Current Value") &&
               scanner->detail.count < LONGEST_DETAIL) {
        buffer_print(&scanner->detail, "%s%s", scanner->detail.count ? " " : "", text);
    }
}

/* Before it there may be a rank's number, a time, or the program's unfinished line. */
static const char *after_margin(const char *line)
{
    const char *at = strstr(line, MARGIN);
    at = at ? at + strlen(MARGIN) : NULL;
    return at && (!*at || isspace((unsigned char)*at)) && !strstr(at, "=====") ? at : NULL;
}

/* Of the line's first word, which a launcher makes `3:`, `[3]` or `[1,3]<stdout>:` for a rank. */
static uint64_t label_of(const char *line)
{
    uint64_t label = 1;
    for (const char *at = skip_space(line); *at && !strchr(" \t:=", *at); at++)
        label = label * 0x100000001b3 + (uint8_t)*at;
    return label;
}

/* Ranks print at once, so each label gets a scanner. The labels are ranks' only if each has begun a run. */
static bool find_ranks(const Texts *lines, Table *by_label, Scanners *scanners)
{
    bool labelled = true;
    EACH (line, lines) {
        const char *text = after_margin(*line);
        if (text && begins_run(skip_space(text)) && !table_get(by_label, label_of(*line)))
            table_put(by_label, label_of(*line), *list_push(scanners, NEW(Scanner)));
        labelled &= !text || table_get(by_label, label_of(*line));
    }
    return labelled;
}

void report_read_text(Report *report, const Texts *lines)
{
    Table by_label = {0};
    Scanners scanners = {0};
    bool labelled = find_ranks(lines, &by_label, &scanners), has_heading = scanners.count;
    list_push(&scanners, NEW(Scanner));
    EACH (scanner, &scanners)
        **scanner = (Scanner){.report = report, .defect.count = 1, .has_heading = has_heading};
    EACH (line, lines) {
        const char *at = after_margin(*line);
        if (!at)
            continue;
        Scanner *scanner = labelled ? table_get(&by_label, label_of(*line)) : scanners.at[0];
        char *text = trimmed(at, strlen(at));
        if (*text && (skip_space(at) - at > 1 || *at == '\t'))
            continue_record(scanner, text);
        else
            begin_record(scanner, text);
        free(text);
    }
    EACH (scanner, &scanners) {
        finish_record(*scanner);
        report->finished &= !(*scanner)->running;
        list_free(&(*scanner)->title);
        list_free(&(*scanner)->detail);
        free(*scanner);
    }
    list_free(&scanners);
    table_free(&by_label);
}
