//! Each piece prints as the language says.

use std::fmt::Alignment;

use koru_format::{Binary, Buffer, Byte, Fixed, LowerHex, Padded, Piece, UpperHex};
use proptest::prelude::*;

fn shown(piece: impl Piece) -> String {
    let mut buffer = Buffer::for_text();
    "9.9".write(&mut buffer);
    piece.write(&mut buffer);
    buffer.to_text().strip_prefix("9.9").expect("earlier text is kept").into()
}

#[test]
fn floats_have_no_exponent_and_no_empty_fraction() {
    let values = [7.0, 0.25, -0.0, 12e6, 1.5e-7, -1.2e21, 1e16, f64::INFINITY, f64::NEG_INFINITY, -f64::NAN];
    let expected = "7 0.25 -0 12000000 0.00000015 -1200000000000000000000 10000000000000000 inf -inf nan";
    assert_eq!(values.map(shown).join(" "), expected);
    assert_eq!(shown(0.1f32), "0.1");
}

#[test]
fn digits_round_the_shortest_decimal_half_away_from_zero() {
    let cases = [(1.005, 2), (3.0, 2), (2.5, 0), (-0.004, 2), (-99.96, 1), (9.5, 0), (1e-9, 3), (f64::NEG_INFINITY, 2)];
    let expected = "1.01 3.00 3 -0.00 -100.0 10 0.000 -inf";
    assert_eq!(cases.map(|(value, digits)| shown(Fixed(value, digits))).join(" "), expected);
}

#[test]
fn a_negative_in_another_base_is_a_sign_and_a_magnitude() {
    assert_eq!([shown(LowerHex(-171)), shown(UpperHex(u128::MAX)), shown(Binary(0u8))], ["-ab", &"F".repeat(32), "0"]);
    assert_eq!(shown(Binary(i8::MIN)), "-10000000");
}

#[test]
fn padding_counts_bytes_and_never_cuts() {
    let padded = |piece, fill, align, width| shown(Padded { piece, fill, align, width });
    assert_eq!(padded("rivet", '*', Alignment::Center, 8), "*rivet**");
    assert_eq!(padded("é", '·', Alignment::Right, 4), "··é");
    assert_eq!(padded("rivet", ' ', Alignment::Left, 2), "rivet");
}

#[test]
fn a_high_byte_is_replaced_only_in_text() {
    let mut raw = Buffer::for_bytes();
    Byte(200).write(&mut raw);
    assert_eq!((raw.as_bytes(), &*shown(Byte(200))), (&[200][..], "\u{fffd}"));
}

proptest! {
    // Two shortest decimals can be equally near, so the lengths are compared with std's and not the digits.
    #[test]
    fn floats_are_shortest_and_read_back(wide: f64, narrow: f32) {
        prop_assert_eq!((shown(wide).parse(), shown(wide).len()), (Ok(wide), wide.to_string().len()));
        prop_assert_eq!((shown(narrow).parse(), shown(narrow).len()), (Ok(narrow), narrow.to_string().len()));
    }

    #[test]
    fn integers_agree_with_std(signed: i64, unsigned: u128, shift in 0..64u32) {
        let (signed, unsigned) = (signed >> shift, unsigned >> (2 * shift));
        prop_assert_eq!(shown(signed), signed.to_string());
        prop_assert_eq!(shown(unsigned), unsigned.to_string());
        prop_assert_eq!(shown(LowerHex(unsigned)), format!("{unsigned:x}"));
    }
}
