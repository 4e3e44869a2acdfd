/* The latest lines of some running text, safe to show. */
#pragma once

#include "core/base/bytes.h"

typedef enum { TONE_PLAIN, TONE_ECHO, TONE_ERROR } Tone;

typedef struct {
    Buffer text;
    Tone tone;
} TranscriptLine;

/* A zeroed one is empty. */
typedef struct {
    LIST(TranscriptLine) lines;
    bool open, returned; /* the last line has no newline yet; it ended in a carriage return */
    Buffer unfinished;   /* the first bytes of a character */
} Transcript;

/* The text may stop anywhere, even within a character. */
void transcript_add(Transcript *transcript, Tone tone, const char *bytes, size_t size);
void transcript_free(Transcript *transcript);
