! The corpus's Fortran kernels. Run as PROGRAM KERNEL [BUG [SIZE]].
program model
  use, intrinsic :: iso_fortran_env, only: real32, real64, real128
  use mpi
  implicit none
  integer, parameter :: wp = CORPUS_KIND, n = 3001
  integer :: rank, ranks, ierror, real_type, first, last
  character(32) :: kernel, bug, word
  real(wp) :: amount = 0.1_wp

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  real_type = merge(MPI_REAL, MPI_DOUBLE_PRECISION, wp == real32)
  call get_command_argument(1, kernel)
  call get_command_argument(2, bug)
  call get_command_argument(3, word)
  if (word /= '') read (word, *) amount
  first = n * rank / ranks + 1
  last = n * (rank + 1) / ranks
  if (rank == 0) print '(a, i4)', ' Number of MPI tasks:', ranks
  select case (kernel)
  case ('budget'); call budget()
  case ('advect'); call advect()
  case ('power'); call power()
  case ('collect'); call collect()
  case ('quad'); call quad()
  case default; error stop 'no such kernel'
  end select
  call MPI_Finalize(ierror)

contains

  real(wp) function noise(i)
    integer, intent(in) :: i
    noise = real(mod(i * 7919, 10007), wp) / 10007
  end function

  real(wp) function global_sum(mine) result(total)
    real(wp), intent(in) :: mine
    call MPI_Allreduce(mine, total, 1, real_type, MPI_SUM, MPI_COMM_WORLD, ierror)
  end function

  subroutine exchange(u)
    real(wp), intent(inout) :: u(first - 1:last + 1)
    integer :: left, right
    left = modulo(rank - 1, ranks)
    right = modulo(rank + 1, ranks)
    call MPI_Sendrecv(u(last), 1, real_type, right, 0, u(first - 1), 1, real_type, left, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call MPI_Sendrecv(u(first), 1, real_type, left, 1, u(last + 1), 1, real_type, right, 1, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
  end subroutine

  ! The rain on all columns, and one river's inflow.
  subroutine budget()
    real(wp) :: water
    integer :: i
    if (bug == 'remainder') then
      first = rank * (n / ranks) + 1
      last = first + n / ranks - 1
    end if
    if (bug == 'overlap') last = min(last + 1, n)
    water = 0
    do i = first, last
      water = water + exp(noise(i))
    end do
    if (rank == 0 .or. bug == 'constant') water = water + amount
    if (bug == 'float') water = real(real(water, real32), wp)
    water = global_sum(water)
    if (rank == 0) print *, 'Total water:', water
  end subroutine

  ! Upwind advection on a ring, with SIZE as the Courant number.
  subroutine advect()
    real(wp) :: u(first - 1:last + 1), squares
    integer :: i, step
    u = [(1 + noise(i), i = first - 1, last + 1)]
    do step = 1, 40
      if (bug /= 'stale' .or. step <= 25) call exchange(u)
      u(first:last) = u(first:last) - amount * (u(first:last) - u(first - 1:last - 1))
      squares = global_sum(sum(u(first:last)**2))
      if (rank == 0 .and. mod(step, 10) == 0) print '(a, i4, es25.16)', ' Step', step, squares
    end do
  end subroutine

  ! The greatest eigenvalue of a ring with random site energies, by the power method.
  subroutine power()
    real(wp) :: u(first - 1:last + 1), energy(first:last), norm
    integer :: i, step
    u = 1
    energy = [(2 + noise(i), i = first, last)]
    do step = 1, 50
      call exchange(u)
      u(first:last) = energy * u(first:last) + u(first - 1:last - 1) + u(first + 1:last + 1)
      norm = sqrt(global_sum(sum(u(first:last)**2)))
      u = u / norm
    end do
    if (rank == 0) print '(a, f22.16)', ' Eigenvalue', norm
  end subroutine

  ! Rank 0 adds the workers' results as they come. The clock makes their work uneven.
  subroutine collect()
    real(wp) :: part, total
    real(real64) :: until
    integer :: i, step
    do step = 1, 30
      total = cos(real(step * (rank + 2), wp))
      if (rank > 0) then
        until = MPI_Wtime() + modulo(MPI_Wtime() * 1d3, 1d-4)
        do while (MPI_Wtime() < until)
        end do
        call MPI_Send(total, 1, real_type, 0, step, MPI_COMM_WORLD, ierror)
      else
        do i = 2, ranks
          call MPI_Recv(part, 1, real_type, MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &
                        MPI_STATUS_IGNORE, ierror)
          total = total + part
        end do
        print *, 'Step', step, 'total', total
      end if
      call MPI_Barrier(MPI_COMM_WORLD, ierror)
    end do
  end subroutine

  ! A correct sum in quadruple precision, which Open MPI 4.1 gets wrong.
  subroutine quad()
    real(real128) :: mine, total
    integer :: i
    mine = sum([(1 / real(i, real128), i = first, last)])
    call MPI_Allreduce(mine, total, 1, MPI_REAL16, MPI_SUM, MPI_COMM_WORLD, ierror)
    if (rank == 0) print '(a, es25.16)', ' Harmonic number', total
  end subroutine

end program
