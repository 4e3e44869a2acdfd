/* The rows of the findings pane. */
#include "core/commands/findings.h"
#include "core/base/text.h"
#include "core/scene/scene.h"

void scene_add_findings(Scene *scene, Session *session)
{
    Findings *findings = ARENA_NEW(&scene->arena, Findings);
    json_t *unused = json_object();
    Error why;
    findings->arena = &scene->arena;
    if (!findings_build(session, session->diagnosis->subject, findings, unused, &why))
        scene->panels.trouble = first_line(why.text, &scene->arena);
    json_decref(unused);
    FindingRow *rows = findings->rows.at;
    findings->rows.at = rows ? arena_copy(&scene->arena, rows, findings->rows.count * sizeof *rows) : NULL;
    free(rows);
    scene->panels.which = PANEL_FINDINGS;
    scene->panels.findings = findings;
    if (!scene->alive)
        scene->line = session->diagnosis->shown;
}
