use koru_example_logs::read_log as lines;

fn main() {
    koru::koru! {
        lines(input: &b""[..])
        ! row _ -> true
        | done _ |> _
        | stopped _ |> _
    }
    koru::koru! { no-such-tor(n: 1) }
}
