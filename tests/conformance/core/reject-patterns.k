tor void {}
| done
void => done
tor point {} -> { x: i64 }
point -> { x: 1 }
tor nothing {}
nothing = _
void()
| done v |> _
nothing(): v
point(): { y }
point(): { x: bool }
point(): p |> point(): p
