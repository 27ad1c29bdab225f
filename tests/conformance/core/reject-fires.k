tor a {}
! beat
! seen i64
! ?ask -> i64
! pick | keep | drop
a = beat(1)
|> seen()
|> ask(): n
|> if(ask or true)
    | then |> ask(): m
|> if(ask)
    | then |> _
    | else |> ask(): k
|> pick()
    | keep |> _
