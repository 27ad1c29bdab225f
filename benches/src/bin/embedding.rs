//! Koru at the seams with Rust, beside the loop that one would write there by hand.

use std::hint::black_box;
use std::io::BufRead;
use std::num::ParseIntError;
use std::pin::pin;

use futures::StreamExt;
use futures::executor::block_on;
use koru::koru;
use koru_benches::{Row, Table, noise};
use koru_example_logs::{Budget, read_log};
use koru_example_tree::{Tree, find};

/// The loop of `read_log`, with `row` written into it.
macro_rules! by_hand {
    ($input:expr, |$level:pat_param, $text:pat_param| $row:expr) => {{
        let (mut input, mut buffer, mut line) = ($input, String::new(), 0);
        loop {
            buffer.clear();
            line += 1;
            match input.read_line(&mut buffer) {
                Ok(0) => break line - 1,
                Ok(_) => {}
                Err(_) => break 0,
            }
            if let Some(($level, $text)) = buffer.trim_end().split_once(',')
                && !$row
            {
                break line;
            }
        }
    }};
}

#[inline(never)]
fn errors(log: &[u8]) -> usize {
    let mut bytes = 0;
    koru! {
        read-log(input: log)
        ! row r when r.level == "ERROR" |> { bytes += r.text.len() } -> true
        ! row _ -> true
        | done n -> bytes + n
        | stopped _ -> 0
        | failed _ -> 0
    }
}

#[inline(never)]
fn errors_by_hand(log: &[u8]) -> usize {
    let mut bytes = 0;
    let lines = by_hand!(log, |level, text| {
        if level == "ERROR" {
            bytes += text.len();
        }
        true
    });
    bytes + lines
}

#[inline(never)]
fn budget(log: &[u8], errors: u32) -> usize {
    match read_log(log, &mut Budget(errors)) {
        read_log::Outcome::Done(line) | read_log::Outcome::Stopped(line) => line,
        read_log::Outcome::Failed(_) => 0,
    }
}

#[inline(never)]
fn budget_by_hand(log: &[u8], mut errors: u32) -> usize {
    by_hand!(log, |level, _| {
        errors -= u32::from(level == "ERROR");
        errors > 0
    })
}

koru! {
    tor fields { text: &str }
    ! field &str
    | done
    fields = for(text.split(','))
    ! each f |> field(f)
    | done => done

    async tor stream<'d> { data: &'d [u64] }
    ! item u64
    stream = for(data) ! each x |> item(*x)
}

#[inline(never)]
fn widths(text: &str) -> usize {
    let mut mixed = 0usize;
    koru! {
        fields(text)
        ! field f |> { mixed = mixed.rotate_left(3) ^ f.len() }
        | done -> mixed
    }
}

#[inline(never)]
fn widths_by_hand(text: &str) -> usize {
    let mut mixed = 0usize;
    for field in text.split(',') {
        mixed = mixed.rotate_left(3) ^ field.len();
    }
    mixed
}

#[inline(never)]
fn total(text: &str) -> Result<u64, ParseIntError> {
    let mut sum = 0;
    koru! {
        fields(text)
        ! field f |> { sum += f.parse::<u64>()? }
        | done -> Ok(sum)
    }
}

#[inline(never)]
fn total_by_hand(text: &str) -> Result<u64, ParseIntError> {
    let mut sum = 0;
    for field in text.split(',') {
        sum += field.parse::<u64>()?;
    }
    Ok(sum)
}

fn grow(values: &[u64]) -> Tree<u64> {
    Tree { value: values[0], kids: values[1..].chunks(values.len().div_ceil(4)).map(grow).collect() }
}

fn find_by_hand<'t>(tree: &'t Tree<u64>, accepts: &mut impl FnMut(&u64) -> bool) -> Option<&'t u64> {
    if accepts(&tree.value) {
        return Some(&tree.value);
    }
    for kid in &tree.kids {
        if let Some(found) = find_by_hand(kid, accepts) {
            return Some(found);
        }
    }
    None
}

async fn mix(mixed: u64, item: u64) -> u64 {
    mixed.rotate_left(5) ^ item
}

struct Mixer(u64);

impl stream::Handler for Mixer {
    async fn item(&mut self, item: u64) {
        self.0 = mix(self.0, item).await;
    }
}

async fn awaiting_arm(data: &[u64]) -> u64 {
    let mut mixed = 0;
    koru! { stream(data).await ! item x |> { mixed = mix(mixed, x).await } }
    mixed
}

async fn plain_arm(data: &[u64]) -> u64 {
    let mut mixed = 0u64;
    koru! { stream(data).await ! item x |> { mixed = mixed.rotate_left(5) ^ x } }
    mixed
}

async fn handler(data: &[u64]) -> u64 {
    let mut mixer = Mixer(0);
    stream(data, &mut mixer).await;
    mixer.0
}

async fn with_async_stream(data: &[u64]) -> u64 {
    let (mut items, mut mixed) = (pin!(async_stream::stream! { for &item in data { yield item; } }), 0);
    while let Some(item) = items.next().await {
        mixed = mix(mixed, item).await;
    }
    mixed
}

fn main() {
    let (mut seams, mut pulses) = (Table::new("At the seams"), Table::new("Async pulses"));
    for count in [100, 100_000] {
        let data: Vec<u64> = noise(3).take(count).map(|word| word >> (40 + word % 20)).collect();
        let log: String =
            data.iter().map(|n| format!("{},request {n}\n", ["INFO", "WARN", "ERROR"][*n as usize % 3])).collect();
        let text = data.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let (log, faulty, tree) = (log.as_bytes(), format!("{text},x"), grow(&data));

        macro_rules! pair {
            ($name:literal, $koru:expr, $hand:expr) => {
                seams.measure(Row::new(format!("{}, {count}", $name)).with("Koru", || $koru).with("by hand", || $hand))
            };
        }
        pair!("a call across crates", errors(black_box(log)), errors_by_hand(black_box(log)));
        pair!(
            "a plain-Rust handler",
            budget(black_box(log), black_box(u32::MAX)),
            budget_by_hand(black_box(log), black_box(u32::MAX))
        );
        pair!("a lent `&str` pulse", widths(black_box(&text)), widths_by_hand(black_box(&text)));
        pair!("an exit by `?`", total(black_box(&faulty)), total_by_hand(black_box(&faulty)));
        let wanted = black_box(u64::MAX);
        pair!(
            "a recursive search",
            matches!(find(black_box(&tree), |value| *value == wanted), find::Outcome::Found(_)),
            find_by_hand(black_box(&tree), &mut |value| *value == wanted).is_some()
        );

        macro_rules! polled {
            ($name:literal, $koru:ident) => {
                let row = Row::new(format!("{}, {count}", $name)).with("Koru", || block_on($koru(black_box(&data))));
                pulses.measure(row.with("async-stream", || block_on(with_async_stream(black_box(&data)))))
            };
        }
        polled!("an arm that awaits", awaiting_arm);
        polled!("an arm that does not", plain_arm);
        polled!("a plain-Rust handler", handler);
    }
    seams.print();
    pulses.print();
}
