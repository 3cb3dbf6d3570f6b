! Writes sequential and stream files in both byte orders, for test_records.py.
program records
  implicit none
  real(8) :: u(300)
  integer :: i

  u = [(sqrt(dble(i)), i = 1, size(u))]
  call write_all('little')
  call write_all('big')

contains

  subroutine write_all(order)
    character(*), intent(in) :: order

    open (10, file='mixed.'//order, form='unformatted', convert=order//'_endian')
    write (10) 20, 15, 0.5d0
    write (10) u
    write (10) 7
    close (10)
    open (10, file='reals.'//order, form='unformatted', convert=order//'_endian')
    write (10) real(u(:100))
    write (10) real(u(101:))
    close (10)
    open (10, file='many.'//order, form='unformatted', convert=order//'_endian')
    do i = 1, size(u), 2
      write (10) i
      write (10) u(i:i + 1)
    end do
    close (10)
    open (10, file='stream.'//order, access='stream', convert=order//'_endian')
    write (10) u
    close (10)
  end subroutine
end program
