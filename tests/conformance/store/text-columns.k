// A text column has defaults and templates, and a visit keeps the text that it found.
import std/io
import std/store

const { LIMIT: 12 }

std/store:new(pets, capacity: 3) {
    name: "stray"[char[LIMIT]]
    age: LIMIT[u8]
    tame: true[bool]
    mood: -0.5[f32]
}

tor rename { h: i64, old: string }
rename = std/store:stored { pets[h].name: "{{ old:s }} II" } |> std/io:print.ln("was {{ old:s }}")

std/store:insert(pets) {}
std/store:insert(pets) { tame: false, name: "Zoë" }

std/store:query(pets)
! query p |> rename(h: p, old: pets[p].name) |> std/io:print.ln("{{ p.name:s }}/{{ pets[p].name:s }} {{ p.age:d }} {{ p.tame:any }} {{ p.mood:f }}")

std/store:query(pets)
! first p when p.name == "stray II" |> std/store:take(pets[p])
    | item { name } |> std/store:insert(pets) { name: name ++ "I" }
| none |> _

std/store:query(pets)
! query p |> std/io:print.ln(p.name)

std/store:clear(pets) |> std/store:insert(pets) { name: "new" }
| row h |> std/io:print.ln(pets[h].name)
