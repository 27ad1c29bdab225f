tor take { n: i64 }
take = _
tor wrong { size: usize, real: f64, byte: u8, text: string, maybe: ?i64 }
wrong = take(n: size)
|> take(n: real)
|> take(n: maybe)
|> take(n: 1.5)
|> take(n: text + 1)
|> take(n: byte + 256)
|> take(n: @as(i8, byte))
|> take(n: if (byte) 1 else 2)
|> take(n: null)
|> take(n: 9223372036854775808)
|> take(n: @nothing(1))
|> cond(text < text)
    | c _ |> _
