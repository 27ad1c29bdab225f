use koru_example_logs::read_log;

macro_rules! bail {
    ($why:expr) => {
        return Err($why)
    };
}

fn check() -> Result<(), &'static str> {
    koru::koru! {
        read-log(input: &b""[..])
        ! row r when r.level == "FATAL" |> bail!("fatal")
        ! row _ -> true
        | done _ -> Ok(())
        | stopped _ -> Ok(())
        | failed _ |> bail!("unreadable")
    }
}

fn main() {}
