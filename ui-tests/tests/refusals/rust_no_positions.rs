macro_rules! nested {
    ($outer:expr, $inner:expr) => {
        koru::koru! {
            if($outer)
            | then |> if($inner)
                | then |> println!("both")
            | else |> println!("which?")
        }
    };
}

fn main() {
    nested!(true, false);
}
