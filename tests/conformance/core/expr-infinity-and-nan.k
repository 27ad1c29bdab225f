import std/io

const { inf: 1.0 / 0.0, nan: 0.0 / 0.0 }
std/io:print.ln("{{ inf > 1e308:any }} {{ nan == nan:any }} {{ -inf < 0.0:any }}")
