tor a { max-len: i64, max_len: i64 }
tor b { p: { x: i64, x: i64 } }
tor c {}
| ok
| ok
tor d {}
! ask | yes | yes
tor e {}
tor e {}
