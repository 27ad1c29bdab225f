//! Two loops that lanes cannot help, and the smallest flows that cross between Rust and Zig.

koru::koru! {
    pub tor hash { text: []u8 } -> u64
    hash = capture { hash: 0xcbf2_9ce4_8422_2325u64 }
    ! as c |> for(text)
        ! each byte |> captured { hash: (c.hash ^ byte) *% 0x100_0000_01b3 }
    | captured c -> c.hash

    pub tor gather { table: []u32, picks: []u32 } -> u64
    gather = capture { sum: 0u64 }
    ! as c |> for(picks)
        ! each pick |> captured { sum: c.sum + table[pick] }
    | captured c -> c.sum

    pub tor stir { word: u64 } -> u64
    stir -> word ^ (word >> 7)

    pub tor offer { n: usize }
    ! item u64 -> u64
    | done u64
    offer = capture { sum: 0u64 }
    ! as c |> for(0..n)
        ! each i |> item(i as u64): answer |> captured { sum: c.sum +% answer }
    | captured c => done c.sum

    tor stir-in-rust { word: u64 } -> u64
    proc stir-in-rust|rust { std::hint::black_box(word ^ (word >> 7)) }

    pub tor call-back { n: usize } -> u64
    call-back = offer(n)
    ! item word -> stir-in-rust(word)
    | done sum -> sum
}
