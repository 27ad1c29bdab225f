// An owned column takes no borrowed string, and its store cannot be cleared.
import std/store
import std/string

std/store:new(notes, capacity: 4) { text: *std/string:String<instance!> }

std/store:query(notes)
! query n |> std/store:insert(notes) { text: n.text }

tor keep { text: *std/string:String<instance> }
keep = std/store:insert(notes) { text }

std/store:clear(notes)
