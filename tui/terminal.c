#include "tui/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#include "tui/theme.h"
#include "tui/user_files.h"

/* ncurses asks for clicks. These add dragging, and the form of report that has room for a wide screen. */
static const char FINE_MOUSE_ON[] = "\033[?1002h\033[?1006h",
                  MOUSE_OFF[] = "\033[?1006l\033[?1002l\033[?1000l";

/* All that a signal handler needs to put the terminal back after a crash. */
static struct {
    struct termios modes;
    char sequence[256];
} rescue;

static void on_crash(int number)
{
    tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
    if (write(STDOUT_FILENO, rescue.sequence, strlen(rescue.sequence)) < 0)
        _exit(128 + number);
    raise(number);
}

static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text && (intptr_t)text != -1 && !strstr(text, "$<") ? text : "";
}

static void prepare_rescue(void)
{
    snprintf(rescue.sequence, sizeof rescue.sequence, "%s%s%s%s%s", *capability("kmous") ? MOUSE_OFF : "",
             capability("sgr0"), capability("rmkx"), capability("rmcup"), capability("cnorm"));
    const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

/* Running out of memory calls exit() from anywhere. */
static void restore_at_exit(void)
{
    if (stdscr && !isendwin())
        endwin();
}

bool terminal_open(Terminal *terminal, Error *error)
{
    *terminal = (Terminal){.input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re")};
    if (!terminal->input || tcgetattr(STDOUT_FILENO, &rescue.modes) != 0)
        return fail(error, "the screen needs a terminal: use --batch with -ex COMMAND to run without one");
    setlocale(LC_CTYPE, "");
    terminal->descriptor = fileno(terminal->input);
    /* conda-forge's ncurses cannot read the system's descriptions, so a tarball with it brings its own. */
    char *own = getenv("TERMINFO_DIRS") ? NULL : installed_path("../lib/warpsight/terminfo");
    if (own)
        setenv("TERMINFO_DIRS", own, false);
    terminal->screen = newterm(NULL, stdout, terminal->input);
    if (own)
        unsetenv("TERMINFO_DIRS");
    free(own);
    if (!terminal->screen || !tigetstr("cup")) {
        if (terminal->screen)
            endwin();
        return fail(
            error,
            "cannot draw on a terminal of type `%s`: set TERM, to xterm-256color for one, or use --batch",
            getenv("TERM") ? getenv("TERM") : "");
    }
    prepare_rescue();
    atexit(restore_at_exit);
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(50);
    return true;
}

static void send_to_mouse(const Terminal *terminal, const char *sequence)
{
    if (terminal->mouse) {
        fputs(sequence, stdout);
        fflush(stdout);
    }
}

void terminal_configure(Terminal *terminal, const Settings *settings)
{
    Characters characters = settings->values[SETTING_CHARACTERS];
    bool mouse = settings->values[SETTING_MOUSE] && *capability("kmous");
    if (characters == CHARACTERS_UNICODE && strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    terminal->unicode = characters != CHARACTERS_ASCII && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (mouse != terminal->mouse) {
        send_to_mouse(terminal, MOUSE_OFF);
        mousemask(mouse ? BUTTON1_PRESSED : 0, NULL);
        define_key(
            NULL,
            KEY_MOUSE); /* it merges and reorders reports that come together, so keyboard.c reads them */
        terminal->mouse = mouse;
        send_to_mouse(terminal, FINE_MOUSE_ON);
    }
    theme_start(settings_theme(settings), settings->values[SETTING_COLOURS]);
}

void terminal_close(Terminal *terminal)
{
    send_to_mouse(terminal, MOUSE_OFF);
    endwin();
    /* Some terminals bring back a hidden cursor as they leave the alternate screen. */
    fputs(capability("cnorm"), stdout);
    fflush(stdout);
    free(terminal->cells);
}

Canvas terminal_canvas(Terminal *terminal)
{
    terminal->cells = reallocate(terminal->cells, (size_t)LINES * (size_t)COLS, sizeof(Cell));
    Canvas canvas = {terminal->cells, COLS, COLS, LINES};
    canvas_fill(canvas, INK_PLAIN);
    return canvas;
}

static wchar_t plain_ascii(int32_t character)
{
    static const wchar_t fancy[] = L"─│┌┐└┘├┤┬┴┼▸▾●○◌█▓·…←↑↓→▁▂▃▄▅▆▇◆×≈≠▒░";
    const wchar_t *found = wcschr(fancy, (wchar_t)character);
    return character < 0x80 ? (wchar_t)character
           : found          ? L"-|+++++++++>v*oo@#.~<^v>_.:-=+#*x~!%:"[found - fancy]
                            : L'?';
}

static void show_cell(const Terminal *terminal, const Cell *cell, int columns, int x, int y)
{
    wchar_t text[3] = {(wchar_t)cell->character, (wchar_t)cell->accent};
    /* The C library decides how far the terminal moves, and its tables may be older than ours. */
    if (!terminal->unicode || wcwidth(text[0]) != columns)
        text[0] = plain_ascii(cell->character);
    if (!terminal->unicode || wcwidth(text[1]) != 0)
        text[1] = 0;
    Look look = theme_look(cell->ink, cell->shade);
    cchar_t wide;
    setcchar(&wide, text, look.attributes, look.pair, NULL);
    mvadd_wch(y, x, &wide);
    if (columns == 2 && text[0] == L'?')
        add_wch(&wide);
}

/* A space between words looks the same in the ink before it, and changing colour costs up to 30 bytes. */
static bool joins_words(const Cell *cell)
{
    const Cell *before = cell - 1;
    return cell->character == ' ' && cell->ink == INK_PLAIN && before->character != ' ' &&
           cell[1].character != ' ' && before->shade == cell->shade && theme_is_text(before->ink);
}

void terminal_show(const Terminal *terminal, Canvas canvas, int cursor_x)
{
    erase();
    for (int y = 0; y < canvas.height; y++) {
        const Cell *row = canvas.cells + (ptrdiff_t)y * canvas.stride;
        for (int x = 0; x < canvas.width; x++) {
            bool inner = x && x + 1 < canvas.width;
            Cell cell = row[x];
            if (inner && joins_words(&row[x]))
                cell.ink = row[x - 1].ink;
            if (cell.character)
                show_cell(terminal, &cell, x + 1 < canvas.width && !row[x + 1].character ? 2 : 1, x, y);
        }
    }
    curs_set(cursor_x >= 0);
    leaveok(stdscr, cursor_x < 0);
    move(canvas.height - 1, CLAMP(cursor_x, 0, canvas.width - 1));
    refresh();
}

void terminal_repaint(void)
{
    clearok(curscr, true);
}

void terminal_suspend(const Terminal *terminal)
{
    send_to_mouse(terminal, MOUSE_OFF);
    raise(SIGTSTP); /* ncurses restores the terminal on the way out, and repaints on the way back */
    send_to_mouse(terminal, FINE_MOUSE_ON);
}
