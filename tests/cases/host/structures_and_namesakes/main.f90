module shapes
  structure /point/
    integer x, y
  end structure
end module

program namesakes
  use shapes, only: point
  integer :: span
  structure /span/
    integer first, last
  end structure
  structure /cell/
    integer mass
  end structure
  record /cell/ cell, other
  record /span/ rows
  record /point/ corner
  cell.mass = 4
  other = cell
  rows.first = 2
  rows.last = 9
  span = rows.last - rows.first
  corner.x = shifted()
  print '(3i3)', other.mass, span, corner.x
contains
  integer function shifted()
    record /point/ point
    point.y = 5
    shifted = point.y + cell.mass
  end function
end program
