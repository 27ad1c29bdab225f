// What evaluated code may ask of the compiler. The fold answers these itself.

[comptime|diverges] pub tor error { message: string }

[comptime] pub tor flag { name: string } -> bool

[comptime] pub tor env { name: string }
| found string
| missing

[comptime] pub tor read { path: string }
| ok string
| failed string

[comptime] pub tor inspect { expr: Expression }
| int i64
| name string
| binary { op: string, left: Expression, right: Expression }
| other
