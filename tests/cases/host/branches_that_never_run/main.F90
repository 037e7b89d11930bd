#DEFINE STEPS 3
#IFDEF STEPS
program options
  implicit none
  logical, parameter :: plotting = .false., simple = .true.
  real, external :: refined
  real :: x = 1
  integer :: i
  do i = 1, STEPS
    if (plotting) call plot(x)
    if (simple) then
      x = 2 * x
    else if (i > 1) then
      x = refined(x)
    else
      call plot(x)
    end if
  end do
  print '(f4.1)', x
end program
#ENDIF
