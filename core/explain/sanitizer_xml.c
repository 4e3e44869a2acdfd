/* Reads the report of `compute-sanitizer --xml`: plain elements, with no attributes and no element inside one
 * of the same name that matters here. */
#include "core/base/text.h"
#include "core/explain/sanitizer.h"

/* Takes the next such element off the front, and returns what is inside it; `at` is NULL if there is none. */
static Reader take_element(Reader *in, const char *name)
{
    char open[40], close[40];
    size_t length = (size_t)snprintf(open, sizeof open, "<%s>", name);
    snprintf(close, sizeof close, "</%s>", name);
    const uint8_t *start = in->at ? memmem(in->at, reader_left(in), open, length) : NULL;
    const uint8_t *end = start ? memmem(start, (size_t)(in->end - start), close, length + 1) : NULL;
    if (!end)
        return (Reader){0};
    in->at = end + length + 1;
    return reader_of(start + length, (size_t)(end - start) - length);
}

static Reader element(Reader in, const char *name)
{
    return take_element(&in, name);
}

/* Interned; NULL if there is no such element. */
static const char *text_of(Reader in, const char *name)
{
    static const char *const entities[] = {"<&lt;", ">&gt;", "&&amp;", "\"&quot;", "'&apos;"};
    Buffer text = {0};
    for (in = element(in, name); in.at && reader_left(&in);) {
        size_t i = 0;
        while (i < COUNT(entities) && !starts_with((const char *)in.at, entities[i] + 1))
            i++;
        buffer_add(&text, i < COUNT(entities) ? entities[i] : (const char *)in.at, 1);
        read_bytes(&in, MIN(i < COUNT(entities) ? strlen(entities[i] + 1) : 1, reader_left(&in)));
    }
    const char *kept = in.at ? intern(buffer_text(&text)) : NULL;
    list_free(&text);
    return kept;
}

static uint64_t number_of(Reader in, const char *name)
{
    in = element(in, name);
    return in.at ? strtoull((const char *)in.at, NULL, 0) : 0;
}

static bool read_dim3(Reader in, const char *name, Dim3 *value)
{
    in = element(in, name);
    *value = (Dim3){(uint32_t)number_of(in, "x"), (uint32_t)number_of(in, "y"), (uint32_t)number_of(in, "z")};
    return in.at;
}

static Reported read_frame(Reader in)
{
    const char *function = text_of(in, "func");
    return (Reported){function ? function : intern("??"),
                      {text_of(in, "path"), (uint32_t)MIN(number_of(in, "line"), INT32_MAX)},
                      function && element(in, "pc").at,
                      number_of(in, "pc")};
}

static void read_side(Defect *defect, Reader in, const char *access)
{
    if (!element(in, "where").at && !element(in, "location").at)
        return;
    Side *side = &defect->sides[defect->side_count++];
    *side = (Side){.verb = !access ? NULL : strcasecmp(access, "read") == 0 ? "read" : "write"};
    side->has_thread = read_dim3(in, "threadIdx", &side->thread);
    side_add_frame(side, read_frame(element(in, element(in, "where").at ? "where" : "location")));
    for (Reader stack = element(in, "deviceStack"), frame; (frame = take_element(&stack, "frame")).at;)
        side_add_frame(side, read_frame(frame));
}

static void read_record(Report *report, Reader in)
{
    const char *title = text_of(in, "text"), *type = text_of(in, "type"), *kind = text_of(in, "kind");
    Defect defect = {.title = title ? title : kind ? kind : "?", .count = 1};
    Reader first = element(in, "thread0"), second = element(in, "thread1"), source = element(in, "source");
    defect.has_block = read_dim3(in, "blockIdx", &defect.block);
    defect.detail = kind == intern("Synccheck") ? type : NULL;

    if (source.at) {
        read_side(&defect, source, text_of(source, "direction"));
        for (Reader other; (other = take_element(&in, "destination")).at && defect.side_count;
             defect.side_count = 1) {
            read_side(&defect, other, text_of(other, "direction"));
            defect.count = MAX(number_of(other, "count"), 1);
            report_add(report, &defect);
        }
        return;
    }
    read_side(&defect, first.at ? first : in, first.at ? text_of(first, "access") : NULL);
    read_side(&defect, second, text_of(second, "access"));
    for (Reader stack = element(in, "hostStack"), frame; (frame = take_element(&stack, "frame")).at;)
        defect_add_host_frame(&defect, read_frame(frame));
    report_add(report, &defect);
}

void report_read_xml(Report *report, const Texts *lines)
{
    Buffer all = {0};
    EACH (line, lines)
        buffer_add_text(&all, skip_space(*line));
    report->finished = strstr(buffer_text(&all), "</ComputeSanitizerOutput>") ||
                       strstr(buffer_text(&all), "<ComputeSanitizerOutput/>");
    for (Reader in = reader_of(all.at, all.count), record; (record = take_element(&in, "record")).at;)
        read_record(report, record);
    list_free(&all);
}
