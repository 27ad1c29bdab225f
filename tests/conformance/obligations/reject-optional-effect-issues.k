// Nobody may be there to owe what an optional effect issues.
tor hand-out {}
! ?pair i64<rented!>
