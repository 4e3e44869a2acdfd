#include "tui/key_list.h"

#include "core/commands/command.h"
#include "tui/actions.h"

static const char *command_topic(const Command *command)
{
    for (const Topic *topic = command_topics; topic->title; topic++)
        for (const Command *each = topic->commands; each->name; each++)
            if (each == command)
                return topic->title;
    return "";
}

/* A command's summary is written for its arguments, so a key that gives it some shows those instead. */
static KeyRow row_for(const Binding *binding)
{
    KeyRow row = {"", "", binding->pane, binding->action, binding->action};
    const char *arguments = binding->action;
    Error ignored;
    const Action *action = action_find(&arguments);
    const Command *command = action ? NULL : command_find(&arguments, &ignored);
    for (const ActionTopic *topic = action_topics; topic->title; topic++)
        for (const Action *each = topic->actions; each->name; each++)
            row.topic = each == action ? topic->title : row.topic;
    if (command) {
        row.topic = command_topic(command);
        row.summary = *arguments ? row.summary : command->summary;
    } else if (action && !*arguments) {
        row.summary = action->summary;
    }
    return row;
}

KeyRows key_rows(const Keymap *keymap, Arena *arena)
{
    KeyRows rows = {0}, sorted = {0};
    EACH (binding, keymap) {
        KeyRow *row = NULL;
        EACH (known, &rows)
            row = known->pane == binding->pane && strcmp(known->action, binding->action) == 0 ? known : row;
        row = row ? row : list_push(&rows, row_for(binding));
        row->keys = arena_format(arena, "%s%s%s", row->keys, *row->keys ? " " : "", binding->key_name);
        row->summary = *binding->comment ? binding->comment : row->summary;
    }
    EACH (first, &rows) {
        const char *topic = first->topic;
        for (KeyRow *row = first; topic && row < rows.at + rows.count; row++) {
            if (row->topic && strcmp(row->topic, topic) == 0) {
                list_push(&sorted, *row);
                row->topic = NULL;
            }
        }
    }
    list_free(&rows);
    return sorted;
}
