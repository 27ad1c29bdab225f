//! Touches each page of a large frame, so that a stack overflow meets the guard page and Rust can report it.
//! Zig's own copy is in the runtime library that is left out. The size comes in `rax`. For x86-64 ELF only.

comptime {
    asm (
        \\.pushsection .text.__zig_probe_stack,"ax",@progbits
        \\.weak __zig_probe_stack
        \\.hidden __zig_probe_stack
        \\__zig_probe_stack:
        \\    push %rcx
        \\    xor %ecx, %ecx
        \\1:  sub $4096, %rsp
        \\    testq $0, (%rsp)
        \\    add $4096, %rcx
        \\    cmp %rax, %rcx
        \\    jb 1b
        \\    add %rcx, %rsp
        \\    pop %rcx
        \\    ret
        \\.popsection
    );
}
