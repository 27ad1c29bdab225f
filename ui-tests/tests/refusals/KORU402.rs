koru::koru! {
    tor squares { n: usize }
    ! seen usize

    squares = [parallel]for(0..n)
    ! each i |> seen(i * i)
}

fn main() {}
