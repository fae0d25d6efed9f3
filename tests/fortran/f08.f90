! The mpi_f08 module, as far as every vendor's has it: typed handles, optional ierror, and callbacks.
module f08_callbacks
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  integer :: deleted = 0, handled = 0, freed = 0
contains
  subroutine add_twice(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: from(:), to(:)
    call check(datatype == MPI_INTEGER, 'the datatype of an operation')
    call c_f_pointer(invec, from, [len])
    call c_f_pointer(inoutvec, to, [len])
    to = to + 2 * from
  end subroutine

  subroutine on_delete(comm, keyval, value, extra_state, ierror)
    type(MPI_Comm) :: comm
    integer :: keyval, ierror
    integer(kind=MPI_ADDRESS_KIND) :: value, extra_state
    if (comm /= MPI_COMM_NULL .and. keyval /= MPI_KEYVAL_INVALID) deleted = int(value + extra_state)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine on_error(comm, code)
    type(MPI_Comm) :: comm
    integer :: code
    if (comm == MPI_COMM_SELF) call MPI_Error_class(code, handled)
  end subroutine

  subroutine on_query(extra_state, status, ierror)
    integer(kind=MPI_ADDRESS_KIND) :: extra_state
    type(MPI_Status) :: status
    integer :: ierror
    status%MPI_TAG = int(extra_state)
    call MPI_Status_set_elements(status, MPI_BYTE, 3, ierror)
  end subroutine

  subroutine on_free(extra_state, ierror)
    integer(kind=MPI_ADDRESS_KIND) :: extra_state
    integer :: ierror
    freed = int(extra_state)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine on_cancel(extra_state, complete, ierror)
    integer(kind=MPI_ADDRESS_KIND) :: extra_state
    logical :: complete
    integer :: ierror
    ierror = merge(MPI_SUCCESS, MPI_ERR_OTHER, complete .or. extra_state /= 0)
  end subroutine
end module

program f08
  use f08_callbacks
  implicit none
  integer :: rank, ranks, next, previous

  call start(rank, ranks)
  next = modulo(rank + 1, ranks)
  previous = modulo(rank - 1, ranks)
  call handles()
  call messages()
  call special_arguments()
  call strings()
  call memory()
  call callbacks()
  call finish()
contains
  subroutine handles()
    type(MPI_Comm) :: copy
    type(MPI_Group) :: group
    class(*), allocatable :: anything, other
    integer :: size, ierror

    ierror = -1
    call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierror)
    call check(ierror == MPI_SUCCESS .and. copy /= MPI_COMM_WORLD .and. .not. (copy == MPI_COMM_NULL), 'a new handle')
    call PMPI_Comm_size(comm=copy, size=size)
    call check(size == ranks, 'keywords, and the profiling name')
    call MPI_Comm_group(copy, group)
    call MPI_Group_free(group)
    call MPI_Comm_free(copy)
    call check(copy == MPI_COMM_NULL .and. group == MPI_GROUP_NULL, 'freed handles')

    allocate (anything, source=copy)
    allocate (other, source=group)
    call check(storage_size(anything) == 32 .and. .not. same_type_as(anything, other), 'handles in CLASS(*)')
    call MPI_Sizeof([1d0, 2d0], size, ierror)
    call check(size == 8, 'MPI_SIZEOF')
    call check(MPI_Wtime() > 0 .and. MPI_Wtick() > 0 .and. MPI_Aint_diff(7_MPI_ADDRESS_KIND, 3_MPI_ADDRESS_KIND) == 4, 'functions')
  end subroutine

  subroutine messages()
    integer, asynchronous :: out(2, 3), in(2, 3)
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: statuses(2), status
    character(len=5) :: word
    integer :: count, index

    out = rank
    call MPI_Irecv(in, 6, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, requests(1))
    call MPI_Isend(out, 5, MPI_INTEGER, next, 7, MPI_COMM_WORLD, requests(2))
    call MPI_Waitall(2, requests, statuses)
    call MPI_Get_count(statuses(1), MPI_INTEGER, count)
    call check(statuses(1)%MPI_SOURCE == previous .and. statuses(1)%MPI_TAG == 7 .and. count == 5, 'a status')
    call check(all(in(:, 1:2) == previous) .and. requests(2) == MPI_REQUEST_NULL, 'a nonblocking message')

    call MPI_Ibarrier(MPI_COMM_WORLD, requests(2))
    call MPI_Waitany(2, requests, index, MPI_STATUS_IGNORE)
    call check(index == 2, 'an index counts from one')

    call MPI_Sendrecv('hello', 5, MPI_CHARACTER, next, 1, word, 5, MPI_CHARACTER, previous, 1, MPI_COMM_WORLD, status)
    call check(word == 'hello' .and. status%MPI_TAG == 1, 'characters as a buffer')
  end subroutine

  subroutine special_arguments()
    integer, volatile :: value
    integer :: each(ranks), ones(ranks), places(ranks), i, sources, destinations
    integer(kind=MPI_ADDRESS_KIND) :: address(1)
    type(MPI_Datatype) :: absolute, types(ranks)
    type(MPI_Request) :: requests(1)
    type(MPI_Comm) :: ring
    logical :: weighted

    value = 1
    call MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    call check(value == ranks, 'MPI_IN_PLACE')

    value = rank + 10
    call MPI_Get_address(value, address(1))
    call MPI_Type_create_struct(1, [1], address, [MPI_INTEGER], absolute)
    call MPI_Type_commit(absolute)
    call MPI_Ibcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Waitall(1, requests, MPI_STATUSES_IGNORE)
    call MPI_Type_free(absolute)
    call check(value == 10, 'MPI_BOTTOM')

    each = rank
    ones = 1
    places = [(4 * i, i=0, ranks - 1)]
    types = MPI_INTEGER
    call MPI_Alltoallw(MPI_IN_PLACE, ones, places, types, each, ones, places, types, MPI_COMM_WORLD)
    call check(all(4 * each == places), 'an array of datatypes')

    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [previous], MPI_UNWEIGHTED, 1, [next], MPI_UNWEIGHTED, &
                                        MPI_INFO_NULL, .false., ring)
    call MPI_Dist_graph_neighbors_count(ring, sources, destinations, weighted)
    call check(sources == 1 .and. .not. weighted, 'MPI_UNWEIGHTED')
    call MPI_Comm_free(ring)
    call check(MPI_STATUS_IGNORE%MPI_TAG == 0 .and. MPI_STATUSES_IGNORE(1)%MPI_SOURCE == 0, 'ignored statuses')
  end subroutine

  subroutine strings()
    character(len=MPI_MAX_OBJECT_NAME) :: name
    character(len=8) :: value
    type(MPI_Info) :: info
    integer :: length
    logical :: found

    call MPI_Comm_get_name(MPI_COMM_SELF, name, length)
    call check(name == 'MPI_COMM_SELF' .and. length == 13, 'a string, whose length follows an absent ierror')
    call MPI_Info_create(info)
    call MPI_Info_set(info, ' key ', 'value')
    call MPI_Info_get(info, 'key', len(value), value, found)
    call check(found .and. value == 'value', 'two strings')
    call MPI_Info_free(info)
  end subroutine

  subroutine memory()
    integer, target, save :: room(1000)
    integer, pointer, volatile :: cell
    type(c_ptr) :: address
    type(MPI_Win) :: window
    integer :: size

    call MPI_Buffer_attach(room, 4000)
    call MPI_Buffer_detach(address, size)
    call check(c_associated(address, c_loc(room)) .and. size == 4000, 'a detached buffer')

    call MPI_Win_allocate(4_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, address, window)
    call c_f_pointer(address, cell)
    call MPI_Win_fence(0, window)
    call MPI_Put(rank, 1, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 1, MPI_INTEGER, window)
    call MPI_Win_fence(0, window)
    call check(cell == previous, 'a window')
    call MPI_Win_free(window)
  end subroutine

  subroutine callbacks()
    type(MPI_Op) :: op
    type(MPI_Comm) :: first, second
    type(MPI_Errhandler) :: handler
    type(MPI_Request) :: request
    type(MPI_Status) :: status
    integer(kind=MPI_ADDRESS_KIND) :: value
    integer :: pair(2), keyval, ierror
    logical :: found

    pair = [1, 2]
    call MPI_Op_create(add_twice, .false., op)
    call MPI_Reduce_local([10, 20], pair, 2, MPI_INTEGER, op)
    call MPI_Op_free(op)
    call check(all(pair == [21, 42]), 'an operation')

    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, found)
    call check(found .and. value >= 32767, 'a predefined attribute')
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, on_delete, keyval, 100_MPI_ADDRESS_KIND)
    call MPI_Comm_dup(MPI_COMM_SELF, first)
    call MPI_Comm_set_attr(first, keyval, 5_MPI_ADDRESS_KIND)
    call MPI_Comm_dup(first, second)
    call MPI_Comm_free(second)
    call check(deleted == 105, 'an attribute')
    call MPI_Comm_free(first)

    call MPI_Comm_create_errhandler(on_error, handler)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, handler)
    call MPI_Send(pair, 1, MPI_INTEGER, 1, 0, MPI_COMM_SELF, ierror)
    call check(ierror /= MPI_SUCCESS .and. handled == MPI_ERR_RANK, 'an error handler')

    value = 9
    call MPI_Grequest_start(on_query, on_free, on_cancel, value, request)
    call MPI_Grequest_complete(request)
    call MPI_Wait(request, status)
    call check(status%MPI_TAG == 9 .and. freed == 9, 'a generalized request')

    call MPI_Register_datarep('as is', MPI_CONVERSION_FN_NULL, MPI_CONVERSION_FN_NULL, extent_in_file, value)
    call file_keeps_bytes('as is')
  end subroutine

  subroutine extent_in_file(datatype, extent, extra_state, ierror)
    type(MPI_Datatype) :: datatype
    integer(kind=MPI_ADDRESS_KIND) :: extent, extra_state, lb
    integer :: ierror
    call MPI_Type_get_extent(datatype, lb, extent, ierror)
    if (extra_state /= 9) ierror = MPI_ERR_OTHER
  end subroutine

  subroutine file_keeps_bytes(representation)
    character(len=*) :: representation
    type(MPI_File) :: file
    integer :: got

    call MPI_File_open(MPI_COMM_WORLD, 'f08.data', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file)
    call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, representation, MPI_INFO_NULL)
    call MPI_File_write_at(file, int(rank, MPI_OFFSET_KIND), rank + 50, 1, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_read_at(file, int(rank, MPI_OFFSET_KIND), got, 1, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_close(file)
    call check(got == rank + 50 .and. file == MPI_FILE_NULL, 'MPI_CONVERSION_FN_NULL')
  end subroutine
end program
