tor quiet {}
| ?maybe
quiet = _
tor a {}
| ok
a = quiet()
| maybe => ok
tor b {} -> i64
b = for(0..1)
! each _ -> 1
tor ask {}
! rate -> i64
! pick | keep | drop
ask = _
ask()
! rate |> quiet()
! pick => keep
ask()
! rate -> 1
! pick |> _
ask()
! rate -> 1
! pick -> 1
