/* A library that keeps Python's GIL while the workers of its loop call back
   into Python.  ctypes.PyDLL calls it in that way.  */

void
sample (void (*field) (void))
{
#pragma omp parallel for num_threads(4) /* SAMPLE */
  for (int i = 0; i < 4; i++)
    if (i > 0)
      field (); /* FIELD */
}
