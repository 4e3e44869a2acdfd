/* Runs a program in a terminal that libvterm emulates, for tests/harness.py.
 * Usage: terminal COLUMNS ROWS PROGRAM [ARG...]
 *
 * Reads one request a line, and answers each with lines that end in a lone ".":
 *   type HEX    sends those bytes
 *   size C R    resizes
 *   screen      the rows, each after a "|"
 *   cell X Y    foreground, background, bold and reverse
 *   state       pid, exit status or -1, bytes written, and whether the terminal is as it was found */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vterm.h>

static VTerm *terminal;
static VTermScreen *screen;
static int master, status = -1;
static pid_t child;
static size_t written;
static struct termios found;
static bool alternate, hidden_cursor, mouse;

static int on_property(VTermProp property, VTermValue *value, void *unused)
{
    (void)unused;
    if (property == VTERM_PROP_ALTSCREEN)
        alternate = value->boolean;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        hidden_cursor = !value->boolean;
    else if (property == VTERM_PROP_MOUSE)
        mouse = value->number;
    return 1;
}

static void absorb(void)
{
    char bytes[65536];
    ssize_t size;
    while (poll(&(struct pollfd){master, POLLIN, 0}, 1, 0) > 0 &&
           (size = read(master, bytes, sizeof bytes)) > 0) {
        written += (size_t)size;
        vterm_input_write(terminal, bytes, (size_t)size);
    }
}

static void print_screen(void)
{
    int rows, columns;
    vterm_get_size(terminal, &rows, &columns);
    for (int row = 0; row < rows; row++) {
        char text[8192];
        size_t size = vterm_screen_get_text(screen, text, sizeof text, (VTermRect){row, row + 1, 0, columns});
        printf("|%.*s\n", (int)size, text);
    }
}

static void print_cell(int x, int y)
{
    VTermScreenCell cell;
    vterm_screen_get_cell(screen, (VTermPos){y, x}, &cell);
    printf("%d %d %d %d\n", VTERM_COLOR_IS_DEFAULT_FG(&cell.fg) ? -1 : cell.fg.indexed.idx,
           VTERM_COLOR_IS_DEFAULT_BG(&cell.bg) ? -1 : cell.bg.indexed.idx, cell.attrs.bold,
           cell.attrs.reverse);
}

static void print_state(void)
{
    int ended;
    struct termios modes;
    if (status < 0 && waitpid(child, &ended, WNOHANG) == child)
        status = WIFEXITED(ended) ? WEXITSTATUS(ended) : 128 + WTERMSIG(ended);
    absorb();
    bool same_modes = tcgetattr(master, &modes) == 0 && modes.c_lflag == found.c_lflag &&
                      modes.c_iflag == found.c_iflag && modes.c_oflag == found.c_oflag;
    printf("%d %d %zu %d\n", child, status, written, same_modes && !alternate && !hidden_cursor && !mouse);
}

static void type(const char *hex)
{
    char bytes[4096];
    size_t size = 0;
    for (; hex[0] > ' ' && hex[1] && size < sizeof bytes; hex += 2)
        bytes[size++] = (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    if (write(master, bytes, size) < 0)
        puts("the terminal is closed");
}

static void serve(char *request)
{
    char *rest = request + strcspn(request, " ");
    if (strncmp(request, "type ", 5) == 0) {
        type(rest + 1);
        return;
    }
    int first = (int)strtol(rest, &rest, 10), second = (int)strtol(rest, &rest, 10);
    if (strncmp(request, "size", 4) == 0) {
        vterm_set_size(terminal, second, first);
        ioctl(master, TIOCSWINSZ,
              &(struct winsize){.ws_row = (unsigned short)second, .ws_col = (unsigned short)first});
    } else if (strncmp(request, "cell", 4) == 0) {
        print_cell(first, second);
    } else if (strncmp(request, "state", 5) == 0) {
        print_state();
    } else {
        print_screen();
    }
}

int main(int count, char **arguments)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = on_property};
    if (count < 4)
        return 2;
    struct winsize size = {.ws_col = (unsigned short)strtol(arguments[1], NULL, 10),
                           .ws_row = (unsigned short)strtol(arguments[2], NULL, 10)};
    int slave; /* stays open here, so that the terminal's modes outlive the program */
    if (openpty(&master, &slave, NULL, NULL, &size) != 0 || tcgetattr(master, &found) != 0 ||
        (child = fork()) < 0)
        return 1;
    if (child == 0) {
        setsid();
        ioctl(slave, TIOCSCTTY, 0);
        for (int i = 0; i < 3; i++)
            dup2(slave, i);
        close(master);
        close(slave);
        execvp(arguments[3], arguments + 3);
        _exit(127);
    }
    terminal = vterm_new(size.ws_row, size.ws_col);
    vterm_set_utf8(terminal, 1);
    screen = vterm_obtain_screen(terminal);
    vterm_screen_set_callbacks(screen, &callbacks, NULL);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_reset(screen, 1);
    setvbuf(stdin, NULL, _IONBF, 0);
    for (char request[8300];;) {
        struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {master, POLLIN, 0}};
        poll(sources, 2, -1);
        absorb();
        if (!sources[0].revents)
            continue;
        if (!fgets(request, sizeof request, stdin))
            break;
        serve(request);
        puts(".");
        fflush(stdout);
    }
    vterm_free(terminal);
    return 0; /* the program sees a hang-up, as when a connection drops */
}
