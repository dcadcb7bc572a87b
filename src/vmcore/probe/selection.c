#include "probe/selection.h"

#include "base/setting.h"
#include "base/text.h"
#include "base/warn.h"

#include <errno.h>

enum { SELECTION_MAX_RULES = 1024, SELECTION_MAX_LISTED = 48 };

struct selection_rule {
    const char *name;
    size_t length;
    enum rtt_switch target;
    enum rtt_choice choice;
    uint64_t order;              /* of the rules that match a timer, the latest decides */
    const char *_Atomic setting; /* the variable that it came from, until it has matched a timer */
};

static struct selection_rule selection_rules[SELECTION_MAX_RULES];
static atomic_int selection_rule_count;
static uint64_t selection_order;

static bool selection_is_all(const struct selection_rule *rule)
{
    return rtt_spells(rule->name, rule->length, "all") || rtt_spells(rule->name, rule->length, "*");
}

static bool selection_matches(const struct selection_rule *rule, const char *name)
{
    if (!rtt_starts_alike(name, rule->name, rule->length))
        return selection_is_all(rule);
    return name[rule->length] == '\0' || strcspn(name, ".") == rule->length ||
           selection_is_all(rule);
}

void rtt_apply_rules(struct rtt_timer *timer)
{
    uint64_t latest[RTT_SWITCHES] = {0};
    for (int i = 0, count = RTT_GET(selection_rule_count); i < count; i++) {
        struct selection_rule *rule = &selection_rules[i];
        if (!selection_matches(rule, timer->name))
            continue;
        rule->setting = NULL;
        if (rule->order > latest[rule->target]) {
            latest[rule->target] = rule->order;
            timer->choices[rule->target] = rule->choice;
        }
    }
}

static void selection_append(char *message, const char *separator, const char *text, size_t length)
{
    size_t used = strlen(message);
    snprintf(message + used, RTT_SELECTION_MESSAGE_BYTES - used, "%s%.*s", separator,
             length < 80 ? (int)length : 80, text);
}

/* The host's own subsystems come first, as the likelier ones to have been meant. */
static void selection_append_known(char *message)
{
    const char *listed[SELECTION_MAX_LISTED];
    int listed_count = 0, count = rtt_timer_count();
    for (int i = 0; i < count; i++) {
        const char *name = rtt_timer((i + RT_TIMING_N) % count)->name;
        size_t length = strcspn(name, ".");
        int seen = 0;
        while (seen < listed_count &&
               (strcspn(listed[seen], ".") != length || strncmp(listed[seen], name, length) != 0))
            seen++;
        if (seen < listed_count)
            continue;
        if (listed_count == SELECTION_MAX_LISTED) {
            selection_append(message, ", ", "...", 3);
            return;
        }
        selection_append(message, listed_count ? ", " : "; known subsystems: ", name, length);
        listed[listed_count++] = name;
    }
}

static void selection_append_unknown(char *message, const char *source,
                                     const struct selection_rule *rule)
{
    if (!*message)
        snprintf(message, RTT_SELECTION_MESSAGE_BYTES, "unknown subsystem or timer in %s:", source);
    selection_append(message, " \"", rule->name, rule->length);
    selection_append(message, "\"", "", 0);
}

/* Keeps the rule for timers to come, in place of an earlier one for the same name. */
static int selection_remember(struct selection_rule rule)
{
    int count = RTT_GET(selection_rule_count);
    for (struct selection_rule *old = selection_rules; old < selection_rules + count; old++) {
        if (old->target == rule.target && rtt_spells(rule.name, rule.length, old->name)) {
            old->choice = rule.choice;
            old->order = rule.order;
            return 0;
        }
    }
    if (count == SELECTION_MAX_RULES)
        return E2BIG;
    rule.name = rtt_arena_text(&rtt_registry_arena, rule.name, rule.length);
    if (!rule.name)
        return ENOMEM;
    selection_rules[count] = rule;
    RTT_PUT(selection_rule_count, count + 1);
    return 0;
}

static int selection_apply(struct selection_rule rule, bool *known)
{
    int last_match = -1;
    for (int i = 0, count = rtt_timer_count(); i < count; i++) {
        if (selection_matches(&rule, rtt_timer(i)->name)) {
            rtt_timer(i)->choices[rule.target] = rule.choice;
            rtt_refresh_mode(i);
            last_match = i;
        }
    }
    *known = last_match >= 0;
    if (*known)
        rule.setting = NULL;
    int error = selection_remember(rule);
    /* A host may switch any number of its single timers: each exists, so no rule need wait. */
    bool settled = last_match >= RT_TIMING_N && memchr(rule.name, '.', rule.length);
    return settled ? 0 : error;
}

