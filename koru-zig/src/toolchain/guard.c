/* Catches the panic of a Zig proc. Zig cannot call a function that returns twice, so this much is C.
   The build defines CATCH and THROW as names that no other block has. */

#include <setjmp.h>

#ifndef _WIN32
/* These two leave the signal mask alone, which saves a system call on some systems. */
#undef setjmp
#undef longjmp
#define setjmp _setjmp
#define longjmp _longjmp
#endif

void CATCH(void (*run)(void *), void *argument, void **jump) {
    jmp_buf here;
    *jump = &here;
    if (!setjmp(here)) run(argument);
    *jump = 0;
}

void THROW(void *jump) {
    longjmp(*(jmp_buf *)jump, 1);
}
