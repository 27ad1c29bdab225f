// Each tor wraps its arms twice. With an instance for every path, the last would be compiled 16 million times.
import std/io

tor t0 { left: bool }
! e i64
t0 = if(left)
| then |> t1(left: false) ! e v |> e(v * 2)
| else |> t1(left: true) ! e v |> e(v + 1)

tor t1 { left: bool }
! e i64
t1 = if(left)
| then |> t2(left: false) ! e v |> e(v * 2)
| else |> t2(left: true) ! e v |> e(v + 1)

tor t2 { left: bool }
! e i64
t2 = if(left)
| then |> t3(left: false) ! e v |> e(v * 2)
| else |> t3(left: true) ! e v |> e(v + 1)

tor t3 { left: bool }
! e i64
t3 = if(left)
| then |> t4(left: false) ! e v |> e(v * 2)
| else |> t4(left: true) ! e v |> e(v + 1)

tor t4 { left: bool }
! e i64
t4 = if(left)
| then |> t5(left: false) ! e v |> e(v * 2)
| else |> t5(left: true) ! e v |> e(v + 1)

tor t5 { left: bool }
! e i64
t5 = if(left)
| then |> t6(left: false) ! e v |> e(v * 2)
| else |> t6(left: true) ! e v |> e(v + 1)

tor t6 { left: bool }
! e i64
t6 = if(left)
| then |> t7(left: false) ! e v |> e(v * 2)
| else |> t7(left: true) ! e v |> e(v + 1)

tor t7 { left: bool }
! e i64
t7 = if(left)
| then |> t8(left: false) ! e v |> e(v * 2)
| else |> t8(left: true) ! e v |> e(v + 1)

tor t8 { left: bool }
! e i64
t8 = if(left)
| then |> t9(left: false) ! e v |> e(v * 2)
| else |> t9(left: true) ! e v |> e(v + 1)

tor t9 { left: bool }
! e i64
t9 = if(left)
| then |> t10(left: false) ! e v |> e(v * 2)
| else |> t10(left: true) ! e v |> e(v + 1)

tor t10 { left: bool }
! e i64
t10 = if(left)
| then |> t11(left: false) ! e v |> e(v * 2)
| else |> t11(left: true) ! e v |> e(v + 1)

tor t11 { left: bool }
! e i64
t11 = if(left)
| then |> t12(left: false) ! e v |> e(v * 2)
| else |> t12(left: true) ! e v |> e(v + 1)

tor t12 { left: bool }
! e i64
t12 = if(left)
| then |> t13(left: false) ! e v |> e(v * 2)
| else |> t13(left: true) ! e v |> e(v + 1)

tor t13 { left: bool }
! e i64
t13 = if(left)
| then |> t14(left: false) ! e v |> e(v * 2)
| else |> t14(left: true) ! e v |> e(v + 1)

tor t14 { left: bool }
! e i64
t14 = if(left)
| then |> t15(left: false) ! e v |> e(v * 2)
| else |> t15(left: true) ! e v |> e(v + 1)

tor t15 { left: bool }
! e i64
t15 = if(left)
| then |> t16(left: false) ! e v |> e(v * 2)
| else |> t16(left: true) ! e v |> e(v + 1)

tor t16 { left: bool }
! e i64
t16 = if(left)
| then |> t17(left: false) ! e v |> e(v * 2)
| else |> t17(left: true) ! e v |> e(v + 1)

tor t17 { left: bool }
! e i64
t17 = if(left)
| then |> t18(left: false) ! e v |> e(v * 2)
| else |> t18(left: true) ! e v |> e(v + 1)

tor t18 { left: bool }
! e i64
t18 = if(left)
| then |> t19(left: false) ! e v |> e(v * 2)
| else |> t19(left: true) ! e v |> e(v + 1)

tor t19 { left: bool }
! e i64
t19 = if(left)
| then |> t20(left: false) ! e v |> e(v * 2)
| else |> t20(left: true) ! e v |> e(v + 1)

tor t20 { left: bool }
! e i64
t20 = if(left)
| then |> t21(left: false) ! e v |> e(v * 2)
| else |> t21(left: true) ! e v |> e(v + 1)

tor t21 { left: bool }
! e i64
t21 = if(left)
| then |> t22(left: false) ! e v |> e(v * 2)
| else |> t22(left: true) ! e v |> e(v + 1)

tor t22 { left: bool }
! e i64
t22 = if(left)
| then |> t23(left: false) ! e v |> e(v * 2)
| else |> t23(left: true) ! e v |> e(v + 1)

tor t23 { left: bool }
! e i64
t23 = if(left)
| then |> t24(left: false) ! e v |> e(v * 2)
| else |> t24(left: true) ! e v |> e(v + 1)

tor t24 { left: bool }
! e i64
t24 = e(0)

t0(left: true)
! e v |> std/io:print.ln("{{ v:d }}")
