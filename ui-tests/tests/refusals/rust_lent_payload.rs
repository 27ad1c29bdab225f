use koru_example_logs::read_log;

fn main() {
    let mut kept = "";
    koru::koru! {
        read-log(input: &b""[..])
        ! row r |> { kept = r.text } -> true
        | done _ |> _
        | stopped _ |> _
        | failed _ |> _
    }
    println!("{kept}");
}
