/* __kmpc_fork_call(location, count, body, ...) begins a region on libomp. It takes any number of
 * arguments, which C cannot pass on. This shows the first three to kmp_note_fork, and then jumps
 * to the function that it returns, with the registers and the stack as they came.
 * On other CPUs a region is known only by the place that begins it. */
#if defined(__x86_64__) && defined(__LP64__)
#include <cet.h>

    .text
    .globl __kmpc_fork_call
    .type __kmpc_fork_call, @function
__kmpc_fork_call:
    .cfi_startproc
    _CET_ENDBR
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov 56(%rsp), %rsi /* the return address, in place of the count */
    call kmp_note_fork
    mov %rax, %r11
    .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    .cfi_endproc
    .size __kmpc_fork_call, . - __kmpc_fork_call
#endif

    .section .note.GNU-stack, "", %progbits
