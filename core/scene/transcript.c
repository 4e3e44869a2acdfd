#include "core/scene/transcript.h"

#include "core/base/text.h"

enum { MOST_LINES = 10000, LONGEST_LINE = 8192 };

static TranscriptLine *open_line(Transcript *transcript, Tone tone)
{
    if (transcript->lines.count == MOST_LINES) {
        for (size_t i = 0; i < MOST_LINES / 2; i++) {
            list_free(&transcript->lines.at[i].text);
            transcript->lines.at[i] = transcript->lines.at[i + MOST_LINES / 2];
        }
        transcript->lines.count = MOST_LINES / 2;
    }
    if (!transcript->open || transcript->lines.at[transcript->lines.count - 1].text.count >= LONGEST_LINE)
        list_push(&transcript->lines, {.tone = tone});
    transcript->open = true;
    return &transcript->lines.at[transcript->lines.count - 1];
}

void transcript_add(Transcript *transcript, Tone tone, const char *bytes, size_t size)
{
    Buffer all = transcript->unfinished;
    buffer_add(&all, bytes, size);
    const char *at = buffer_text(&all), *end = at + all.count - text_unfinished(at, all.count);
    transcript->unfinished = (Buffer){0};
    buffer_add(&transcript->unfinished, end, (size_t)(at + all.count - end));
    while (at < end) {
        const char *stop = at;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        TranscriptLine *line = open_line(transcript, tone);
        if (transcript->returned && stop > at) /* a progress line redraws itself */
            buffer_cut(&line->text, 0);
        text_add_safe(&line->text, at, (size_t)(stop - at));
        transcript->returned = stop < end && *stop == '\r';
        transcript->open = stop == end || *stop == '\r';
        at = stop + (stop < end);
    }
    list_free(&all);
}

void transcript_free(Transcript *transcript)
{
    EACH (line, &transcript->lines)
        list_free(&line->text);
    list_free(&transcript->lines);
    list_free(&transcript->unfinished);
}
