//! Reports what each grower harvested: a join of two CSV files, a group and a sort.
//!
//! `cargo run -p koru-example-report -- examples/report/harvests.csv examples/report/plots.csv`

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Write};

type Fallible<T> = Result<T, Box<dyn Error>>;

struct Harvest {
    plot: u32,
    crop: String,
    kilograms: u64,
}

struct Plot {
    number: u32,
    grower: String,
}

fn report(harvests: &[Harvest], plots: &[Plot], out: &mut impl Write) -> io::Result<()> {
    koru::koru! {
        import std/seq

        std/seq:join(from: harvests, with: plots, left: harvest => harvest.plot, right: plot => plot.number)
        |> std/seq:order-by-descending(row => row.left.kilograms)
        |> std/seq:group-by(row => row.right.grower.as_str())
        |> std/seq:order-by(group => group.key): growers
        |> for(growers)
        ! each grower |> std/seq:select(from: grower.items, row => row.left.kilograms) |> std/seq:sum(): total
            |> { writeln!(out, "{}: {total} kg, most of it {}", grower.key, grower.items[0].left.crop)? }
    }
    Ok(())
}

/// The rows after the header, each of `N` fields.
fn rows<const N: usize, T>(input: impl Read, row: impl Fn([&str; N]) -> Fallible<T>) -> Fallible<Vec<T>> {
    let read = |record: csv::Result<csv::StringRecord>| {
        let record = record?;
        let fields = Vec::from_iter(&record).try_into().map_err(|_| format!("a row needs {N} fields").into());
        let line = record.position().map_or(0, csv::Position::line);
        fields.and_then(&row).map_err(|why| format!("line {line}: {why}").into())
    };
    csv::Reader::from_reader(input).records().map(read).collect()
}

fn run(harvests: impl Read, plots: impl Read, out: &mut impl Write) -> Fallible<()> {
    let harvests = rows(harvests, |[plot, crop, kilograms]| {
        Ok(Harvest { plot: plot.parse()?, crop: crop.into(), kilograms: kilograms.parse()? })
    })?;
    let plots = rows(plots, |[number, grower]| Ok(Plot { number: number.parse()?, grower: grower.into() }))?;
    Ok(report(&harvests, &plots, out)?)
}

fn main() -> Fallible<()> {
    let [harvests, plots] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give two files: the harvests and the plots".into());
    };
    run(File::open(harvests)?, File::open(plots)?, &mut io::stdout().lock())
}

#[test]
fn reports_each_grower() {
    let mut out = Vec::new();
    run(&include_bytes!("../harvests.csv")[..], &include_bytes!("../plots.csv")[..], &mut out).unwrap();
    let expected = "Hill, Dale & Co: 750 kg, most of it pears\nNorth field co-op: 455 kg, most of it beets\n";
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

#[test]
fn names_the_line_of_a_bad_number() {
    let failure = run(&b"plot,crop,kilograms\n1,leeks,many\n"[..], &b""[..], &mut Vec::new()).unwrap_err();
    assert_eq!(failure.to_string(), "line 2: invalid digit found in string");
}
