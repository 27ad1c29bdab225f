import std/io

tor number { n: i64 } -> i64
number -> n
tor word {} -> string
word -> "w"
tor show { text: string, value: i64 }
show = print.ln("{{ text:s }} {{ value:d }}")
tor relay { value: i64 }
relay = word() |> show()

number(n: 1): a |> number(n: 2): b |> word() |> show()
number(n: 3): a |> print.ln("a result that nothing takes is dropped") |> show(text: "t")
relay(value: 4)
for([9])
! each element |> number(n: 5): kept |> word() |> show()
