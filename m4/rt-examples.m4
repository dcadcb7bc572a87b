AC_DEFUN([RT_CHECK_EXAMPLES], [
  RT_PART([lua-example], [LUA_EXAMPLE], [the Lua example], [RT_NEED_MODULE([LUA], [lua5.4])])
  RT_PART([pipeline-example], [PIPELINE_EXAMPLE], [the C++ example], [
    AC_LANG_PUSH([C++])
    AC_CHECK_HEADER([thread], [], [RT_MISSING([a C++ compiler])], [/* alone */])
    AC_LANG_POP([C++])
  ])
  RT_CHECK_PEERS
])

# What `make bench-peers` compares with, apart from Tracy, which comes with --enable-tracy.
AC_DEFUN([RT_CHECK_PEERS], [
  AC_CHECK_HEADER([libgccjit.h], [], [], [/* alone */])
  AM_CONDITIONAL([HAVE_GCCJIT], [test "$ac_cv_header_libgccjit_h" = yes])

  AC_ARG_VAR([LLVM_CONFIG], [llvm-config, for the benchmark against LLVM's timers])
  AC_PATH_PROGS([LLVM_CONFIG], [llvm-config llvm-config-14])
  AS_IF([test -n "$LLVM_CONFIG" && test -f "`$LLVM_CONFIG --includedir`/llvm/Support/Timer.h"], [
    AC_SUBST([LLVM_CPPFLAGS], ["-idirafter `$LLVM_CONFIG --includedir`"])
    AC_SUBST([LLVM_LIBS], ["`$LLVM_CONFIG --ldflags --libs support | tr '\n' ' '`"])
  ])
  AM_CONDITIONAL([HAVE_LLVM], [test -n "$LLVM_LIBS"])
])
