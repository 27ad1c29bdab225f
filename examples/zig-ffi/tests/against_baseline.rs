use koru_example_zig_ffi::{find_all, find_all_plainly, survey};

#[derive(Default)]
struct Offsets(Vec<usize>);

impl find_all::Handler for Offsets {
    fn found(&mut self, at: usize) {
        self.0.push(at);
    }
}

impl find_all_plainly::Handler for Offsets {
    fn found(&mut self, at: usize) {
        self.0.push(at);
    }
}

#[test]
fn the_vector_search_agrees_with_the_baseline_at_every_length_and_alignment() {
    let bytes: Vec<u8> = (0u32..200).map(|n| b"ab\n\xff"[(n.wrapping_mul(2_654_435_761) >> 30) as usize]).collect();
    for (start, end) in (0..33).flat_map(|start| (start..bytes.len()).map(move |end| (start, end))) {
        for byte in [b'\n', 0xff, b'z'] {
            let (mut fast, mut plain) = (Offsets::default(), Offsets::default());
            let find_all::Outcome::Done(count) = find_all(&bytes[start..end], byte, &mut fast);
            let find_all_plainly::Outcome::Done(expected) = find_all_plainly(&bytes[start..end], byte, &mut plain);
            assert_eq!((count, fast.0), (expected, plain.0), "byte {byte} in {start}..{end}");
        }
    }
}

#[test]
fn a_survey_counts_an_unfinished_last_line() {
    assert_eq!(survey(b"", 80), survey::Outcome::Fits(survey::Fits { lines: 0, longest: 0 }));
    assert_eq!(survey(b"ash\nrowan\n", 80), survey::Outcome::Fits(survey::Fits { lines: 2, longest: 5 }));
    assert_eq!(survey(b"ash\nhawthorn", 80), survey::Outcome::Fits(survey::Fits { lines: 2, longest: 8 }));
}

#[test]
fn a_survey_stops_the_zig_loop_at_the_first_long_line() {
    let text = "ash\nhornbeam\nhawthorn\n".repeat(9);
    assert_eq!(survey(text.as_bytes(), 5), survey::Outcome::TooLong(survey::TooLong { line: 2, start: 4 }));
}

#[test]
#[should_panic(expected = "no room for 3")]
fn a_panic_in_a_handler_passes_through_zig() {
    struct Full;
    impl find_all::Handler for Full {
        fn found(&mut self, at: usize) {
            panic!("no room for {at}");
        }
    }
    _ = find_all(b"ash\n", b'\n', &mut Full);
}
