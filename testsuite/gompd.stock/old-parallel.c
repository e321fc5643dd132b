/* What a later compiler calls for a parallel region, in the terms of GCC 4.8.
 */

void GOMP_parallel_start (void (*body) (void *), void *data, unsigned size);
void GOMP_parallel_end (void);

void
GOMP_parallel (void (*body) (void *), void *data, unsigned size,
               unsigned flags)
{
  (void)flags;
  GOMP_parallel_start (body, data, size);
  body (data);
  GOMP_parallel_end ();
}
