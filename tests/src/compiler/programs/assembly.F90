! Scatter-adds, halo sums and rows in Fortran, on the mesh of mesh.h. Build with BYTES as 4 or 8.
module assembly
  implicit none
  include 'mpif.h'
  integer, parameter :: wp = BYTES, side = 6, nodes = side**2, edges = 900
  integer, parameter :: element = merge(mpi_real, mpi_double_precision, wp == 4)
  integer :: from(edges), to(edges), rank, ranks, error
  real(wp) :: weight(edges), table(nodes, nodes)
contains
  subroutine fluxes(f)
    real(wp), intent(out) :: f(:)
    integer :: e
    f = 0
    do e = rank + 1, edges, ranks
      f(to(e)) = f(to(e)) + weight(e)
      f(from(e)) = f(from(e)) - weight(e)
    end do
  end subroutine

  subroutine vector_subscripts(f)
    real(wp), intent(out) :: f(nodes)
    integer :: e, corners(2)
    f = 0
    do e = rank + 1, edges, ranks
      corners = [from(e), to(e)]
      f(corners) = f(corners) + [-weight(e), weight(e)]
    end do
  end subroutine

  subroutine connectivity(f, corners)
    real(wp), intent(out) :: f(nodes)
    integer, intent(in) :: corners(2, edges)
    integer :: e
    f = 0
    do e = rank + 1, edges, ranks
      f(corners(:, e)) = f(corners(:, e)) + weight(e) * [-1, 1]
    end do
  end subroutine

  subroutine atomics(f)
    real(wp), intent(out) :: f(nodes)
    integer :: e
    f = 0
    !$omp parallel do schedule(dynamic, 7)
    do e = rank + 1, edges, ranks
      !$omp atomic
      f(to(e)) = f(to(e)) + weight(e)
    end do
  end subroutine

  subroutine array_reduction(f)
    real(wp), intent(out) :: f(nodes)
    integer :: e
    f = 0
    !$omp parallel do reduction(+:f)
    do e = rank + 1, edges, ranks
      f(to(e)) = f(to(e)) + weight(e)
    end do
  end subroutine

  subroutine pairs(f, n)
    integer, intent(in) :: n
    real(wp), intent(out) :: f(n)
    real(wp) :: force(3, n)
    integer :: i, j
    force = 0
    do i = rank + 1, n, ranks
      do j = i + 1, n
        force(:, i) = force(:, i) + table(j, i)
        force(:, j) = force(:, j) - table(j, i)
      end do
    end do
    f = force(2, :)
  end subroutine

  subroutine grid(f, n)
    integer, intent(in) :: n
    real(wp), intent(out) :: f(n, n)
    integer :: i, j
    f = 0
    do i = rank + 1, n - 1, ranks
      do j = 1, n - 1
        f(j, i) = f(j, i) + table(j, i)
        f(j + 1, i) = f(j + 1, i) + table(j, i)
        f(j, i + 1) = f(j, i + 1) + table(j, i)
        f(j + 1, i + 1) = f(j + 1, i + 1) + table(j, i)
      end do
    end do
  end subroutine

  ! Each rank has some of each row's entries.
  subroutine rows(y, x, by_intrinsic)
    real(wp), intent(out) :: y(nodes)
    real(wp), intent(in) :: x(nodes)
    logical, intent(in) :: by_intrinsic
    integer :: start(nodes + 1), column(edges), i, e, k
    real(wp) :: a(edges), s
    k = 1
    do i = 1, nodes
      start(i) = k
      do e = rank + 1, edges, ranks
        if (to(e) /= i) cycle
        column(k) = from(e)
        a(k) = weight(e)
        k = k + 1
      end do
    end do
    start(nodes + 1) = k
    if (by_intrinsic) then
      do i = 1, nodes
        y(i) = sum(a(start(i):start(i + 1) - 1) * x(column(start(i):start(i + 1) - 1)))
      end do
    else
      do i = 1, nodes
        s = 0
        do k = start(i), start(i + 1) - 1
          s = s + a(k) * x(column(k))
        end do
        y(i) = s
      end do
    end if
  end subroutine

  ! With a stride, the compiler packs the buffer for each call.
  subroutine complete(label, f, stride)
    character(*), intent(in) :: label
    real(wp), intent(inout) :: f(nodes)
    integer, intent(in) :: stride
    real(wp) :: buffer(stride * nodes)
    integer :: peer
    buffer(::stride) = f
    if (rank > 0) call mpi_send(buffer(::stride), nodes, element, 0, 0, mpi_comm_world, error)
    if (rank > 0) return
    do peer = 1, ranks - 1
      call mpi_recv(buffer(::stride), nodes, element, peer, 0, mpi_comm_world, mpi_status_ignore, &
                    error)
      f = f + buffer(::stride)
    end do
    print '(a, *(es26.17e3))', label, real(f, 8)
  end subroutine
end module

program main
  use assembly
  implicit none
  real(wp) :: f(nodes)
  integer, volatile :: one = 1

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call mpi_comm_size(mpi_comm_world, ranks, error)
  open (10, file='mesh.bin', access='stream', action='read')
  read (10) from, to, weight, table
  from = from + 1
  to = to + 1
  call fluxes(f); call complete('fluxes flux', f, 1)
  call fluxes(f); call complete('strided flux', f, 2)
#ifdef __OPTIMIZE__
  ! At -O0, a temporary hides the index array.
  call vector_subscripts(f); call complete('vector_subscripts flux', f, 1)
  call connectivity(f, transpose(reshape([from, to], [edges, 2])))
  call complete('connectivity flux', f, 1)
#endif
  call atomics(f); call complete('atomics deposit', f, 1)
  call array_reduction(f); call complete('array_reduction deposit', f, 1)
  call pairs(f, nodes * one); call complete('pairs pairs', f, 1)
  call grid(f, side * one); call complete('grid grid', f, 1)
  call rows(f, table(:, 1), .false.); call complete('rows rows', f, 1)
  call rows(f, table(:, 1), .true.); call complete('rows_by_intrinsic rows', f, 1)
  call mpi_finalize(error)
end program
