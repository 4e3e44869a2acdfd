#include "tui/options.h"

#include <errno.h>
#include <getopt.h>

#include "core/base/text.h"
#include "core/commands/command.h"

static const char usage[] =
    "Usage: warpsight [OPTION...] [--] PROGRAM [ARG...]   debug a CUDA program, built with nvcc -g -G\n"
    "       warpsight [OPTION...] FILE                    open a GPU core dump or a recording\n"
    "       warpsight record -o FILE [RECORD-OPTION...] PROGRAM [ARG...]\n"
    "\n"
    "  -ex COMMAND            run a command first; may be repeated\n"
    "  -x FILE                run the commands in FILE first\n"
    "  -d DIR                 look for sources in DIR\n"
    "  --batch                no screen: exit after the commands\n"
    "  --json                 with --batch, print one JSON object for each command\n"
    "  --return-child-result  exit with the program's status\n"
    "  --help, --version\n"
    "\n"
    "Recording steps a kernel line by line and saves every stop, with your source and data:\n"
    "  --kernel NAME          which kernel; else the first that has line information\n"
    "  --blocks LIST          such as 0,2-3,(1,1,0); else all of a grid of up to 1024 threads, or block 0\n"
    "  --stops N              at most N stops (5000)\n"
    "  --memory KB            of global memory behind each pointer parameter (64)\n"
    "\n"
    "Exit status: 0; 1 if a command of a batch failed or a file could not be read; 2 for wrong usage.\n"
    "On the screen, ? lists the keys and :help the commands.\n";

void complain(const char *text)
{
    Buffer safe = {0};
    text_add_safe(&safe, text, strlen(text));
    fprintf(stderr, "warpsight: %s\n", buffer_text(&safe));
    list_free(&safe);
}

void usage_help(void)
{
    fputs(usage, stdout);
    exit(EXIT_SUCCESS);
}

void usage_error(const char *complaint)
{
    complain(complaint);
    fputs("Try `warpsight --help`.\n", stderr);
    exit(EXIT_USAGE);
}

Options options_parse(int count, char **arguments)
{
    static const struct option known[] = {
        {"ex", required_argument, NULL, 'e'},
        {"batch", no_argument, NULL, 'b'},
        {"json", no_argument, NULL, 'j'},
        {"return-child-result", no_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"args", no_argument, NULL, 'q'},
        {"host", required_argument, NULL, 'H'},
        {0},
    };
    Options options = {0};
    Error error;
    for (int option; (option = getopt_long_only(count, arguments, "+:x:d:hq", known, NULL)) != -1;) {
        switch (option) {
        case 'e':
        case 'x': list_push(&options.scripts, {optarg, option == 'x'}); break;
        case 'd': list_push(&options.folders, optarg); break;
        case 'H': options.host = optarg; break;
        case 'b': options.batch = true; break;
        case 'j': options.json = true; break;
        case 'r': options.child_result = true; break;
        case 'q': break; /* gdb's habits */
        case 'h': usage_help();
        case 'v': puts("warpsight " WARPSIGHT_VERSION); exit(0);
        default:
            (void)fail(&error, option == ':' ? "%s needs an argument" : "no option %s",
                       arguments[optind - 1]);
            options_free(&options);
            usage_error(error.text);
        }
    }
    options.operands = arguments + optind;
    options.operand_count = count - optind;
    if (!options.operand_count || (options.json && !options.batch)) {
        options_free(&options);
        usage_error(options.operand_count ? "--json goes with --batch"
                                          : "name a CUDA program to debug, or a file to open");
    }
    return options;
}

void options_free(Options *options)
{
    list_free(&options->scripts);
    list_free(&options->folders);
}

typedef struct {
    bool (*take)(void *owner, const char *command);
    void *owner;
    bool going;
} Taker;

static void take_lines(Taker *taker, Reader text)
{
    Texts lines = text_lines(text);
    EACH (line, &lines)
        if (taker->going && !command_is_blank(*line))
            taker->going = taker->take(taker->owner, *line);
    texts_free(&lines);
}

static bool take_file(Taker *taker, const char *path)
{
    Reader contents;
    if (map_file(path, &contents)) {
        take_lines(taker, contents);
        unmap_file(contents);
        return true;
    }
    FILE *stream = errno == ESPIPE ? fopen(path, "re") : NULL;
    if (!stream)
        return false;
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; taker->going && (length = getline(&line, &room, stream)) > 0;)
        take_lines(taker, reader_of(line, (size_t)length));
    free(line);
    fclose(stream);
    return true;
}

bool options_each_command(const Options *options, bool (*take)(void *owner, const char *command), void *owner)
{
    Taker taker = {take, owner, true};
    bool all_read = true;
    Error error;
    EACH (script, &options->scripts) {
        if (taker.going && !script->is_file && !command_is_blank(script->text)) {
            taker.going = take(owner, script->text);
        } else if (taker.going && script->is_file && !take_file(&taker, script->text)) {
            all_read = fail(&error, "cannot read commands from %s: %s", script->text, strerror(errno));
            complain(error.text);
        }
    }
    return all_read;
}
