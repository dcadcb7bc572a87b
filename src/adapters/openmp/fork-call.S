/* __kmpc_fork_call(location, count, body, ...) begins a region on libomp, and __kmpc_fork_teams a
 * league. They take any number of arguments, which C cannot pass on. This shows the first three to
 * kmp.c, and jumps to the function that it returns, with the registers and the stack as they came.
 * On other CPUs a region is known only by the place that begins it. */
#if defined(__x86_64__) && defined(__LP64__)
#include <cet.h>

    .macro fork_entry name, note
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
    _CET_ENDBR
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov 56(%rsp), %rsi /* the return address, in place of the count */
    call \note
    mov %rax, %r11
    .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    .cfi_endproc
    .size \name, . - \name
    .endm

    .text
    fork_entry __kmpc_fork_call, kmp_note_fork
    fork_entry __kmpc_fork_teams, kmp_note_teams
#endif

    .section .note.GNU-stack, "", %progbits
