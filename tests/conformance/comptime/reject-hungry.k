[comptime] tor grow { text: string } -> usize
grow = grow(text: text ++ text): n -> n + 1

grow(text: "ab")
