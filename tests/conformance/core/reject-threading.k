tor text {} -> string
text -> "t"
tor byte {} -> u8
byte -> 1
tor pair {} -> { n: i64 }
pair -> { n: 1 }
tor take { value: i64 }
take = _
text() |> take()
byte() |> take()
pair(): { n } |> take()
for([1])
! each element |> take()
