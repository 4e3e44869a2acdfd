#include "tui/document.h"

#include <ctype.h>
#include <stdio.h>

#include "views/canvas.h"

enum { TEXT_WIDTH = 80, TERM_WIDTH = 26 };

static void write_roff(const char *text)
{
    bool in_code = false;
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '`')
            fputs((in_code = !in_code) ? "\\fB" : "\\fP", stdout);
        else if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*text);
    }
}

/* A bar would end a table's cell. */
static void write_cell(const char *text)
{
    for (; *text; text++)
        printf("%s%c", *text == '|' ? "\\" : "", *text);
}

static void write_wrapped(const char *text, int indent)
{
    for (size_t length; *text; text += length) {
        length = text_wrap(text, TEXT_WIDTH - indent);
        printf("%.*s\n%*s", (int)length - (text[length - 1] == ' '), text, text[length] ? indent : 0, "");
    }
}

void document_heading(Document *document, int level, const char *title)
{
    document->in_list = false;
    if (document->format == AS_ROFF) {
        fputs(level == 1 ? ".SH " : ".SS ", stdout);
        for (; *title; title++)
            putchar(level == 1 ? toupper((unsigned char)*title) : *title);
        putchar('\n');
    } else if (document->format == AS_MARKDOWN) {
        printf("\n%.*s %s\n", level + 1, "####", title);
    } else {
        printf("\n%s:\n", title);
    }
}

void document_paragraph(Document *document, const char *text)
{
    document->in_list = false;
    if (document->format == AS_ROFF) {
        puts(".PP");
        write_roff(text);
        putchar('\n');
    } else {
        putchar('\n');
        write_wrapped(text, 0);
    }
}

void document_item(Document *document, const char *name, const char *arguments, const char *meaning)
{
    char *term = formatted("%s%s%s", name, *name && *arguments ? " " : "", arguments);
    if (document->format == AS_ROFF) {
        fputs(".TP\n\\fB", stdout);
        write_roff(term);
        puts("\\fP");
        write_roff(meaning);
        putchar('\n');
    } else if (document->format == AS_MARKDOWN) {
        fputs(document->in_list ? "| `" : "\n| | |\n| --- | --- |\n| `", stdout);
        write_cell(term);
        fputs("` | ", stdout);
        write_cell(meaning);
        puts(" |");
    } else {
        size_t first = text_wrap(term, TEXT_WIDTH - 2);
        int used = printf("  %.*s%s%s", (int)first - (term[first] != 0), term,
                          term[first] ? "\n            " : "", term + first);
        bool beside = used < TERM_WIDTH - 1;
        printf("%s%*s", beside ? "" : "\n", TERM_WIDTH - (beside ? used : 0), "");
        write_wrapped(meaning, TERM_WIDTH);
    }
    document->in_list = true;
    free(term);
}
