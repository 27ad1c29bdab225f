//! CRC-32, as in zip and Ethernet, with a table that Koru computes while the crate is compiled.
//!
//! ```
//! assert_eq!(koru_example_crc::checksum(b"123456789"), 0xCBF4_3926);
//! ```
#![no_std]
#![forbid(unsafe_code)]

use koru::koru;

/// The remainder of each byte. The block expands to 256 literals.
pub static TABLE: [u32; 256] = koru! {
    const { poly: 0xEDB8_8320u32 }

    [comptime] tor shift { c: u32, bits: u32 } -> u32
    shift = if(bits == 0)
    | then -> c
    | else |> shift(c: (c >> 1) ^ (poly * (c & 1)), bits: bits - 1): v -> v

    [comptime] capture { t: [0u32; 256] }
    ! as acc |> for(0..256)
        ! each i |> shift(c: i as u32, bits: 8): v |> captured { t[i]: v }
    | captured c -> c.t
};

koru! {
    /// The checksum of `bytes`.
    pub tor checksum { bytes: []u8 } -> u32

    checksum = capture { crc: 0xFFFF_FFFFu32 }
    ! as acc |> for(bytes)
        ! each byte |> captured { crc: TABLE[(acc.crc as u8 ^ byte) as usize] ^ (acc.crc >> 8) }
    | captured c -> c.crc ^ 0xFFFF_FFFF
}

#[cfg(test)]
mod tests {
    use super::{TABLE, checksum};

    #[test]
    fn the_table_is_that_of_a_bitwise_division() {
        for (byte, &entry) in (0u32..).zip(&TABLE) {
            assert_eq!(entry, (0..8).fold(byte, |c, _| if c & 1 == 1 { 0xEDB8_8320 ^ (c >> 1) } else { c >> 1 }));
        }
        assert_eq!((TABLE[1], TABLE[255]), (0x7707_3096, 0x2D02_EF8D));
    }

    #[test]
    fn known_checksums() {
        assert_eq!(checksum(b""), 0);
        assert_eq!(checksum(b"The quick brown fox jumps over the lazy dog"), 0x414F_A339);
    }
}
