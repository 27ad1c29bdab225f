koru::koru! {
    tor rows {}
    ! row { level: &str }
    rows = row(level: "a")

    tor count {} -> usize
    count = rows()
    ! row r when r. |> _
    -> 0
}

fn main() {
    let _: usize = count();
}
