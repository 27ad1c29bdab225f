//! The workloads in Koru, written as the original language's authors wrote them.

koru::koru! {
    pub tor tripled-evens { n: usize } -> i64
    tripled-evens = capture { sum: 0[i64] }
    ! as acc |> for(1..(n + 1))
        ! each i when i % 2 == 0 |> captured { sum: acc.sum + @as(i64, @intCast(i)) * 3 }
    | captured c -> c.sum

    pub tor mixed-evens { n: usize } -> i64
    mixed-evens = capture { sum: 0[i64] }
    ! as acc |> for(1..(n + 1))
        ! each i when i % 2 == 0 |> captured { sum: acc.sum + @as(i64, @intCast(i ^ (i >> 3))) }
    | captured c -> c.sum

    pub tor tripled-slice { data: []i32 } -> i64
    tripled-slice = capture { sum: 0[i64] }
    ! as acc |> for(data)
        ! each x when x % 2 == 0 |> captured { sum: acc.sum + @as(i64, x) * 3 }
    | captured c -> c.sum

    tor evens { n: usize }
    ! item i64 -> i64
    | done i64
    evens = capture { sum: 0[i64] }
    ! as acc |> for(1..(n + 1))
        ! each i when i % 2 == 0 |> item(@as(i64, @intCast(i))): t |> captured { sum: acc.sum + t }
    | captured c => done c.sum

    pub tor tripled-resumes { n: usize } -> i64
    tripled-resumes = evens(n)
    ! item v -> v * 3
    | done total -> total

    pub tor mixed-resumes { n: usize } -> i64
    mixed-resumes = evens(n)
    ! item v -> v ^ (v >> 3)
    | done total -> total

    tor scan { n: usize }
    ! visit i64 -> bool
    | found i64
    | done
    scan = capture { stop: 0[i64], hit: -1[i64] }
    ! as c |> for(0..n, keep: c.stop == 0)
        ! each i |> visit(@as(i64, @intCast(i))): keepgoing
            |> captured { stop: @as(i64, @intFromBool(keepgoing == false)), hit: @as(i64, @intCast(i)) }
    | captured fin |> if(fin.stop == 1)
        | then => found fin.hit
        | else => done

    tor mix { x: u64 } -> u64
    mix -> (x ^ (x >> 29)) *% 0x9E37_79B9_7F4A_7C15

    pub tor find-hash { n: usize, wanted: u64 } -> ?i64
    find-hash = scan(n)
    ! visit v |> mix(x: v as u64): hash -> hash != wanted
    | found at -> at
    | done -> null

    tor step { i: u64, limit: u64, sum: u64 }
    | continue { i: u64, sum: u64 }
    | done u64
    step = if(i < limit)
    | then => continue { i, sum: sum + (i ^ (i >> 3)) }
    | else => done sum

    pub tor label-loop { limit: u64 } -> u64
    label-loop = #loop step(i: 0, limit, sum: 0)
    | continue c |> @loop(i: c.i + 1, sum: c.sum)
    | done sum -> sum

    pub tor fibonacci { n: u64 } -> u64
    fibonacci = if(n < 2)
    | then -> n
    | else |> fibonacci(n: n - 1): a |> fibonacci(n: n - 2): b -> a + b
}
