! What the vendors' installed mpi_f08 modules may lack.
program recent_f08
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  type(MPI_Status) :: status, again
  type(MPI_Op) :: op
  integer :: rank, ranks, words(MPI_STATUS_SIZE), pair(2), count
  logical, external :: c_knows_f08

  call start(rank, ranks)
  call MPI_Sendrecv_replace(pair, 2, MPI_INTEGER, 0, 9, 0, 9, MPI_COMM_SELF, status)
  call MPI_Status_f082f(status, words)
  call MPI_Status_f2f08(words, again)
  call MPI_Get_count(again, MPI_INTEGER, count)
  call check(words(MPI_TAG) == 9 .and. count == 2, 'a status in both forms')
  call check(c_knows_f08(status, MPI_STATUS_IGNORE), 'a status in C')

  pair = 0
  call MPI_Op_create_c(store_length, .true., op)
  call MPI_Reduce_local([0, 0], pair, 2_MPI_COUNT_KIND, MPI_INTEGER, op)
  call MPI_F_sync_reg(pair)
  call check(all(pair == 2), 'an operation for large counts')
  call finish()
contains
  subroutine store_length(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer(kind=MPI_COUNT_KIND) :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: to(:)
    call c_f_pointer(inoutvec, to, [len])
    if (c_associated(invec) .and. datatype == MPI_INTEGER) to = int(len)
  end subroutine
end program
