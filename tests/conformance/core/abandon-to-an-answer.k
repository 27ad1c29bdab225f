// `=>` in the arm of a plain effect goes to the next owner, which here is the arm of an effect with answers.
import std/io

tor count { n: usize }
! tick usize
count = for(0..n)
! each i |> tick(i)

tor judge {}
! ask usize | yes usize | no
judge = for([2[usize], 9])
! each n |> ask(n)
    | yes at |> print.ln("yes {{ at:d }}")
    | no |> print.ln("no")

judge()
! ask n |> count(n)
    ! tick i when i == 5 => yes i
    => no
