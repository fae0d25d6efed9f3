! Array sections with gaps, and large counts. Open MPI's mpi_f08 has neither.
program sections
  use mpi_f08
  implicit none
  integer :: rank, ranks, next, previous, i
  integer, parameter :: numbers(6, 5, 4) = reshape([(i, i=1, 120)], [6, 5, 4])

  call start(rank, ranks)
  call check(MPI_SUBARRAYS_SUPPORTED, 'MPI_SUBARRAYS_SUPPORTED')
  next = modulo(rank + 1, ranks)
  previous = modulo(rank - 1, ranks)
  call messages()
  call derived_types()
  call collectives()
  call persistent()
  call windows_and_files()
  call refusals()
  call large_counts()
  call finish()
contains
  ! Every count, since one may end in the middle of any dimension.
  subroutine messages()
    integer, asynchronous :: out(6, 5, 4), in(6, 5, 4)
    integer :: sent(24), want(24), count, got
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: statuses(2)

    out = numbers + 1000 * rank
    sent = pack(numbers(6:1:-2, 2:5, 1:4:3), .true.) + 1000 * previous
    do count = 0, 24
      in = 0
      call MPI_Irecv(in(2:3, 1:5:2, :), 24, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1))
      call MPI_Isend(out(6:1:-2, 2:5, 1:4:3), count, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2))
      call MPI_Waitall(2, requests, statuses)
      call MPI_Get_count(statuses(1), MPI_INTEGER, got)
      want = 0
      want(:count) = sent(:count)
      call check(got == count .and. all(pack(in(2:3, 1:5:2, :), .true.) == want) .and. sum(in) == sum(want), 'a section')
    end do
  end subroutine

  subroutine derived_types()
    type :: particle
      double precision :: mass
      integer :: id
    end type
    type(particle), target :: particles(4)
    double precision, pointer :: masses(:)
    double precision :: got(4)
    integer :: out(20), in(20)
    type(MPI_Datatype) :: scattered

    out = [(i, i=1, 20)]
    in = 0
    call MPI_Type_indexed(2, [1, 2], [3, 0], MPI_INTEGER, scattered)
    call MPI_Type_commit(scattered)
    call MPI_Sendrecv(out(::2), 2, scattered, 0, 0, in(::3), 6, MPI_INTEGER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
    call MPI_Type_free(scattered)
    call check(all(in(::3) == [7, 1, 3, 15, 9, 11, 0]), 'displacements count in the section')

    particles = [(particle(i, 0), i=1, 4)]
    masses => particles%mass
    call MPI_Sendrecv(masses, 4, MPI_DOUBLE_PRECISION, 0, 0, got, 4, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
    call check(all(nint(got) == [1, 2, 3, 4]), 'a component of an array')
  end subroutine

  subroutine collectives()
    integer, asynchronous :: out(6, 5, 4), in(3, 0:ranks)
    type(MPI_Request) :: request

    out = numbers
    in = 0
    call MPI_Allreduce(MPI_IN_PLACE, out(1, :, :), 20, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    call check(all(out(1, :, :) == ranks * numbers(1, :, :)) .and. all(out(2:, :, :) == numbers(2:, :, :)), 'a reduction')

    out(2, 1, 1) = rank + 1
    call MPI_Iallgather(out(2, :, 1), 1, MPI_INTEGER, in(2, :), 1, MPI_INTEGER, MPI_COMM_WORLD, request)
    in(2, ranks) = -1 ! in the section, but beyond the count
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call check(all(in(2, :) == [(i, i=1, ranks), -1]) .and. all(in(::2, :) == 0), 'a nonblocking collective')
  end subroutine

  subroutine persistent()
    integer, asynchronous :: out(2, 3), sums(3, 3), in(2, 3)
    type(MPI_Request) :: requests(3)
    integer :: round

    call MPI_Allreduce_init(out(1, :), sums(2, :), 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, requests(1))
    call MPI_Send_init(out(2, :), 3, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2))
    call MPI_Recv_init(in(1, :), 3, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(3))
    do round = 1, 3
      out = round
      sums = 0
      call MPI_Startall(3, requests)
      call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE)
      call check(all(sums(2, :) == round * ranks) .and. all(sums(::2, :) == 0) .and. all(in(1, :) == round), 'persistent requests')
    end do
    do round = 1, 3
      call MPI_Request_free(requests(round))
    end do
  end subroutine

  subroutine windows_and_files()
    integer, asynchronous :: exposed(5), local(6, 5, 4)
    type(MPI_Win) :: window
    type(MPI_File) :: file

    exposed = 1
    local = numbers
    call MPI_Win_create(exposed, 20_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window)
    call MPI_Win_fence(0, window)
    call MPI_Accumulate(local(1, :, 1), 5, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 5, MPI_INTEGER, MPI_SUM, window)
    call MPI_Win_fence(0, window)
    call MPI_Get(local(2, :, 1), 5, MPI_INTEGER, previous, 0_MPI_ADDRESS_KIND, 5, MPI_INTEGER, window)
    call MPI_Win_fence(0, window)
    call MPI_Win_free(window)
    call check(all(local(2, :, 1) == numbers(1, :, 1) + 1), 'one-sided operations')

    call MPI_File_open(MPI_COMM_WORLD, 'sections.data', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
                       MPI_INFO_NULL, file)
    call MPI_File_set_view(file, 16_MPI_OFFSET_KIND * rank, MPI_INTEGER, MPI_INTEGER, 'external32', MPI_INFO_NULL)
    call MPI_File_write_all(file, local(3, 3, :), 4, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_read_at_all_begin(file, 0_MPI_OFFSET_KIND, local(4, 4, :), 4, MPI_INTEGER)
    call MPI_File_read_at_all_end(file, local(4, 4, :), MPI_STATUS_IGNORE)
    call MPI_File_close(file)
    call check(all(local(4, 4, :) == numbers(3, 3, :)), 'a split collective')
  end subroutine

  subroutine refusals()
    integer, asynchronous :: room(1000)
    type(MPI_Comm) :: comm
    type(MPI_Request) :: request
    integer :: ierror

    call MPI_Comm_dup(MPI_COMM_SELF, comm)
    call MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN)
    call MPI_Irecv(room(1:9:2), 6, MPI_INTEGER, 0, 0, comm, request, ierror)
    call check(ierror == MPI_ERR_COUNT .and. request == MPI_REQUEST_NULL, 'a count beyond the section')
    call MPI_Send(room(1:9:2), 1, MPI_DATATYPE_NULL, 0, 0, comm, ierror)
    call check(ierror == MPI_ERR_TYPE, 'a section with no datatype')
    call MPI_Psend_init(room(::2), 2, 1_MPI_COUNT_KIND, MPI_INTEGER, 0, 0, comm, MPI_INFO_NULL, request, ierror)
    call check(ierror == MPI_ERR_BUFFER, 'gaps where memory must be contiguous')
    call MPI_Comm_free(comm)
  end subroutine

  subroutine large_counts()
    integer(kind=MPI_COUNT_KIND), parameter :: many = 5000000000_MPI_COUNT_KIND
    integer(kind=MPI_COUNT_KIND) :: size, counts(ranks), integers, addresses, large, datatypes
    integer(kind=MPI_ADDRESS_KIND) :: places(ranks)
    integer :: each(2, ranks), combiner
    type(MPI_Datatype) :: huge_type

    call MPI_Type_contiguous(many, MPI_INTEGER, huge_type)
    call MPI_Type_size(huge_type, size)
    call MPI_Type_get_envelope(huge_type, integers, addresses, large, datatypes, combiner)
    call MPI_Type_free(huge_type)
    call check(size == 4 * many .and. large == 1 .and. combiner == MPI_COMBINER_CONTIGUOUS, 'a large datatype')

    counts = 1
    places = [(ranks - i, i=1, ranks)]
    call MPI_Allgatherv(rank, 1_MPI_COUNT_KIND, MPI_INTEGER, each(2, :), counts, places, MPI_INTEGER, MPI_COMM_WORLD)
    call check(all(each(2, :) == places), 'arrays of large counts')
  end subroutine
end program
