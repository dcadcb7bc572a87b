! Tasks with private copies of an allocatable array, a taskloop and a workshare.
program arrays
  implicit none
  integer, allocatable :: row(:)
  integer :: grid(1000), total, i

  allocate (row(64))
  total = 0
  !$omp parallel num_threads(3)
  !$omp workshare
  grid = 2
  !$omp end workshare
  !$omp single
  do i = 1, 25
    row = i
    !$omp task firstprivate(row) shared(total)
    !$omp atomic
    total = total + sum(row)
    !$omp end task
  end do
  !$omp taskwait
  !$omp taskloop num_tasks(5) shared(grid)
  do i = 1, size(grid)
    grid(i) = grid(i)*i
  end do
  !$omp end single
  !$omp end parallel
  print '(i0, 1x, i0)', total, sum(grid)
  deallocate (row)
end program arrays
