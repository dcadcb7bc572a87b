#include "base/setting.h"

#include "base/text.h"
#include "base/warn.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

static const char setting_blanks[] = " \t\r\n";

const char *rtt_setting(const char *name)
{
    const char *value = rtt_is_privileged() ? NULL : getenv(name);
    return value && *value ? value : NULL;
}

int64_t rtt_setting_amount(const char *setting, int64_t on, const char *expected)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true"};
    const char *text = rtt_setting(setting);
    if (!text)
        return 0;
    size_t length = rtt_trim(&text, strlen(text));
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (rtt_spells(text, length, words[i]))
            return i % 2 ? on : 0;
    if (length <= 18 && strspn(text, "0123456789") == length)
        return strtoll(text, NULL, 10);
    rtt_warn("%s=%s is ignored: it takes %s", setting, text, expected);
    return 0;
}

static bool setting_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* What follows the word, or NULL. */
static const char *setting_after(const char *text, const char *word)
{
    return rtt_starts_alike(text, word, strlen(word)) ? text + strlen(word) : NULL;
}

static bool setting_is(const char *text, const char *word)
{
    const char *rest = setting_after(text, word);
    return rest && !rest[strspn(rest, setting_blanks)];
}

int64_t rtt_parse_duration(const char *text)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"", 1e9},    {"ns", 1},   {"us", 1e3},   {"ms", 1e6},  {"s", 1e9},
                 {"sec", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};

    double value = 0, divisor = 1;
    int digits = 0;
    for (text += strspn(text, setting_blanks); setting_is_digit(*text); text++, digits++)
        value = value * 10 + (*text - '0');
    char point = *text;
    if (point == '.' || point == ',') {
        for (text++; setting_is_digit(*text); text++, digits++) {
            value = value * 10 + (*text - '0');
            divisor *= 10;
        }
    }
    /* "1,000" is one or a thousand. */
    if (digits == 0 || (point == ',' && divisor == 1000 && value >= 1000))
        return -1;

    text += strspn(text, setting_blanks);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        double ns = value * units[i].ns / divisor + 0.5;
        if (setting_is(text, units[i].name))
            return ns < 1e18 ? (int64_t)ns : -1;
    }
    return -1;
}

/* A whole text of digits, or -1. */
static int setting_small_number(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    return setting_is_digit(*text) && setting_is(end, "") && number < 1000 ? (int)number : -1;
}

static int setting_realtime_signal(const char *text, int first, int last)
{
    const char *above = setting_after(text, "rtmin"), *below = setting_after(text, "rtmax");
    const char *rest = above ? above : below;
    if (!rest)
        return setting_small_number(text);
    int offset = -1;
    if (setting_is(rest, ""))
        offset = 0;
    else if (*rest == (above ? '+' : '-'))
        offset = setting_small_number(rest + 1);
    if (offset < 0)
        return -1;
    return above ? first + offset : last - offset;
}

int rtt_parse_signal(const char *text)
{
    text += strspn(text, setting_blanks);
    const char *name = setting_after(text, "sig") ? text + strlen("sig") : text;
    int number = setting_small_number(text), first, last;
    for (const struct rtt_signal_name *known = rtt_signal_names; known->number; known++)
        if (number == known->number || setting_is(name, known->name))
            return known->number;
    rtt_realtime_signals(&first, &last);
    number = setting_realtime_signal(name, first, last);
    return number >= first && number <= last ? number : -1;
}
