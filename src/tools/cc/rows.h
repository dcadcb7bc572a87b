/* The names in the report of a build. The compilers' passes keep their own. */
#ifndef TOOLS_CC_ROWS_H
#define TOOLS_CC_ROWS_H

#define BUILD_SOURCE "rt-timing-cc"

#define PREPROCESS_ROW "build.preprocess"
#define COMPILE_ROW "build.compile"
#define LINK_ROW "build.link"
#define TOTAL_ROW "build.total"

/* clang's, with headers and templates as their subjects. */
#define HEADER_ROW "Source"
#define CLASS_TEMPLATE_ROW "InstantiateClass"
#define FUNCTION_TEMPLATE_ROW "InstantiateFunction"

#endif
