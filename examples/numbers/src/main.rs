use koru::koru;

koru! {
    tor numbers { text: &str }
    ! number i64
    | done
    | malformed { line: usize }

    numbers = for(text.lines().enumerate())
    ! each (index, line) |> { line.parse() }
        | ok n |> number(n)
        | err _ => malformed { line: index + 1 }
    | done => done
}

fn main() {
    let mut sum = 0;
    koru! {
        numbers(text: "3\n4\nfive")
        ! number n |> { sum += n }
        | done |> println!("the sum is {sum}")
        | malformed { line } |> println!("line {line} is no number; {sum} so far")
    }
}
