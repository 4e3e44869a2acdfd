#include "core/commands/answer.h"

#include "core/base/text.h"
#include "core/eval/format.h"
#include "core/symbols/names.h"

void put_value(json_t *object, Buffer *text, const Context *context, Value value, char letter)
{
    Buffer shown = {0};
    Absence absent = value_format(context, value, letter, &shown);
    put_text(object, absent ? "unavailable" : "value", absent ? absent : buffer_text(&shown));
    buffer_print(text, absent ? "<%s>" : "%s", absent ? absent : buffer_text(&shown));
    list_free(&shown);
}

static void describe_extent(Buffer *out, Dim3 size)
{
    if (size.z > 1)
        buffer_add_text(out, dim3_text(size).text);
    else if (size.y > 1)
        buffer_print(out, "(%u,%u)", size.x, size.y);
    else
        buffer_print(out, "%u", size.x);
}

void describe_launch(Buffer *out, Target *target, const Grid *grid)
{
    const Function *kernel = target_code(target, grid->entry).function;
    buffer_print(out, "%s<<<", kernel ? name_shortened(name_for_display(kernel->symbol)) : "??");
    describe_extent(out, grid->blocks);
    buffer_add_text(out, ",");
    describe_extent(out, grid->threads);
    buffer_add_text(out, ">>>");
}

void say_source(Session *session, Answer *answer, Line line)
{
    const Source *source = sources_get(&session->sources, line.file);
    if (source->missing)
        say(answer, "%s\n", source->missing);
    else if (line.number && line.number <= source->lines.count)
        say(answer, "%u\t%s\n", line.number, source->lines.at[line.number - 1]);
    else
        say(answer, "%s has no line %u: it has changed since the build, so build again\n",
            base_name(line.file), line.number);
}

void answer_staleness(Session *session, Answer *answer, Code code, Line line)
{
    if (!code.function || !line.file)
        return;
    const Source *source = sources_get(&session->sources, line.file);
    const char *stale = source_staleness(&session->sources, source, code.function->image);
    if (source->missing && !lines_stamp(code.function->image, line.file) && !strstr(line.file, ".cubin.cu") &&
        numbers_add(&session->sources.flagged, (uintptr_t)source))
        say(answer,
            "the compiler saw no such file either, as with NVRTC: save the text that it was given as %s\n",
            base_name(line.file));
    if (!stale)
        return;
    char *warning =
        formatted("%s %s, so its lines may not match the code: build again", source->found_at, stale);
    put_text(answer->json, "stale", warning);
    if (numbers_add(&session->sources.flagged, (uintptr_t)source))
        say(answer, "%s\n", warning);
    free(warning);
}

void answer_position(Session *session, Answer *answer)
{
    Stack stack;
    Context context;
    Error why;
    if (!session_context(session, &stack, &context, &why)) {
        say(answer, "%s\n", why.text);
        return;
    }
    const Frame *frame = &context.frame;
    const Grid *grid = session_grid(session);
    put_line(answer->json, frame->line);
    put_thread(answer->json, grid, session->focus);
    put_text(answer->json, "function", frame_function(frame));
    put_number(answer->json, "frame", session->frame);
    put_number(answer->json, "grid", grid->id);
    put_number(answer->json, "device", grid->device);
    put_number(answer->json, "sm", stack.thread.warp->sm);
    put_number(answer->json, "warp", stack.thread.warp->number);
    put_number(answer->json, "warp_slot", stack.thread.warp->slot);
    put_number(answer->json, "lane", stack.thread.lane);
    if (frame->line.file)
        say(answer, "%s at %s:%u, ", name_shortened(frame_function(frame)), base_name(frame->line.file),
            frame->line.number);
    else
        describe_code(&answer->text, frame->code);
    say(answer, frame->line.file ? "" : ", ");
    describe_thread(&answer->text, grid, session->focus);
    say(answer, "\n");
    if (frame->line.file)
        say_source(session, answer, frame->line);
    else if (frame->code.function && frame->code.function->is_kernel && session->outcome.reason != STOP_STEP)
        say(answer,
            "no line information in %s: " REBUILD_FOR_LINES "; `disassemble` and `stepi` work without\n",
            session->name);
    answer_staleness(session, answer, frame->code, frame->line);
    stack_close(&stack);
}
