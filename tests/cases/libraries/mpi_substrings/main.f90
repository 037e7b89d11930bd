program substrings
  use mpi
  implicit none
  character(8) :: line = '........'
  integer :: rank, last, ierr
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  if (rank == 1) line = 'abcdefgh'
  call MPI_Comm_size(MPI_COMM_WORLD, last, ierr)
  last = last + 3
  call MPI_Bcast(line(2:last), last - 1, MPI_CHARACTER, 1, MPI_COMM_WORLD, ierr)
  if (rank == 0) print '(a)', line
  call MPI_Finalize(ierr)
end program
