/* What compute-sanitizer reported, with repeats folded into one finding each. */
#pragma once

#include "core/explain/rule.h"
#include "core/symbols/lines.h"

/* The texts are interned. */
typedef struct {
    const char *function; /* NULL: no place */
    Line line;
    bool has_offset;
    uint64_t offset;
} Reported;

/* One access by one thread. A race has two. */
typedef struct {
    const char *verb;      /* in a race: `write` or `read` */
    Reported place, users; /* the instruction, and the innermost frame that is not the toolkit's */
    const char *outermost; /* the function of the last frame, so the kernel */
    bool has_thread;
    Dim3 thread;
} Side;

typedef struct {
    const char *kind;           /* `invalid access`, `race`, `leak`, ... */
    const char *title, *detail; /* in the sanitizer's words, of the first time; `detail` may be NULL */
    Side sides[2];
    size_t side_count; /* 0 on the host */
    bool has_block;
    Dim3 block;
    Reported host; /* the user's call: the launch, the allocation, or the one that failed */
    bool is_misaligned, is_out_of_bounds;
    uint64_t count, bytes; /* how often; and of a leak, how much in all */
    Positions threads;     /* all that were named, once each */
} Defect;

typedef struct {
    LIST(Defect) defects; /* in order of first appearance */
    uint64_t unprinted;   /* that it counted, but left out */
    bool finished;        /* it has its summary, or its closing tag */
    Table by_key;
    Arena arena;
} Report;

typedef enum { REPORT_NONE, REPORT_TEXT, REPORT_XML, REPORT_BINARY } ReportForm;

ReportForm report_form(Reader file);
/* Text, with the program's output mixed in or not, or XML. What it cannot read, it passes over. */
Report *report_read(Reader file);
void report_free(Report *report);
/* Of its first access, or else of the host's call; no file if there is none. */
Line defect_line(const Defect *defect);

/* For the two readers. */
void report_read_text(Report *report, const Texts *lines);
void report_read_xml(Report *report, const Texts *lines);
/* A frame, from the innermost out. */
void side_add_frame(Side *side, Reported frame);
void defect_add_host_frame(Defect *defect, Reported frame);
/* Works out `kind` from the title. `count` must be set. */
void report_add(Report *report, const Defect *defect);
