! Only a few pages are touched, so this takes little memory.
program long_arrays
  implicit none
  integer(8), parameter :: n = 2_8**31 + 1000
  integer(1), allocatable :: line(:), plane(:, :)
  integer(8) :: i
  allocate(line(n), plane(65536, 32770))
  line(n - 9:) = 3
  do i = n - 4, n
    line(i) = line(i - 1) + 1_1
  end do
  plane(65536, 32769:) = line(n - 1:)
  print *, size(line, kind=8), size(plane, kind=8), sum(int(line(n - 9:))), last(plane)
contains
  integer function last(a)
    integer(1) :: a(:, :)
    last = a(size(a, 1), size(a, 2))
  end function
end program
