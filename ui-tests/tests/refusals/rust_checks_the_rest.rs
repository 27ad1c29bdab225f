#![deny(unused_variables, unused_must_use)]

koru::koru! {
    tor count { n: i64 }
    ! tick i64
    | done
    count = tick(n) => done

    tor sign { n: i64 }
    | plus
    | minus
    sign = if(n > 0) | then => plus | else |> println!("no branch")
}

fn wrong_width(length: usize) {
    koru::koru! { count(n: length) ! tick _ |> _ | done |> _ }
}

fn sibling() {
    koru::koru! {
        count(n: 1)
        ! tick t |> _
        | done |> println!("{}", t)
    }
}

fn missing_pattern(value: Option<u8>) -> u8 {
    koru::koru! { { value } | some n -> n }
}

fn main() {}
