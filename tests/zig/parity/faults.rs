use std::hint::black_box;

use crate::caught;

koru::koru! {
    [backend(zig)]

    tor compute { op: u8, a: i32, b: i32 } -> i32
    compute = cond(op)
    | c n when n == '+' -> a + b
    | c n when n == '-' -> a - b
    | c n when n == '*' -> a * b
    | c n when n == '/' -> a / b
    | c n when n == '<' -> a << b
    | c n when n == '>' -> a >> b
    | c _ -> -a

    tor item { items: []u16, at: usize } -> u16
    item -> items[at]

    tor count { items: []u16, start: usize, end: usize } -> usize
    count -> items[start..end].len

    tor part { text: string, start: usize, end: usize } -> string
    part -> text[start..end]

    tor content { maybe: ?u8 } -> u8
    content -> maybe.?

    tor narrow { wide: i64 } -> u8
    narrow -> @intCast(wide)

    tor exactly { a: i64, b: i64 } -> i64
    exactly -> @divExact(a, b)

    tor remainder { a: i64, b: i64 } -> i64
    remainder -> a % b

    tor saturate { real: f64 } -> i16
    saturate -> real as i16
}

#[test]
fn arithmetic_is_rusts_in_value_and_message() {
    let edges = [i32::MIN, -1, 0, 1, 31, 32, i32::MAX];
    for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
        for op in *b"+-*/<>n" {
            let expected = caught(|| match op {
                b'+' => a + b,
                b'-' => a - b,
                b'*' => a * b,
                b'/' if b != -1 => a / b,
                b'<' => a << b,
                b'>' => a >> b,
                _ => -a,
            });
            assert_eq!(caught(|| compute(op, a, b)), expected, "{a} {} {b}", op as char);
        }
    }
}

#[test]
fn a_bad_index_or_range_has_rusts_message() {
    let (items, text) = (black_box(&[4u16, 5, 6][..]), "kōwhai");
    for (start, end) in (0..9).flat_map(|start| (0..9).map(move |end| (start, end))) {
        assert_eq!(caught(|| item(items, start)), caught(|| items[start]));
        assert_eq!(caught(|| count(items, start, end)), caught(|| items[start..end].len()));
        assert_eq!(caught(|| part(text, start, end)), caught(|| text[start..end].into()));
    }
}

#[test]
fn the_other_faults_have_one_wording() {
    assert_eq!(caught(|| content(None)), Err("`.?` was used on null".into()));
    assert_eq!(caught(|| remainder(1, 0)), caught(|| 1 % black_box(0)));
    assert_eq!(caught(|| narrow(256)), Err("the value does not fit the type that it is cast to".into()));
    assert_eq!(caught(|| exactly(7, 2)), Err("the exact division leaves a remainder".into()));
    assert_eq!((remainder(i64::MIN, -1), narrow(255), exactly(-8, 2)), (0, 255, -4));
}

#[test]
fn a_cast_saturates() {
    for real in [f64::NAN, f64::INFINITY, -1e9, -32768.9, -0.5, 32767.9, 32768.0] {
        assert_eq!(saturate(real), real as i16);
    }
}

#[test]
fn an_arithmetic_panic_carries_a_static_str() {
    let panic = std::panic::catch_unwind(|| compute(b'/', 1, 0)).unwrap_err();
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"attempt to divide by zero"));
}
