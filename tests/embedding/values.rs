//! Rust steps, expressions, patterns and types in flows.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt::{Debug, Display, Write};

use koru::koru;

#[derive(Debug, Clone, PartialEq)]
enum Shape {
    Dot,
    Circle(f64),
    Box { w: f64, h: f64 },
}

struct Pen {
    shape: Shape,
    len: u8,
    log: String,
}

impl Pen {
    fn area(&mut self) -> f64 {
        koru! {
            { self.shape }
            | Shape::Dot -> 0.0
            | Shape::Circle(r) when r < 0.0 |> { self.log.push('!') } -> f64::NAN
            | Shape::Circle(r) -> 3.0 * r * r
            | Shape::Box { w, h } -> w * h
        }
    }
}

#[test]
fn an_enum_drives_arms_and_stays_in_its_place() {
    let mut pen = Pen { shape: Shape::Box { w: 2.0, h: 4.0 }, len: 1, log: String::new() };
    assert_eq!(pen.area(), 8.0);
    pen.shape = Shape::Dot;
    assert_eq!(pen.area(), 0.0);
    pen.shape = Shape::Circle(-1.0);
    assert!(pen.area().is_nan() && pen.log == "!");
}

#[test]
fn len_is_a_length_or_a_field() {
    let (pen, words, text) = (Pen { shape: Shape::Dot, len: 7, log: String::new() }, vec!["a", "b"], "abc");
    assert_eq!(koru! { if(words.len == 2) | then -> usize::from(pen.len) + text.len + words.len() | else -> 0 }, 12);
}

#[test]
fn all_arms_change_one_local() {
    let mut log = String::new();
    koru! {
        tor count { n: usize }
        ! even usize
        ! odd usize
        | done

        count = for(0..n)
        ! each i when i % 2 == 0 |> even(i)
        ! each i |> odd(i)
        | done => done

        count(n: 4)
        ! even i |> { write!(log, "e{i} ").unwrap() }
        ! odd i |> { write!(log, "o{i} ").unwrap() }
        | done |> { log.push('.') }
    }
    assert_eq!(log, "e0 o1 e2 o3 .");
}

#[test]
fn rust_sees_bindings_constants_cells_and_labels() {
    let mut seen = Vec::new();
    koru! {
        const { max-len: 3, unit: "cm" }

        tor step { n: i64 }
        | more i64
        | stop
        step = if(n < max-len) | then => more n + 1 | else => stop

        capture { total: 0[i64] }
        ! as acc |> #again step(n: 1)
            | more next-one |> captured { total: acc.total + next-one }
                |> { seen.push(format!("{next_one}{unit} {} {} {max_len}", again.n, acc.total)) }
                |> @again(n: next-one)
            | stop |> _
    }
    assert_eq!(seen, ["2cm 1 2 3", "3cm 2 5 3"]);
}

#[test]
fn for_takes_any_iterator() {
    let (ages, mut out) = (BTreeMap::from([("ann", 31), ("bo", 4), ("cy", 50)]), Vec::new());
    let (n, mut sum, mut taken) = (2i8, 0, String::new());
    koru! {
        for(&ages)
        ! each (name, age) when *age > 18 |> { out.push(*name) }

        for({ -3..n }) ! reverse-each i |> { sum = sum * 2 + i }

        for("héllo".chars(), keep: taken.chars().count() < 3) ! each c |> { taken.push(c) }

        for(1..=n) ! each i |> { out.push(["", "one", "two"][i]) }
    }
    assert_eq!((out, sum, &*taken), (vec!["ann", "cy", "one", "two"], 5, "hél"));
}

#[test]
fn a_hyphen_subtracts_unless_koru_binds_the_name() {
    let (high, low) = (9, 4);
    assert_eq!(koru! { { 100 }: high-low-sum |> { high-low }: gap -> high-low-sum + gap + high-low }, 110);
}

#[test]
fn a_character_is_a_char_unless_an_integer_is_expected() {
    let (text, bytes) = ("a,b", b"a,b");
    let found = koru! {
        tor is-comma { byte: u8 } -> bool
        is-comma -> byte == ','
        is-comma(byte: bytes[1]): yes -> (yes, text.find(','))
    };
    assert_eq!(found, (true, Some(1)));
}

#[test]
fn patterns_bind_mut_ref_and_alternatives() {
    let pair = (String::from("x"), 2);
    let text = koru! {
        { pair.1 }
        | (1 | 2) |> { pair }: (ref name, mut n) |> { n += 1 } -> format!("{name}{n}")
        | _ -> String::new()
    };
    assert_eq!((&*text, &*pair.0), ("x3", "x"));
}

koru! {
    tor longest<'a> { a: &'a str, b: &'a str } -> &'a str
    longest -> if (a.len() >= b.len()) a else b

    tor first-word { text: &str }
    | word &str
    | blank
    first-word = { text.split_whitespace().next() }
    | some w => word w
    | none => blank

    tor escape { text: &str } -> Cow<'_, str>
    escape = if(text.contains('<'))
    | then -> Cow::Owned(text.replace('<', "&lt;"))
    | else -> Cow::Borrowed(text)

    tor tail { xs: []i64 } -> []i64
    tail -> xs[1..]

    tor tally<K, const N: usize> { keys: [K; N], into: &mut HashMap<K, usize> } where K: std::hash::Hash + Eq
    tally = for(keys) ! each key |> { *into.entry(key).or_default() += 1 }

    tor apply { f: (impl Fn(i64) -> i64), x: i64 } -> Box<dyn Debug>
    apply -> Box::new(f(x))

    tor split<I: Iterator> { mut items: I }
    | head { first: I::Item, rest: Vec<I::Item> }
    | empty
    split = { items.next() }
    | some first => head { first, rest: items.collect() }
    | none => empty

    tor greet { name: string, title: ?string, times: usize = 1 } -> string
    greet -> if (times > 1) "hi again" else (title orelse "dear") ++ " " ++ name

    tor show<T: Display + Debug> { value: T } -> String
    show = std/fmt:ln("{{ value:s }} {{ value:any }} {{ std::mem::size_of::<T>():d }}"): line -> line.text.to_string()
    import std/fmt
}

