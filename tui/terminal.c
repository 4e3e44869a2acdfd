#include "tui/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#include "tui/theme.h"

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
    snprintf(rescue.sequence, sizeof rescue.sequence, "%s%s%s%s%s",
             *capability("kmous") ? "\033[?1006l\033[?1000l" : "", capability("sgr0"), capability("cnorm"),
             capability("rmkx"), capability("rmcup"));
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
    terminal->unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    terminal->descriptor = fileno(terminal->input);
    terminal->screen = newterm(NULL, stdout, terminal->input);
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
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    theme_start();
    return true;
}

void terminal_close(Terminal *terminal)
{
    endwin();
    free(terminal->cells);
}

static Press read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (Press){.key = PRESS_NOTHING};
    int32_t key = event.bstate & BUTTON1_PRESSED   ? PRESS_CLICK
                  : event.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP
                  : event.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
                                                   : PRESS_NOTHING;
    return (Press){key, event.x, event.y};
}

static int32_t translate(int code)
{
    static const int32_t keys[][2] = {
        {KEY_UP, PRESS_UP},       {KEY_DOWN, PRESS_DOWN},     {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT}, {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},   {KEY_END, PRESS_END},       {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_DC, PRESS_DELETE},   {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] == code)
            return keys[i][1];
    return code >= KEY_F(1) && code <= KEY_F(12) ? PRESS_F1 + code - KEY_F(1) : PRESS_NOTHING;
}

bool terminal_read(Press *press)
{
    wint_t code;
    int kind = get_wch(&code);
    if (kind == KEY_CODE_YES)
        *press = code == KEY_MOUSE ? read_mouse() : (Press){.key = translate((int)code)};
    else if (kind == OK)
        *press = (Press){.key = code == '\n' ? PRESS_ENTER : code == '\b' ? PRESS_BACKSPACE : (int32_t)code};
    return kind != ERR;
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
    static const wchar_t fancy[] = L"─│┌┐└┘├┤┬┴┼▸▾●○◌█▓·…←↑↓→▁▂▃▄▅▆▇◆×≈≠";
    const wchar_t *found = wcschr(fancy, (wchar_t)character);
    return character < 0x80 ? (wchar_t)character
           : found          ? L"-|+++++++++>v*oo@#.~<^v>_.:-=+#*x~!"[found - fancy]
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
}

void terminal_show(const Terminal *terminal, Canvas canvas, int cursor_x)
{
    erase();
    for (int y = 0; y < canvas.height; y++) {
        const Cell *row = canvas.cells + (ptrdiff_t)y * canvas.stride;
        for (int x = 0; x < canvas.width; x++)
            if (row[x].character)
                show_cell(terminal, &row[x], x + 1 < canvas.width && !row[x + 1].character ? 2 : 1, x, y);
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

void terminal_suspend(void)
{
    raise(SIGTSTP); /* ncurses restores the terminal on the way out, and repaints on the way back */
}
