#include "report/escape.h"

#include "base/text.h"
#include "report/report.h"

#include <string.h>

struct escape_style {
    /* Whether the format cannot carry the character `code` at `at`, within `text`. */
    bool (*hides)(int32_t code, const char *at, const char *text);
    void (*put_ascii)(struct rtt_sink *out, char c);
    /* Its own notation for a character that would be invisible, or NULL. */
    void (*put_invisible)(struct rtt_sink *out, int32_t code);
};

static const char escape_digits[] = "0123456789abcdef";

/* The byte that the escape at `at` stands for, or 0 if there is none. */
static int escape_byte_at(const char *at)
{
    if (at[0] != '\\' || at[1] != 'x' || !at[2] || !at[3])
        return 0;
    const char *high = strchr(escape_digits, at[2]);
    const char *low = strchr(escape_digits, at[3]);
    return high && low ? (int)((high - escape_digits) * 16 + (low - escape_digits)) : 0;
}

void rtt_report_unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        int byte = escape_byte_at(from);
        *to++ = byte ? (char)byte : *from;
        from += byte ? 4 : 1;
    }
    *to = '\0';
}

static int escape_hide(struct rtt_sink *out, const char *bytes, int length,
                       const struct escape_style *style)
{
    for (int i = 0; i < length; i++) {
        style->put_ascii(out, '\\');
        rtt_put_char(out, 'x');
        rtt_put_char(out, escape_digits[(unsigned char)bytes[i] >> 4]);
        rtt_put_char(out, escape_digits[bytes[i] & 15]);
    }
    return 4 * length;
}

/* Most of any name, and nothing that a format escapes. */
static bool escape_is_always_plain(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '.' && c <= ':') || (c >= 'A' && c <= 'Z') || c == '_';
}

static int escape_text(struct rtt_sink *out, const char *text, const struct escape_style *style)
{
    int characters = 0;
    int length;
    for (const char *at = text; *at; at += length) {
        length = 1;
        if (escape_is_always_plain(*at)) {
            rtt_put_char(out, *at);
            characters++;
            continue;
        }
        int32_t code = rtt_decode_utf8(at, &length);
        if (code == RTT_NOT_UTF8 || escape_byte_at(at) || style->hides(code, at, text)) {
            characters += escape_hide(out, at, length, style);
            continue;
        }
        if (style->put_invisible && rtt_is_invisible(code))
            style->put_invisible(out, code);
        else if (length == 1)
            style->put_ascii(out, *at);
        else
            rtt_put_bytes(out, at, (size_t)length);
        characters++;
    }
    return characters;
}

static void escape_quoted(struct rtt_sink *out, const char *text, const struct escape_style *style)
{
    rtt_put_char(out, '"');
    escape_text(out, text ? text : "", style);
    rtt_put_char(out, '"');
}

/* ---- Terminals and viewers ---- */

static bool escape_plain_hides(int32_t code, const char *at, const char *text)
{
    if (code == '[' && at == text)
        return strcmp(text, RTT_UNATTRIBUTED_NAME) == 0 || strcmp(text, RTT_FOLDED_NAME) == 0 ||
               strcmp(text, RTT_TASKS_NAME) == 0;
    /* A space at either end would be lost in the padding. */
    return rtt_is_invisible(code) || (code == ' ' && (at == text || !at[1]));
}

int rtt_put_plain(struct rtt_sink *out, const char *text)
{
    static const struct escape_style style = {escape_plain_hides, rtt_put_char, NULL};
    return escape_text(out, text, &style);
}

/* ---- Folded stacks ---- */

/* Readers take a leading # for a comment, and a number at the end for a second weight. */
static bool escape_frame_hides(int32_t code, const char *at, const char *text)
{
    return escape_plain_hides(code, at, text) || code == ';' || (code == '#' && at == text) ||
           (code == ' ' && !at[1 + strspn(at + 1, "0123456789.")]);
}

void rtt_put_frame(struct rtt_sink *out, const char *text)
{
    static const struct escape_style style = {escape_frame_hides, rtt_put_char, NULL};
    if (escape_text(out, text, &style) == 0)
        escape_hide(out, "", 1, &style);
}

/* ---- Markdown ---- */

/* A bar ends a table's cell even inside a code span. */
static bool escape_markdown_hides(int32_t code, const char *at, const char *text)
{
    return escape_plain_hides(code, at, text) || code == '`' || code == '|';
}

void rtt_put_markdown(struct rtt_sink *out, const char *text)
{
    static const struct escape_style style = {escape_markdown_hides, rtt_put_char, NULL};
    char start[RTT_MARKDOWN_TEXT + 1] = "";
    size_t length = rtt_cut_length(text, RTT_MARKDOWN_TEXT);
    rtt_put_char(out, '`');
    if (escape_text(out, memcpy(start, text, length), &style) == 0)
        rtt_put_char(out, ' ');
    rtt_put(out, text[length] ? "`..." : "`");
}

/* ---- JSON and Prometheus ---- */

static void escape_with_backslash(struct rtt_sink *out, char c)
{
    if (c == '"' || c == '\\' || c == '\n')
        rtt_put_char(out, '\\');
    rtt_put_char(out, c == '\n' ? 'n' : c);
}

static bool escape_json_hides(int32_t code, const char *at, const char *text)
{
    (void)code, (void)at, (void)text;
    return false;
}

static void escape_json_invisible(struct rtt_sink *out, int32_t code)
{
    if (code == '\n')
        rtt_put(out, "\\n");
    else
        rtt_putf(out, "\\u%04x", (unsigned)code);
}

void rtt_put_json_string(struct rtt_sink *out, const char *text)
{
    static const struct escape_style style = {escape_json_hides, escape_with_backslash,
                                              escape_json_invisible};
    if (text)
        escape_quoted(out, text, &style);
    else
        rtt_put(out, "null");
}

static bool escape_field_hides(int32_t code, const char *at, const char *text)
{
    (void)at, (void)text;
    return rtt_is_invisible(code) && code != '\n' && code != '\t';
}

void rtt_put_label_value(struct rtt_sink *out, const char *text)
{
    static const struct escape_style style = {escape_field_hides, escape_with_backslash, NULL};
    escape_quoted(out, text, &style);
}

/* ---- CSV ---- */

static void escape_doubling_quotes(struct rtt_sink *out, char c)
{
    if (c == '"')
        rtt_put_char(out, c);
    rtt_put_char(out, c);
}

/* Whether a spreadsheet would make a formula, a number or a date of it, or eat its apostrophe. */
static bool escape_needs_apostrophe(const char *text)
{
    return strchr("=+-@' \t\n", text[0]) ||
           (strpbrk(text, "0123456789") && !text[strspn(text, "0123456789.,:/-+%$()eE ")]);
}

void rtt_put_csv_cell(struct rtt_sink *out, const char *text)
{
    static const struct escape_style style = {escape_field_hides, escape_doubling_quotes, NULL};
    if (!text || !*text)
        return;
    rtt_put(out, escape_needs_apostrophe(text) ? "\"'" : "\"");
    escape_text(out, text, &style);
    rtt_put_char(out, '"');
}
