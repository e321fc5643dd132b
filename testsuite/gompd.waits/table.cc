/* A static table is filled by a parallel loop that uses the table.  */

#include <cstdio>
#include <unistd.h>

struct Table
{
  Table ();

private:
  double t[64];
};

Table &
table ()
{
  static Table t;
  return t;
}

Table::Table ()
{
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 64; i++)
    t[i] = i < 32 ? i : table ().t[i - 32];
}

int
main ()
{
  std::printf ("%d\n", getpid ());
  std::fflush (stdout);
  table ();
}
