/* Which MPI calls the ranks of a job are in.  Ranks in different calls are the
   usual sign of a hung job, but no proof: a message may be on its way.  */

#include "report/mpi-calls.h"

#include <ctype.h>

#define MAX_CALLS_NAMED 6

/* If LINE is a routine of MPI, return its name after the prefix.  A plain
   "mpi_" will not do, since many a function of the user starts so.  */
static const char *
routine_of (const struct inspect_line *line)
{
  static const char *const prefixes[] = { "MPI_", "PMPI_", "pmpi_" };
  for (size_t i = 0; i < LENGTH (prefixes); i++)
    if (starts_with (line->function, prefixes[i]))
      return line->function + strlen (prefixes[i]);
  /* Open MPI's routine jumps there, and so leaves no frame.  */
  return strcmp (line->function, "ompi_mpi_finalize") == 0 ? "Finalize" : NULL;
}

/* Whether LINE is ROUTINE once more, as in the layers of a Fortran binding. */
static bool
is_binding_of (const struct inspect_line *line, const char *routine)
{
  const char *name = strcasestr (line->function, "mpi_");
  return name && name - line->function <= 1
         && strncasecmp (name + strlen ("mpi_"), routine, strlen (routine))
                == 0;
}

/* Return "Comm_split" for that, "comm_split_f08_" or "COMM_SPLIT".  */
static const char *
standard_spelling (struct arena *arena, const char *routine)
{
  const char *suffix = strcasestr (routine, "_f08");
  size_t length = suffix ? (size_t)(suffix - routine) : strlen (routine);
  while (length && routine[length - 1] == '_')
    length--;
  char *name = arena_alloc (arena, length + 1);
  for (size_t i = 0; i < length; i++)
    name[i] = (i ? tolower : toupper) ((unsigned char)routine[i]);
  return name;
}

const char *
find_mpi_call (struct arena *arena, const struct inspect_stack *stack,
               size_t *inside)
{
  /* Take the outermost: one routine may call another.  */
  const struct inspect_line *line = NULL;
  for (size_t i = 0; i < stack->count; i++)
    if (routine_of (&stack->items[i]))
      line = &stack->items[i];
  if (!line)
    return NULL;
  const struct inspect_line *end = stack->items + stack->count;
  *inside = line - stack->items;

  const char *routine = standard_spelling (arena, routine_of (line));
  line++;
  while (line < end && is_binding_of (line, routine))
    line++;
  const struct inspect_line *caller = line;
  while (line < end && !line->file)
    line++;
  if (line < end)
    return arena_format (arena, "MPI_%s at %s:%d", routine,
                         file_name (line->file), line->line);
  return caller < end && !starts_with (caller->function, "??")
             ? arena_format (arena, "MPI_%s from %s", routine,
                             caller->function)
             : arena_format (arena, "MPI_%s", routine);
}

/* The ranks that do the same.  */
struct call
{
  const char *text;
  size_t order;
  struct subset ranks;
};

static int
rarest_first (const void *a, const void *b)
{
  const struct call *left = *(struct call *const *)a;
  const struct call *right = *(struct call *const *)b;
  return left->ranks.size != right->ranks.size
             ? COMPARE (left->ranks.size, right->ranks.size)
             : COMPARE (left->order, right->order);
}

static const char *
describe_rank (struct arena *arena, const struct member *member)
{
  if (member->mpi_call)
    return arena_format (arena, "in %s", member->mpi_call);
  return member->position
             ? arena_format (arena, "outside MPI, in %s", member->position)
             : "outside MPI";
}

static struct list
group_calls (struct arena *arena, const struct members *members)
{
  /* A rank may have children, which are outside MPI but not of interest.  */
  struct map ranks_seen = { 0 };
  bool in_mpi = false, stuck = false;
  for (size_t i = 0; i < members->count; i++)
    if (members->items[i].mpi_call)
      {
        in_mpi = true;
        map_put (arena, &ranks_seen, members->items[i].rank, &ranks_seen);
      }

  struct groups groups = { 0 };
  struct list calls = { 0 };
  for (size_t i = 0; in_mpi && i < members->count; i++)
    {
      const struct member *member = &members->items[i];
      if (!member->mpi_call
          && (!is_rank (member) || map_get (&ranks_seen, member->rank)))
        continue;
      map_put (arena, &ranks_seen, member->rank, &ranks_seen);
      stuck |= !member->makes_progress;
      struct group *group
          = group_for_text (arena, &groups, describe_rank (arena, member));
      if (!group->data)
        {
          group->data = NEW (arena, struct call);
          *(struct call *)group->data
              = (struct call){ .text = group->key, .order = calls.count };
          PUSH (arena, calls, group->data);
        }
      add_to_subset (arena, &((struct call *)group->data)->ranks, i);
    }
  list_sort (&calls, rarest_first);
  return stuck ? calls : (struct list){ 0 };
}

void
print_mpi_calls (FILE *out, const struct members *members, bool color)
{
  struct arena arena = { 0 };
  struct list calls = group_calls (&arena, members);
  if (calls.count)
    fprintf (out, "%s%s:%s ", color ? BOLD : "",
             calls.count > 1 ? "Ranks are in different calls"
                             : "Waiting in MPI",
             color ? PLAIN : "");
  for (size_t i = 0; i < calls.count; i++)
    {
      /* The commonest call is always named: it is what the others miss.  */
      if (i == MAX_CALLS_NAMED - 1 && calls.count > MAX_CALLS_NAMED + 1)
        {
          fprintf (out, "others are in %zu more places; ",
                   calls.count - i - 1);
          i = calls.count - 1;
        }
      const struct call *call = calls.items[i];
      bool several;
      const char *who
          = number_members (&arena, members, &call->ranks, &several);
      fprintf (out, "%s %s %s%s", who, several ? "are" : "is", call->text,
               i + 1 < calls.count ? "; " : ".\n\n");
    }
  arena_clear (&arena);
}
