import nowhere/at-all
import std/nothing
