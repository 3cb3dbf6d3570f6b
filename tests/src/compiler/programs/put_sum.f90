subroutine put_sum(place, terms, n)
  integer :: n
  real(8) :: place, terms(n)
  place = sum(terms)
end
