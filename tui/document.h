/* Writes headings, paragraphs and lists of terms to standard output, as plain text, roff or Markdown. */
#pragma once

#include <stdbool.h>

typedef enum { AS_TEXT, AS_ROFF, AS_MARKDOWN } Format;

typedef struct {
    Format format;
    bool in_list;
} Document;

/* Level 1 is the outermost. */
void document_heading(Document *document, int level, const char *title);
/* Text may have `code` in it. */
void document_paragraph(Document *document, const char *text);
/* `name` may be empty. */
void document_item(Document *document, const char *name, const char *arguments, const char *meaning);
