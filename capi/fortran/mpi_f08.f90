! The mpi_f08 module. It needs no object file: types.c and sentinels.c hold what that would.
module mpi_f08
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_ptr
  implicit none
  private :: c_char, c_int, c_ptr

  integer, parameter :: MPI_ADDRESS_KIND = 8, MPI_OFFSET_KIND = 8, MPI_COUNT_KIND = 8, MPI_INTEGER_KIND = 4
  logical, parameter :: MPI_SUBARRAYS_SUPPORTED = .true., MPI_ASYNC_PROTECTS_NONBLOCKING = .true.

  type, bind(c) :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Datatype
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Errhandler
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_File
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Group
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Info
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Message
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Op
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Request
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Session
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Win
    integer(c_int) :: MPI_VAL
  end type
  type, bind(c) :: MPI_Status
    integer(c_int) :: MPI_SOURCE, MPI_TAG, MPI_ERROR
    integer(c_int), private :: internal(5)
  end type

  ! Special arguments, which the library knows by their addresses. They are the common blocks of mpif.h.
  integer(c_int), bind(c, name='mpi_fortran_bottom_'), target :: MPI_BOTTOM
  integer(c_int), bind(c, name='mpi_fortran_in_place_'), target :: MPI_IN_PLACE
  integer(c_int), bind(c, name='mpi_fortran_buffer_automatic_'), target :: MPI_BUFFER_AUTOMATIC
  integer(c_int), bind(c, name='mpi_fortran_unweighted_'), target :: MPI_UNWEIGHTED(1)
  integer(c_int), bind(c, name='mpi_fortran_weights_empty_'), target :: MPI_WEIGHTS_EMPTY(1)
  integer(c_int), bind(c, name='mpi_fortran_errcodes_ignore_'), target :: MPI_ERRCODES_IGNORE(1)
  type(MPI_Status), bind(c, name='mpi_fortran_status_ignore_'), target :: MPI_STATUS_IGNORE
  type(MPI_Status), bind(c, name='mpi_fortran_statuses_ignore_'), target :: MPI_STATUSES_IGNORE(1)
  character(kind=c_char), bind(c, name='mpi_fortran_argv_null_'), target :: MPI_ARGV_NULL(1)
  character(kind=c_char), bind(c, name='mpi_fortran_argvs_null_'), target :: MPI_ARGVS_NULL(1, 1)

  abstract interface
    subroutine MPI_User_function(invec, inoutvec, len, datatype)
      import
      type(c_ptr), value :: invec, inoutvec
      integer :: len
      type(MPI_Datatype) :: datatype
    end subroutine
    subroutine MPI_User_function_c(invec, inoutvec, len, datatype)
      import
      type(c_ptr), value :: invec, inoutvec
      integer(kind=MPI_COUNT_KIND) :: len
      type(MPI_Datatype) :: datatype
    end subroutine
    subroutine MPI_Comm_copy_attr_function(oldcomm, comm_keyval, extra_state, &
        attribute_val_in, attribute_val_out, flag, ierror)
      import
      type(MPI_Comm) :: oldcomm
      integer :: comm_keyval, ierror
      integer(kind=MPI_ADDRESS_KIND) :: extra_state, attribute_val_in, attribute_val_out
      logical :: flag
    end subroutine
    subroutine MPI_Comm_delete_attr_function(comm, comm_keyval, attribute_val, extra_state, ierror)
      import
      type(MPI_Comm) :: comm
      integer :: comm_keyval, ierror
      integer(kind=MPI_ADDRESS_KIND) :: attribute_val, extra_state
    end subroutine
    subroutine MPI_Type_copy_attr_function(oldtype, type_keyval, extra_state, &
        attribute_val_in, attribute_val_out, flag, ierror)
      import
      type(MPI_Datatype) :: oldtype
      integer :: type_keyval, ierror
      integer(kind=MPI_ADDRESS_KIND) :: extra_state, attribute_val_in, attribute_val_out
      logical :: flag
    end subroutine
    subroutine MPI_Type_delete_attr_function(datatype, type_keyval, attribute_val, extra_state, ierror)
      import
      type(MPI_Datatype) :: datatype
      integer :: type_keyval, ierror
      integer(kind=MPI_ADDRESS_KIND) :: attribute_val, extra_state
    end subroutine
    subroutine MPI_Win_copy_attr_function(oldwin, win_keyval, extra_state, &
        attribute_val_in, attribute_val_out, flag, ierror)
      import
      type(MPI_Win) :: oldwin
      integer :: win_keyval, ierror
      integer(kind=MPI_ADDRESS_KIND) :: extra_state, attribute_val_in, attribute_val_out
      logical :: flag
    end subroutine
    subroutine MPI_Win_delete_attr_function(win, win_keyval, attribute_val, extra_state, ierror)
      import
      type(MPI_Win) :: win
      integer :: win_keyval, ierror
      integer(kind=MPI_ADDRESS_KIND) :: attribute_val, extra_state
    end subroutine
    subroutine MPI_Comm_errhandler_function(comm, error_code)
      import
      type(MPI_Comm) :: comm
      integer :: error_code
    end subroutine
    subroutine MPI_File_errhandler_function(file, error_code)
      import
      type(MPI_File) :: file
      integer :: error_code
    end subroutine
    subroutine MPI_Session_errhandler_function(session, error_code)
      import
      type(MPI_Session) :: session
      integer :: error_code
    end subroutine
    subroutine MPI_Win_errhandler_function(win, error_code)
      import
      type(MPI_Win) :: win
      integer :: error_code
    end subroutine
    subroutine MPI_Grequest_query_function(extra_state, status, ierror)
      import
      integer(kind=MPI_ADDRESS_KIND) :: extra_state
      type(MPI_Status) :: status
      integer :: ierror
    end subroutine
    subroutine MPI_Grequest_free_function(extra_state, ierror)
      import
      integer(kind=MPI_ADDRESS_KIND) :: extra_state
      integer :: ierror
    end subroutine
    subroutine MPI_Grequest_cancel_function(extra_state, complete, ierror)
      import
      integer(kind=MPI_ADDRESS_KIND) :: extra_state
      logical :: complete
      integer :: ierror
    end subroutine
    subroutine MPI_Datarep_extent_function(datatype, extent, extra_state, ierror)
      import
      type(MPI_Datatype) :: datatype
      integer(kind=MPI_ADDRESS_KIND) :: extent, extra_state
      integer :: ierror
    end subroutine
    subroutine MPI_Datarep_conversion_function(userbuf, datatype, count, filebuf, position, extra_state, ierror)
      import
      type(c_ptr), value :: userbuf, filebuf
      type(MPI_Datatype) :: datatype
      integer :: count
      integer(kind=MPI_OFFSET_KIND) :: position
      integer(kind=MPI_ADDRESS_KIND) :: extra_state
      integer :: ierror
    end subroutine
    subroutine MPI_Datarep_conversion_function_c(userbuf, datatype, count, filebuf, position, extra_state, ierror)
      import
      type(c_ptr), value :: userbuf, filebuf
      type(MPI_Datatype) :: datatype
      integer(kind=MPI_COUNT_KIND) :: count
      integer(kind=MPI_OFFSET_KIND) :: position
      integer(kind=MPI_ADDRESS_KIND) :: extra_state
      integer :: ierror
    end subroutine
  end interface

  procedure(MPI_Comm_copy_attr_function) :: MPI_COMM_NULL_COPY_FN, MPI_COMM_DUP_FN
  procedure(MPI_Comm_delete_attr_function) :: MPI_COMM_NULL_DELETE_FN
  procedure(MPI_Type_copy_attr_function) :: MPI_TYPE_NULL_COPY_FN, MPI_TYPE_DUP_FN
  procedure(MPI_Type_delete_attr_function) :: MPI_TYPE_NULL_DELETE_FN
  procedure(MPI_Win_copy_attr_function) :: MPI_WIN_NULL_COPY_FN, MPI_WIN_DUP_FN
  procedure(MPI_Win_delete_attr_function) :: MPI_WIN_NULL_DELETE_FN
  procedure(MPI_Datarep_conversion_function) :: MPI_CONVERSION_FN_NULL
  procedure(MPI_Datarep_conversion_function_c) :: MPI_CONVERSION_FN_NULL_C

  include 'f08_interfaces_gen.f90'

  ! The routines that only Fortran has.

  interface MPI_F_sync_reg
    subroutine MPI_F_sync_reg_f08ts(buf)
      import
      type(*), asynchronous, target :: buf(..)
    end subroutine
  end interface
  procedure(MPI_F_sync_reg_f08ts) :: PMPI_F_sync_reg_f08ts
  interface PMPI_F_sync_reg
    procedure PMPI_F_sync_reg_f08ts
  end interface

  interface MPI_Status_f2f08
    subroutine MPI_Status_f2f08_f08(f_status, f08_status, ierror)
      import
      integer, intent(in) :: f_status(MPI_STATUS_SIZE)
      type(MPI_Status), intent(out) :: f08_status
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
  procedure(MPI_Status_f2f08_f08) :: PMPI_Status_f2f08_f08
  interface PMPI_Status_f2f08
    procedure PMPI_Status_f2f08_f08
  end interface

  interface MPI_Status_f082f
    subroutine MPI_Status_f082f_f08(f08_status, f_status, ierror)
      import
      type(MPI_Status), intent(in) :: f08_status
      integer, intent(out) :: f_status(MPI_STATUS_SIZE)
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
  procedure(MPI_Status_f082f_f08) :: PMPI_Status_f082f_f08
  interface PMPI_Status_f082f
    procedure PMPI_Status_f082f_f08
  end interface
end module
