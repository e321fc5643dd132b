/* The processes of a job, and names for sets of them.  */

#ifndef MEMBERS_H
#define MEMBERS_H

#include <jansson.h>

#include "inspect/text.h"

/* Equal strings are equal pointers, and any may be null.  */
struct member
{
  const char *host, *name;
  json_int_t pid, parent, rank; /* The last two may be -1.  */
  json_int_t awaited_child;     /* A pid, ANY_CHILD or 0.  */
  bool uses_openmp, makes_progress;

  const char *mpi_call; /* "MPI_Recv at halo.f90:13".  */
  const char *position; /* Of its first thread: "solve at main.c:20".  */

  /* Set by link_members.  */
  struct member *parent_member;
  bool is_wrapper; /* It only started its rank, as a shell script does.  */
};

#define ANY_CHILD (-1)

struct members
{
  struct member *items;
  size_t count;
};

/* Some of those, by their indices.  */
struct subset
{
  struct span
  {
    size_t first, last;
  } * items;
  size_t count;
  size_t size; /* The number of members.  */
};

/* Add INDEX, which is no less than any before.  */
void add_to_subset (struct arena *, struct subset *, size_t index);
bool are_equal_subsets (const struct subset *, const struct subset *);

/* Once all members are there, find out which started which.  */
void link_members (struct arena *, struct members *);
static inline bool
is_rank (const struct member *member)
{
  return member->rank >= 0 && !member->is_wrapper;
}

/* Return "ranks 0-2 and process 17", and set *SEVERAL.  */
const char *number_members (struct arena *, const struct members *,
                            const struct subset *, bool *several);
/* Return "ranks 0-2 on n1, n2", or "rank 3 on n2 (process 17, solver)".  */
const char *name_members (struct arena *, const struct members *,
                          const struct subset *);
const char *name_member (struct arena *, const struct member *);

#endif