#[test]
fn contracts_take_rust_types() {
    assert_eq!(longest("ab", "c"), "ab");
    assert!(matches!(first_word(&String::from(" to be")), first_word::Outcome::Word("to")));
    assert!(matches!(escape("a"), Cow::Borrowed("a")) && escape("<") == "&lt;");
    assert_eq!(tail(&[1, 2, 3]), [2, 3]);
    let mut counts = HashMap::new();
    tally(['a', 'b', 'a'], &mut counts);
    assert_eq!(counts[&'a'], 2);
    assert_eq!(format!("{:?}", apply(|x| x * 2, 4)), "8");
    assert!(matches!(split(1..4), split::Outcome::Head(split::Head { first: 1, rest }) if rest == [2, 3]));
    assert_eq!(greet("Ann", Some("Dr"), 1), "Dr Ann");
    assert_eq!(show('x').trim(), "x 'x' 4");
}

#[test]
fn rust_values_convert_to_koru_parameters() {
    let (name, numbers, title) = (String::from("Bo"), vec![4, 5, 6], Some("Mx"));
    let (greeting, rest) = koru! { greet(name, title): g |> tail(xs: &numbers): rest -> (g, rest.to_vec()) };
    assert_eq!((&*greeting, rest, &*name), ("Mx Bo", vec![5, 6], "Bo"));
    assert_eq!(koru! { greet(name: format!("{}", 1)): g -> g }, "dear 1");
}

#[test]
fn arguments_move_in_written_order() {
    let mut order = Vec::new();
    let mut note = |name: &'static str| {
        order.push(name);
        name.to_string()
    };
    let joined = koru! {
        tor join { a: String, b: String, c: String } -> String
        join -> a + &b + &c
        join(c: note("c"), a: note("a"), b: note("b")): all -> all
    };
    assert_eq!((&*joined, order), ("abc", vec!["c", "a", "b"]));
}

#[test]
fn a_local_tor_names_local_types_and_a_flow_sees_generics() {
    fn describe<T: Debug + Default>() -> String {
        struct Label(&'static str);
        koru! {
            tor label { n: i64 } -> Label
            label -> Label(if (n == 0) "zero" else "other")
            label(n: 0): l -> format!("{} {:?}", l.0, T::default())
        }
    }
    assert_eq!(describe::<u8>(), "zero 0");
}

#[test]
fn a_block_takes_the_type_that_its_place_expects() {
    let pick = |n: u8| -> Box<dyn Display> {
        koru! { if(n == 0) | then -> Box::new("none") | else -> Box::new(n) }
    };
    assert_eq!(format!("{} {}", pick(0), pick(3)), "none 3");
}

#[test]
fn koru_operators_take_rust_numbers() {
    let (a, b, x) = (-7i32, 250u8, 2.25f32);
    let all = koru! { { 0 }: _ -> (@mod(a, 2), @divFloor(a, 2), b +% 10, @abs(a), @max(a, 3), @sqrt(x), @as(i64, @intCast(b)), a as u8) };
    assert_eq!(all, (1, -4, 4, 7u32, 3, 1.5, 250, 249));
}

#[test]
fn ten_million_jumps_need_no_stack() {
    let count = || {
        koru! {
            tor step { n: u64 }
            | more u64
            | end u64
            step = if(n < std::hint::black_box(10_000_000)) | then => more n + 1 | else => end n

            #again step(n: 0)
            | more n |> @again(n)
            | end n -> n
        }
    };
    assert_eq!(std::thread::Builder::new().stack_size(64 << 10).spawn(count).unwrap().join().unwrap(), 10_000_000);
}

#[test]
fn two_slashes_in_a_string_are_text_everywhere() {
    let links = koru! {
        tor link { to: string = "(https://a)" } -> string
        link -> to ++ "(https://b)"
        link(): l |> cond(l) | c t when t != "(https://x)" -> (t, { "(https://c)" }) | c t -> (t, "")
    };
    assert_eq!((&*links.0, links.1), ("(https://a)(https://b)", "(https://c)"));
}

#[test]
fn an_array_takes_its_length_from_rust() {
    const WIDTH: usize = 2;
    let total = koru! {
        tor sum<const N: usize> { rows: [N][WIDTH]i32, scale: &(dyn Fn(i32) -> i32) } -> i32
        sum -> scale(rows.iter().flatten().sum())

        sum(rows: { [[1, 2], [3, 4], [5, 6]] }, scale: &|n| n * 2): total -> total
    };
    assert_eq!(total, 42);
}

#[test]
fn unguarded_arms_whose_patterns_always_fit_all_run() {
    let mut seen = Vec::new();
    koru! {
        for([(1, 2)])
        ! each (a, _) |> { seen.push(a) }
        ! each (_, mut b) |> { b *= 10; seen.push(b) }
    }
    assert_eq!(seen, [1, 20]);
}
