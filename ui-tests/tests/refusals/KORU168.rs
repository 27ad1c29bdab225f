fn main() {
    koru::koru! {
        import std/io

        const { psi: 31 }
        std/io:print.ln("pressure {{ psi }}")
    }
}
