#include "cli/deferred.h"

#include "cli/fatal.h"
#include "hypertwtl.h"
#include <dlfcn.h>

__attribute__((used)) void *deferred_resolve(DeferredFunction *function) {
    void *library = dlopen(function->library, RTLD_LAZY);
    void *address = library ? dlsym(library, function->name) : NULL;
    if (!address) fatal_exit(HYPERTWTL_UNKNOWN, "cannot load a library", dlerror());
    function->address = address;
    return address;
}

#if DEFERS_LIBRARIES
/* Keeps every register that can carry an argument across deferred_resolve. */
__asm__(".pushsection .text; .globl deferred_enter; .hidden deferred_enter; .type deferred_enter, @function\n"
        "deferred_enter: endbr64\n"
        ".irp r, rax, rdi, rsi, rdx, rcx, r8, r9; push %\\r; .endr\n"
        "sub $128, %rsp\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups %xmm\\n, 16 * \\n(%rsp); .endr\n"
        "mov %r11, %rdi; call deferred_resolve; mov %rax, %r11\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups 16 * \\n(%rsp), %xmm\\n; .endr\n"
        "add $128, %rsp\n"
        ".irp r, r9, r8, rcx, rdx, rsi, rdi, rax; pop %\\r; .endr\n"
        "jmp *%r11; .popsection");
#endif
