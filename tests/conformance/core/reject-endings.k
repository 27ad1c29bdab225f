tor value {} -> i64
value => ok 1
tor branch {}
| ok i64
branch -> 1
tor void {}
void -> 1
tor unknown {}
| ok
unknown => fine
tor extra {}
| ok
extra => ok 1
tor lacking {}
| ok i64
lacking => ok
if(true)
| then => ok
