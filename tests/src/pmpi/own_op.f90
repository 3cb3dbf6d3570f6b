! Joins the ranks' digits with an op of its own, which it frees while the call is pending.
program own_op
  use mpi
  implicit none
  external :: append
  integer :: rank, op, pair, request, ierror
  integer, volatile :: digits(2)

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Op_create(append, .true., op, ierror)
  call MPI_Type_contiguous(2, MPI_INTEGER, pair, ierror)
  call MPI_Type_commit(pair, ierror)
  digits = [rank + 1, 10]
  call MPI_Iallreduce(MPI_IN_PLACE, digits, 1, pair, op, MPI_COMM_WORLD, request, ierror)
  call MPI_Op_free(op, ierror)
  call MPI_Type_free(pair, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  if (rank == 0) print '(i0, 1x, l1)', digits(1), op == MPI_OP_NULL .and. pair == MPI_DATATYPE_NULL
  call MPI_Finalize(ierror)
end program

! Each operand is a number and the power of ten above it.
subroutine append(left, right, count, datatype)
  implicit none
  integer :: count, datatype, left(2, count), right(2, count)
  right(1, :) = left(1, :) * right(2, :) + right(1, :)
  right(2, :) = left(2, :) * right(2, :)
end subroutine
