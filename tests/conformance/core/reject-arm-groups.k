tor ask {}
! rate -> i64
ask = _
tor void {}
void = _
ask()
! rate when true -> 1
ask()
! rate -> 1
! rate -> 2
for(0..1)
! each i when i > 0 |> void()
! each _ |> void()
! each _ |> void()
if(true)
| then |> void()
| else |> void()
| else |> void()
void()
|* |> void()
if(true)
| then |> _
!* |> void()
if(true)
|* |> void()
