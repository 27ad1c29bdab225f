use crate::caught;
use crate::memory::leaks_nothing;

koru::koru! {
    [backend(zig)]

    #[derive(Debug, PartialEq)]
    pub tor sift { words: []string, suffix: string }
    ! offer { index: usize, word: string } | keep string | skip | stop i64
    ! ?skipped string
    ! ?weight string -> i64
    | kept { text: string, weight: i64 }
    | stopped i64

    sift = capture { text: "", weight: 0 }
    ! as all |> for(0..words.len)
        ! each index |> offer(index, word: words[index] ++ suffix)
            | keep word when weight |> weight(word): w |> captured { text: all.text ++ word, weight: all.weight + w }
            | keep word |> captured { text: all.text ++ word }
            | skip |> skipped(words[index])
            | stop code => stopped code
    | captured all => kept all

    tor lines { text: string }
    ! line { number: u32, text: string } -> bool
    | done u32

    proc lines|rust {
        let (mut count, owned) = (0, text.to_owned());
        for text in owned.lines() {
            count += 1;
            if !line!(lines::Line { number: count, text }) {
                break;
            }
        }
        Outcome::Done(count)
    }

    #[derive(Debug, PartialEq)]
    pub tor find { text: string, wanted: string }
    ! ?passed u32
    | at u32
    | after u32

    find = lines(text)
    ! line l when l.text == wanted => at l.number
    ! line l |> passed(l.number) -> l.text != "end"
    | done count => after count

    pub tor walk { depth: u32 }
    ! leaf u32

    walk = if(depth == 0)
    | then |> leaf(0)
    | else |> for(0..2)
        ! each side |> walk(depth: depth - 1)
            ! leaf path |> leaf(path * 2 + side as u32)
}

fn words() -> Vec<koru::Str> {
    ["fern", "moss", "rimu"].map(koru::Str::from).into()
}

struct Picky(Vec<String>);

#[koru::handler]
impl sift::Handler for Picky {
    fn offer(&mut self, offer: sift::Offer<'_>) -> sift::OfferAnswer {
        match offer.word {
            "moss?" => sift::OfferAnswer::Stop(7),
            "moss!" => panic!("no {}", offer.word),
            "moss#" => std::panic::panic_any(offer.index),
            _ if offer.index == 1 => sift::OfferAnswer::Skip,
            word => sift::OfferAnswer::Keep(word.to_uppercase().into()),
        }
    }

    fn skipped(&mut self, word: &str) {
        self.0.push(word.into());
    }
}

#[test]
fn a_handler_answers_and_an_unwritten_method_is_absent() {
    leaks_nothing(|| {
        let mut picky = Picky(Vec::new());
        let kept = sift::Kept { text: "FERN.RIMU.".into(), weight: 0 };
        assert_eq!(sift(&words(), ".", &mut picky), sift::Outcome::Kept(kept));
        assert_eq!(sift(&words(), "?", &mut picky), sift::Outcome::Stopped(7));
        assert_eq!(picky.0, ["moss"]);
    });
}

#[test]
fn a_panic_in_a_handler_keeps_its_payload() {
    let run = |suffix| std::panic::catch_unwind(|| sift(&words(), suffix, &mut Picky(Vec::new()))).unwrap_err();
    assert_eq!(run("!").downcast_ref::<String>().unwrap(), "no moss!");
    assert_eq!(run("#").downcast_ref::<usize>(), Some(&1));
}

#[test]
fn a_panic_in_an_arm_frees_what_the_tor_holds() {
    let words = words();
    leaks_nothing(|| {
        let ended = caught(|| {
            koru::koru! {
                sift(words: &words, suffix: "s")
                ! offer o when o.index == 2 |> { std::panic::resume_unwind(Box::new("gone")) }
                ! offer o => keep o.word
                | kept |> _
                | stopped |> _
            }
        });
        assert_eq!(ended, Err("gone".into()));
    });
}

#[test]
fn an_arm_in_rust_leaves_its_function_with_a_question_mark() {
    fn total(words: &[koru::Str]) -> Result<i64, String> {
        koru::koru! {
            sift(words, suffix: "0")
            ! offer o => keep o.word
            ! weight word -> word.parse::<i64>().map_err(|_| word.to_owned())?
            | kept k -> Ok(k.weight)
            | stopped code -> Ok(code)
        }
    }
    leaks_nothing(|| {
        assert_eq!(total(&["1".into(), "2".into()]), Ok(30));
        assert_eq!(total(&["1".into(), "x".into(), "y".into()]), Err("x0".into()));
    });
}

struct Passed(Vec<u32>);

impl find::Handler for Passed {
    fn passed(&mut self, number: u32) {
        assert!(number < 4, "too far");
        self.0.push(number);
    }
}

#[test]
fn an_arm_resumes_and_abandons_a_rust_proc() {
    leaks_nothing(|| {
        let mut passed = Passed(Vec::new());
        assert_eq!(find("a\nb\nc", "b", &mut passed), find::Outcome::At(2));
        assert_eq!(find("a\nend\nc", "c", &mut passed), find::Outcome::After(2));
        assert_eq!(passed.0, [1, 1, 2]);
    });
}

#[test]
fn a_panic_passes_two_boundaries_each_way() {
    assert_eq!(caught(|| find("a\nb\nc\nd\ne", "e", &mut Passed(Vec::new()))), Err("too far".into()));
}

#[test]
fn a_handler_may_call_the_block_again() {
    struct Nested(Vec<u32>, bool);
    impl walk::Handler for Nested {
        fn leaf(&mut self, path: u32) {
            self.0.push(path);
            if std::mem::take(&mut self.1) {
                walk(1, self);
            }
        }
    }
    let mut nested = Nested(Vec::new(), true);
    walk(2, &mut nested);
    assert_eq!(nested.0, [0, 0, 1, 2, 1, 3]);
}
