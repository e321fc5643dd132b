/* A plug-in that brings the runtime in, as a Python extension does.  */

int
count_iterations (void)
{
  int count = 0;
#pragma omp parallel for num_threads(2) reduction(+ : count)
  for (int i = 0; i < 1000; i++)
    count++;
  return count;
}
