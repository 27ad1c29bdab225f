import std/taps

tor a {}
a = _

tor b {}
b = _

tor net.ping {}
net.ping = _

tor through {}
through = net.ping()

tor direct {}
direct = _

tap(a) |> b()
tap(b) |> a()
tap(net.*) |> through()
tap(direct) |> if(false)
    | then |> direct()
