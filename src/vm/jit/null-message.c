#include "jit/null-message.h"

#include "jit/jit.h"
#include "jit/origins.h"
#include "runtime/exception.h"

#include <stdio.h>
#include <stdlib.h>

/* How many steps of a.b[c].d are spelt out. */
#define MAX_DETAIL 5

struct message {
    struct method *method;
    int bci;
    FILE *text;
};

static const struct member_ref *member_of(const struct message *message,
                                          const struct origin *origin)
{
    return message->method->owner->constants[origin->instruction->index].member;
}

static bool is_call(const struct origin *origin)
{
    return origin->instruction->opcode >= OP_INVOKEVIRTUAL &&
           origin->instruction->opcode <= OP_INVOKEINTERFACE;
}

/* Object and String go without their package. */
static const char *abbreviated(const char *name, bool must_end)
{
    const size_t length = strlen("java.lang.Object");
    bool is_common = strncmp(name, "java.lang.Object", length) == 0 ||
                     strncmp(name, "java.lang.String", length) == 0;
    return is_common && !(must_end && name[length]) ? name + strlen("java.lang.") : name;
}

static void print_member(const struct message *message, const struct member_ref *ref)
{
    struct display_name class = display_name_of(ref->class_ref->name->text);
    fprintf(message->text, "%s.%s", abbreviated(class.text, true), ref->name->text);
}

static void print_method(const struct message *message, const struct member_ref *ref)
{
    print_member(message, ref);
    struct display_name signature =
        signature_display_name(ref->class_ref->name, ref->name, ref->descriptor);
    for (const char *at = strchr(signature.text, '('); at && *at;) {
        fputc(*at, message->text);
        at = *at == '(' || *at == ' ' ? abbreviated(at + 1, false) : at + 1;
    }
}

static void print_local(const struct message *message, const struct origin *origin)
{
    const struct method *method = message->method;
    unsigned index = origin->instruction->index;
    unsigned first = !(method->flags & ACC_STATIC);
    if (origin->is_parameter && index < first) {
        fputs("this", message->text);
        return;
    }
    for (unsigned i = 0; origin->is_parameter && i < method->type->parameter_count; i++) {
        if (index == first) {
            fprintf(message->text, "<parameter%u>", i + 1);
            return;
        }
        first += type_slots(method->type->parameters[i].kind);
    }
    fprintf(message->text, "<local%u>", index);
}

/* Prints the expression as source code, or nothing if it is not of a simple sort. */
static bool print_expression(const struct message *message, const struct origin *origin, int detail)
{
    if (!origin || detail == 0)
        return false;
    FILE *text = message->text;
    enum opcode opcode = origin->instruction->opcode;
    if (opcode == OP_ACONST_NULL) {
        fputs("null", text);
    } else if (opcode >= OP_ICONST_M1 && opcode <= OP_ICONST_5) {
        fprintf(text, "%d", (int)opcode - OP_ICONST_0);
    } else if (opcode == OP_BIPUSH || opcode == OP_SIPUSH) {
        fprintf(text, "%d", origin->instruction->constant);
    } else if (opcode == OP_ILOAD || opcode == OP_ALOAD) {
        print_local(message, origin);
    } else if (opcode == OP_IALOAD || opcode == OP_AALOAD) {
        fputs(print_expression(message, origin->operands[0], detail - 1) ? "[" : "<array>[", text);
        fputs(print_expression(message, origin->operands[1], detail) ? "]" : "...]", text);
    } else if (opcode == OP_GETSTATIC) {
        print_member(message, member_of(message, origin));
    } else if (opcode == OP_GETFIELD) {
        fputs(print_expression(message, origin->operands[0], detail - 1) ? "." : "", text);
        fputs(member_of(message, origin)->name->text, text);
    } else if (is_call(origin)) {
        print_method(message, member_of(message, origin));
    } else {
        return false;
    }
    return true;
}

static void print_attempt(const struct message *message, const struct origin *attempt)
{
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    FILE *text = message->text;
    enum opcode opcode = attempt->instruction->opcode;
    if (opcode <= OP_SALOAD) {
        fprintf(text, "Cannot load from %s array",
                elements[(opcode - OP_IALOAD) % COUNT_OF(elements)]);
    } else if (opcode <= OP_SASTORE) {
        fprintf(text, "Cannot store to %s array",
                elements[(opcode - OP_IASTORE) % COUNT_OF(elements)]);
    } else if (opcode <= OP_PUTFIELD) {
        fprintf(text, "Cannot %s field \"%s\"", opcode == OP_GETFIELD ? "read" : "assign",
                member_of(message, attempt)->name->text);
    } else if (is_call(attempt)) {
        fputs("Cannot invoke \"", text);
        print_method(message, member_of(message, attempt));
        fputc('"', text);
    } else if (opcode <= OP_ATHROW) {
        fputs(opcode == OP_ATHROW ? "Cannot throw exception" : "Cannot read the array length",
              text);
    } else {
        fprintf(text, "Cannot %s synchronized block", opcode == OP_MONITORENTER ? "enter" : "exit");
    }
}

static void print_explanation(const struct message *message)
{
    struct arena arena = {0};
    const struct origin *attempt = origin_at(&arena, message->method, message->bci);
    print_attempt(message, attempt);
    const struct origin *null = attempt->operands[0];
    if (null) {
        fputs(is_call(null) ? " because the return value of \"" : " because \"", message->text);
        fputs(print_expression(message, null, MAX_DETAIL) ? "\" is null" : "...\" is null",
              message->text);
    }
    arena_free(&arena);
}

static bool note_innermost(struct method *method, int bci, void *context)
{
    *(struct message *)context = (struct message){method, bci, NULL};
    return false;
}

void throw_explained_null_pointer(struct thread *thread)
{
    struct message message;
    jit_visit_frames(thread, note_innermost, &message);

    /* The code that the VM makes for a lambda would mean nothing to the reader. */
    char *text = NULL;
    size_t length;
    if (!message.method->owner->is_hidden && (message.text = open_memstream(&text, &length))) {
        print_explanation(&message);
        fclose(message.text);
    }
    if (text)
        throw_error(thread, "java/lang/NullPointerException", "%s", text);
    else
        throw_null_pointer(thread);
    free(text);
}
