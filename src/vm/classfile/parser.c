/* The errors of the parser. */
#include "classfile/parser.h"

#include <stdlib.h>

const char *parser_file_name(const struct parser *parser)
{
    const struct symbol *name = parser->class->name ? parser->class->name : parser->expected_name;
    return name ? name->text : "<Unknown>";
}

bool parser_refuse(struct parser *parser, const char *error_class, const char *format, ...)
{
    free(parser->error_message);
    va_list arguments;
    va_start(arguments, format);
    parser->error_message = vm_vformat(format, arguments);
    va_end(arguments);
    parser->error_class = error_class;
    return false;
}

bool parser_fail_truncated(struct parser *parser)
{
    return parser_refuse(parser, "java/lang/ClassFormatError", "Truncated class file");
}

bool parser_fail(struct parser *parser, const char *format, ...)
{
    if (parser->is_truncated)
        return parser_fail_truncated(parser);
    va_list arguments;
    va_start(arguments, format);
    char *problem = vm_vformat(format, arguments);
    va_end(arguments);
    parser_refuse(parser, "java/lang/ClassFormatError", "%s in class file %s", problem,
                  parser_file_name(parser));
    free(problem);
    return false;
}
