fn main() {
    koru::koru! {
        import std/seq

        tor digits { n: usize }
        ! digit usize
        | done
        digits = digit(n % 10) => done

        std/seq:count(from: source digits(n: 42))
    }
}
