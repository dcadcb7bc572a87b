#include "top/screen.h"

#include "support.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { USUAL_HEIGHT = 24 };

static const int leaving_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};

static struct termios first_mode;
static bool has_keyboard;

static void send_codes(const char *codes)
{
    while (write(STDOUT_FILENO, codes, strlen(codes)) < 0 && errno == EINTR)
        continue;
}

/* The other screen, with no cursor, and long lines cut instead of wrapped. */
static void enter(void)
{
    struct termios mode = first_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    mode.c_cc[VMIN] = 1;
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    send_codes("\033[?1049h\033[?25l\033[?7l");
}

static void leave(void)
{
    send_codes("\033[?7h\033[?25h\033[?1049l");
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSANOW, &first_mode);
}

static void handle_signals(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_NODEFER | SA_RESTART};
    for (int i = 0; i < COUNT_OF(leaving_signals); i++)
        sigaction(leaving_signals[i], &action, NULL);
}

/* Only Ctrl-Z comes back from the default action. */
static void on_signal(int number)
{
    int saved = errno;
    leave();
    handle_signals(SIG_DFL);
    raise(number);
    handle_signals(on_signal);
    enter();
    errno = saved;
}

void screen_open(void)
{
    has_keyboard = tcgetattr(STDIN_FILENO, &first_mode) == 0;
    handle_signals(on_signal);
    enter();
}

void screen_close(void)
{
    leave();
    handle_signals(SIG_DFL);
}

int screen_height(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row ? size.ws_row : USUAL_HEIGHT;
}

int screen_key(int timeout_ms)
{
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&keyboard, has_keyboard, timeout_ms) <= 0)
        return 0;
    unsigned char key;
    /* A terminal that has gone away is as good as a request to quit. */
    return read(STDIN_FILENO, &key, 1) == 1 ? key : 'q';
}
