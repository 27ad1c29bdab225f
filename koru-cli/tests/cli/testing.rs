//! `koru test`: tests with mocks, and the comparison of variants.

use crate::sandbox::Sandbox;

const SHOP: &str = r#"import std/io
import std/store
import std/taps
import std/testing
import shelf

std/store:new(orders) { placed: 0[i64] }

tor restock { sku: i64 }
| ordered i64
| enough
restock = shelf:level(sku)
| some n when n >= 12 => enough
| some n => ordered 12 - n
| none => ordered 12

tor email { n: i64 }
proc email { panic!("no mail from a test: {n}") }

tap(restock)
| ordered n |> std/store:stored { orders.placed: orders.placed + 1 } |> email(n)

tor rate {} -> i64
rate -> 5

[comptime] tor doubled-rate {} -> i64
doubled-rate = rate(): r -> r * 2

print.ln("the program itself")

test("a private tor is mocked, two calls deep") {
    shelf:count -> 0
    email = print.ln("mail {{ n:d }}")
    restock(sku: 7)
    | ordered n |> assert.eq(expected: 12, actual: n)
    assert(orders.placed == 1)
}

test(stores and mocks start afresh) {
    email = _
    restock(sku: 7)
    | ordered n |> assert(n == 5 and orders.placed == 1)
}

test("the fold walks a mock") {
    rate -> 4
    doubled-rate(): r |> assert(r == 8)
}

test("an omitted arm fails") {
    shelf:level => some 40
    email = _
    restock(sku: 1)
    | ordered _ |> assert.ok()
}

test("unequal values fail") {
    assert.eq(expected: 1, actual: 2)
}
"#;

const SHELF: &str = "tor count { sku: i64 } -> i64
count -> sku

pub tor level { sku: i64 }
| some i64
| none
level = count(sku): n |> if(n > 0)
| then => some n
| else => none
";

#[test]
fn each_test_runs_alone_with_its_mocks() {
    let done = Sandbox::with(&[("shop.k", SHOP), ("shelf.k", SHELF)]).koru("test shop.k").said(1, &[]);
    let expected = "mail 12
test a private tor is mocked, two calls deep ... ok
test stores and mocks start afresh ... ok
test the fold walks a mock ... ok
test an omitted arm fails ... FAILED
    panicked at shop.k:53:
    `restock` ended in `enough`, which has no arm here
test unequal values fail ... FAILED
    assertion failed at shop.k:58: expected 1, found 2
3 passed, 2 failed, 0 skipped
";
    assert_eq!(done.out, expected);
}

#[test]
fn a_program_without_tests_passes() {
    let sandbox = Sandbox::with(&[("empty.k", "import std/io\nprint.ln(\"run\")\n")]);
    assert_eq!(sandbox.koru("test empty.k").printed(), "0 passed, 0 failed, 0 skipped\n");
}

const AGREEING: &str = r#"import std/list
import std/time

tor double { n: i16 } -> i16
double -> n * 2
double|shift -> n << 1
proc double|rust(adding) { n + n }

tor echo { r: { text: string, all: []string, grid: [2][2]f32, maybe: ?bool, wide: u128 } }
! each string -> ?i8
| same { all: []string, grid: [2][2]f32, maybe: ?bool, answer: ?i8, wide: u128 }
echo = each(r.text): answer => same { r.all, r.grid, r.maybe, answer, r.wide }
echo|again = cond(r)
| c { text, all, grid, maybe, wide } |> each(text): answer => same { all, grid, maybe, answer, wide }

tor size { xs: *std/list:List_i64<list> } -> usize
size = std/list:len(xs)
size|none -> 0

tor stamp {} -> i128
stamp = std/time:now()
stamp|fixed -> 0
"#;

#[test]
fn variants_that_agree_pass_and_those_without_inputs_are_skipped() {
    let out = Sandbox::with(&[("same.k", AGREEING)]).koru("test same.k").printed();
    let starts = [
        "variants of main:double ... ok (default, shift, adding (Rust) agree on ",
        "variants of main:echo ... ok (default, again agree on 256 inputs)",
        "variants of main:size ... skipped (cannot make a `*List_i64`",
        "variants of main:stamp ... skipped (`std/time:now` uses input, a file or a clock)",
        "2 passed, 0 failed, 2 skipped",
    ];
    assert!(out.lines().count() == 5 && out.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{out}");
}

const DIFFERING: &str = r#"tor fee { cents: u32 } -> u32
fee -> cents / 10
fee|capped -> @min(cents / 10, 700)

tor half { n: i64 } -> i64
half -> n / 2
half|shift -> n >> 1

tor largest { xs: []i32 } -> i32
largest = capture { most: 0i32 }
! as t |> for(xs)
    ! each x |> captured { most: @max(t.most, x) }
| captured c -> c.most
largest|last -> if (xs.len == 0) 0 else @max(0, xs[xs.len - 1])

tor first { text: string } -> u8
first -> if (text.len == 0) 0 else text[0]
proc first|rust { text.bytes().next().expect("a letter") }

tor count { to: u8 }
! tick usize | more | stop
count = for(0..to)
! each i |> tick(i)
    | more |> _
    | stop |> _
count|obedient = capture { on: true }
! as t |> for(0..to, keep: t.on)
    ! each i |> tick(i)
        | more |> _
        | stop |> captured { on: false }
"#;

#[test]
fn a_difference_is_shrunk_to_the_smallest_input() {
    let out = Sandbox::with(&[("apart.k", DIFFERING)]).koru("test apart.k").said(1, &[]).out;
    let parts = [
        "(cents: 7010)\n    default: -> 701\n    capped: -> 700\n",
        "(n: -1)\n    default: -> 0\n    shift: -> -1\n",
        "(xs: [1, 0])\n    default: -> 1\n    last: -> 0\n",
        "(text: \"\")\n    default: -> 0\n    default (Rust): panics: a letter\n",
        "(to: 2, answers to `! tick`: [stop, more, more, more]), after 1 equal pulse\n    default: ! tick 1\n    obedient: ends\n",
        "0 passed, 5 failed, 0 skipped\n",
    ];
    parts.iter().for_each(|part| assert!(out.contains(part), "{part}\nis not in\n{out}"));
}
