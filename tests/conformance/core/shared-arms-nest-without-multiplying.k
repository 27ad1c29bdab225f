// Copied to each call, the innermost arm would stand a million times.
import std/io

tor g {}
! ?a
! ?b
! e i64
g = e(1) |> a() |> b()
tor h {}
! e i64
h = e(1)

capture { n: 0 }
! as c |> h() |> h()
    ! e v0 |> h() |> h()
        ! e v1 |> h() |> h()
            ! e v2 |> h() |> h()
                ! e v3 |> h() |> h()
                    ! e v4 |> h() |> h()
                        ! e v5 |> h() |> h()
                            ! e v6 |> h() |> h()
                                ! e v7 |> h() |> h()
                                    ! e v8 |> h() |> h()
                                        ! e v9 |> h() |> h()
                                            ! e v10 |> h() |> h()
                                                ! e v11 |> h() |> h()
                                                    ! e v12 |> h() |> h()
                                                        ! e v13 |> h() |> h()
                                                            ! e v14 |> h() |> h()
                                                                ! e v15 |> h() |> h()
                                                                    ! e v16 |> h() |> h()
                                                                        ! e |> g()
                                                                            ! e |> _
                                                                            !* |> captured { n: c.n + v0 + v16 }
| captured c |> std/io:print.ln("{{ c.n:d }}")
