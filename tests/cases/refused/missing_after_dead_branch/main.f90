program p
  if (.false.) call plot()
  call plot()
end program
