AC_DEFUN([RT_CHECK_VM], [
  RT_PART([rtvm], [VM], [rtvm], [
    AS_CASE([$host], [x86_64-*linux*], [], [RT_MISSING([x86-64 Linux])])
    AC_PATH_PROG([JAVAC], [javac])
    AS_IF([test -z "$JAVAC"], [RT_MISSING([javac])])
    RT_NEED_MODULE([ZLIB], [zlib])
  ])
])
