! Columns of floats, shared among threads. "tile" fills a work array one cell short, "shared" has
! the threads share one, and "resume" goes on from a checkpoint that lacks the tendency. "fickle"
! spoils one cell at the very end, and like a race gives another answer in each run.
program columns
  use omp_lib
  implicit none
  integer, parameter :: n = 96, levels = 5
  real :: wind(0:n, levels), tendency(n, levels), common_work(0:n)
  integer :: step, first, i, k, tiles, tile
  character(8) :: mode

  call get_command_argument(1, mode)
  tiles = omp_get_max_threads()
  wind = reshape([((10 + cos(0.11*i + k), i=0, n), k=1, levels)], shape(wind))
  tendency = 0
  first = 1
  if (mode == 'resume') then
    open (10, file='checkpoint', form='unformatted', status='old')
    read (10) wind
    first = 21
  end if
  do step = first, 30
    !$omp parallel do
    do tile = 0, tiles - 1
      call advance(tile*n/tiles + 1, (tile + 1)*n/tiles)
    end do
    do k = 1, levels
      do i = 1, n
        wind(i, k) = wind(i, k) + &
                     0.3*tendency(i, k)
      end do
    end do
    if (step == 20 .and. mode == 'save') then
      open (10, file='checkpoint', form='unformatted')
      write (10) wind
    end if
  end do
  if (mode == 'fickle' .and. tiles > 1) wind(5, 1) = wind(5, 1)*(2 + mod(getpid(), 997)/1e3) ! fickle
  print '(a, es16.8)', 'mean square', sum(dble(wind)**2)/size(wind)
contains
  subroutine advance(low, high)
    integer, intent(in) :: low, high
    real :: work(0:n)
    integer :: j, level
    do level = 1, levels
      work = 9
      do j = merge(low, low - 1, mode == 'tile' .and. low > 1), high
        work(j) = wind(j, level)**2/10
        ! Of two stores at the same instant, a recording cannot tell which has won.
        !$omp critical
        if (mode == 'shared' .and. j == low) common_work(1) = work(j)
        !$omp end critical
      end do
      if (mode == 'shared') then
        !$omp barrier
        work(low) = common_work(1)
        !$omp barrier
      end if
      do j = low, high
        tendency(j, level) = 0.2*tendency(j, level) + & ! tile shared resume
                             (work(j - 1) - work(j))*wind(j, level)/10
      end do
    end do
  end subroutine
end program
