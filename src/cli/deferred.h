/* Libraries that the program loads at their first call. Loading Z3, Cairo, Pango and the forty libraries
 * behind them takes longer than solving most maps, and most runs call none of them.
 *
 * mk/defer-libraries lists their functions with DEFER. On other processors it defines nothing, and the
 * program links them as usual, as the library always does. */
#pragma once

typedef struct DeferredFunction {
    void *_Atomic address; /* deferred_enter until the first call */
    const char *library, *name;
} DeferredFunction;

/* Loads the library and notes the address, or ends the program with a message. */
void *deferred_resolve(DeferredFunction *function);

#if defined(__x86_64__) && defined(__LP64__)
#define DEFERS_LIBRARIES 1

/* Calls the function whose record is in r11, with the caller's arguments. */
void deferred_enter(void);

#define DEFER(library, name)                                                                                 \
    __attribute__((used)) static DeferredFunction record_##name = {(void *)deferred_enter, library, #name};  \
    __asm__(".pushsection .text; .globl " #name "; .hidden " #name "; .type " #name ", @function\n" #name    \
            ": endbr64; lea record_" #name "(%rip), %r11; jmp *(%r11); .popsection");
#else
#define DEFERS_LIBRARIES 0
#define DEFER(library, name)
#endif
