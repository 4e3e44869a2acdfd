#include "tui/typeahead.h"

#include "core/base/clock.h"
#include "tui/actions.h"
#include "tui/frame.h"
#include "tui/input.h"
#include "tui/keyboard.h"

enum { PATIENCE_MS = 500 };

/* A step or a move that is repeated needs nothing of the screen, and when its key is held must not pile up
 * here. */
static bool asks_for_more(const Screen *screen, Press press)
{
    const Binding *binding = keymap_find(&screen->keymap, screen->ui.active, (Chord){press.key, 0});
    return press.key == screen->typeahead.awaited && (!binding || action_repeats(binding->action));
}

static bool must_wait(const Screen *screen, Press press)
{
    const Worker *worker = screen->ui.worker;
    return (worker->busy || worker->fresh) && clock_ms() < screen->typeahead.until &&
           !asks_for_more(screen, press);
}

static void obey(Screen *screen, Press press)
{
    Worker *worker = screen->ui.worker;
    bool was_busy = worker->busy;
    if (!screen->prompt.open && !screen->picker.kind) /* for the layout that the key before has left */
        draw_frame(screen, terminal_canvas(&screen->terminal));
    input_press(screen, press);
    if (worker->busy && (!was_busy || asks_for_more(screen, press))) {
        screen->typeahead.awaited = press.key;
        screen->typeahead.until = clock_ms() + PATIENCE_MS;
    }
}

int typeahead_obey(Screen *screen)
{
    Typeahead *typeahead = &screen->typeahead;
    bool urgent = false;
    for (Press press; keyboard_read(&press);) {
        urgent |= press.key == CONTROL('C');
        if (press.key != PRESS_NOTHING)
            list_push(&typeahead->presses, press);
    }
    size_t done = 0, count = typeahead->presses.count;
    while (done < count && !screen->leaving && (urgent || !must_wait(screen, typeahead->presses.at[done])))
        obey(screen, typeahead->presses.at[done++]);
    if (done)
        memmove(typeahead->presses.at, typeahead->presses.at + done, (count - done) * sizeof(Press));
    typeahead->presses.count -= done;
    return done < count ? (int)MAX(typeahead->until - clock_ms(), 0) : -1;
}