/* An item ends at a separator, or at a sign after a space, since names may hold spaces
 * and dashes. */
static size_t selection_item_length(const char *text)
{
    size_t length = 0;
    while (rtt_ascii_space(text[length]) || text[length] == '+' || text[length] == '-')
        length++;
    for (; text[length] && !strchr(",;\n", text[length]); length++)
        if (rtt_ascii_space(text[length]) && (text[length + 1] == '+' || text[length + 1] == '-'))
            break;
    return length;
}

/* Applies every item. Returns 0 or an errno; `unknown` gets a message for names that
 * nothing has. */
static int selection_parse(const char *list, enum rtt_switch target, const char *setting,
                           const char *caller, char *unknown)
{
    int result = 0;
    while (*list) {
        size_t length = selection_item_length(list);
        struct selection_rule rule = {list, 0, target, RTT_CHOSEN_ON, ++selection_order, setting};
        rule.length = rtt_trim(&rule.name, length);
        list += length + (list[length] != '\0');
        if (rule.length == 0)
            continue;
        if (*rule.name == '+' || *rule.name == '-') {
            rule.choice = *rule.name++ == '-' ? RTT_CHOSEN_OFF : RTT_CHOSEN_ON;
            rule.length = rtt_trim(&rule.name, rule.length - 1);
        }
        bool known = true;
        int error = rule.length == 0                   ? EINVAL
                    : rule.length > RT_TIMING_MAX_NAME ? ENAMETOOLONG
                                                       : selection_apply(rule, &known);
        if (!known)
            selection_append_unknown(unknown, caller, &rule);
        result = result ? result : error;
    }
    return result;
}

static int selection_set(const char *list, enum rtt_switch target, const char *caller)
{
    if (!list)
        return rtt_fail(EINVAL);
    char unknown[RTT_SELECTION_MESSAGE_BYTES] = "";
    rtt_lock_registry();
    int error = selection_parse(list, target, NULL, caller, unknown);
    rtt_unlock();
    if (*unknown) {
        selection_append_known(unknown);
        rtt_warn("%s", unknown);
        return rtt_fail(error ? error : ENOENT);
    }
    return error ? rtt_fail(error) : 0;
}

int rt_timing_enable(const char *subsystems)
{
    return selection_set(subsystems, RTT_SWITCH_ENABLED, __func__);
}

int rt_timing_send(const char *subsystems)
{
    return RTT_MINIMAL ? rtt_fail(ENOTSUP) : selection_set(subsystems, RTT_SWITCH_SENT, __func__);
}

int rt_timing_keep_worst(const char *subsystems)
{
    return RTT_MINIMAL ? rtt_fail(ENOTSUP) : selection_set(subsystems, RTT_SWITCH_WORST, __func__);
}

int rt_timing_timeline_timers(const char *subsystems)
{
    return RTT_MINIMAL ? rtt_fail(ENOTSUP)
                       : selection_set(subsystems, RTT_SWITCH_TIMELINE, __func__);
}

void rtt_read_selection_settings(void)
{
    static const char *const settings[RTT_SWITCHES] = {"RT_TIMING_SUBSYSTEMS", "RT_TIMING_SEND",
                                                       "RT_TIMING_SAMPLE", "RT_TIMING_WORST",
                                                       "RT_TIMING_TIMELINE_TIMERS"};
    for (int target = 0; target < RTT_SWITCHES; target++) {
        if (RTT_MINIMAL && (target == RTT_SWITCH_SENT || target >= RTT_SWITCH_WORST))
            continue;
        const char *setting = settings[target], *list = rtt_setting(setting);
        char not_yet_known[RTT_SELECTION_MESSAGE_BYTES] = "";
        int error = list ? selection_parse(list, target, setting, setting, not_yet_known) : 0;
        if (error)
            rtt_warn("part of %s is ignored: %s", setting,
                     error == EINVAL         ? "a sign has no name after it"
                     : error == ENAMETOOLONG ? "a name is too long"
                     : error == E2BIG        ? "it has over 1024 names"
                                             : "out of memory");
    }
}

bool rtt_describe_unknown_names(char *message)
{
    *message = '\0';
    for (int i = 0, count = RTT_PEEK(selection_rule_count); i < count; i++) {
        const char *setting = RTT_PEEK(selection_rules[i].setting);
        if (setting)
            selection_append_unknown(message, setting, &selection_rules[i]);
    }
    if (*message)
        selection_append_known(message);
    return *message != '\0';
}
