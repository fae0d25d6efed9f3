! A deadlock within a module's procedure.
module halo
  use mpi
contains
  subroutine exchange(value)
    integer :: value, error
    call MPI_Recv(value, 1, MPI_INTEGER, 0, 7, MPI_COMM_SELF, MPI_STATUS_IGNORE, error) ! /* @f_receive */
  end subroutine
end module

program ring
  use halo
  integer :: value, error
  call MPI_Init(error)
  call exchange(value) ! /* @f_main */
  call MPI_Finalize(error)
end program
