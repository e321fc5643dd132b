/* The processes of a job, and names for sets of them.  */

#include "report/members.h"

#define MAX_HOSTS_NAMED 4

#define FOR_EACH_MEMBER(member, members, subset)                              \
  for (const struct span *span = (subset)->items;                             \
       span < (subset)->items + (subset)->count; span++)                      \
    for (const struct member *member = &(members)->items[span->first];        \
         member <= &(members)->items[span->last]; member++)

void
add_to_subset (struct arena *arena, struct subset *subset, size_t index)
{
  struct span *span = subset->count ? &subset->items[subset->count - 1] : NULL;
  subset->size += !span || span->last != index;
  if (span && span->last + 1 >= index)
    span->last = index;
  else
    PUSH (arena, *subset, (struct span){ index, index });
}

bool
are_equal_subsets (const struct subset *a, const struct subset *b)
{
  return a->count == b->count
         && memcmp (a->items, b->items, a->count * sizeof *a->items) == 0;
}

static struct group *
entry_for (struct arena *arena, struct groups *entries, const char *host,
           json_int_t pid)
{
  uint64_t key[] = { (uintptr_t)host, pid };
  return group_for (arena, entries, key, sizeof key);
}

void
link_members (struct arena *arena, struct members *members)
{
  struct groups entries = { 0 };
  struct member *end = members->items + members->count;
  for (struct member *member = members->items; member < end; member++)
    entry_for (arena, &entries, member->host, member->pid)->data = member;
  for (struct member *member = members->items; member < end; member++)
    {
      struct member *parent
          = member->parent > 0 && member->parent != member->pid
                ? entry_for (arena, &entries, member->host, member->parent)
                      ->data
                : NULL;
      member->parent_member = parent;
      /* A rank's number is in the environment, so its children have it too. */
      if (parent && parent->rank == member->rank && !parent->mpi_call
          && !parent->uses_openmp)
        parent->is_wrapper = true;
    }
}

/* Return "rank 2" or "ranks 0-1,3" for the COUNT NUMERALS, where ENDING makes
   a plural of NOUN.  Add to *DISTINCT how many there are, up to 2.  */
static const char *
name_numerals (struct arena *arena, const char *noun, const char *ending,
               struct numeral *numerals, size_t count, int *distinct)
{
  if (!count)
    return "";
  const char *ranges = format_ranges (arena, numerals, count);
  bool several = numerals[0].number != numerals[count - 1].number;
  *distinct += 1 + several;
  return arena_format (arena, "%s%s %s", noun, several ? ending : "", ranges);
}

const char *
number_members (struct arena *arena, const struct members *members,
                const struct subset *subset, bool *several)
{
  VECTOR (struct numeral) ranks = { 0 }, pids = { 0 };
  FOR_EACH_MEMBER (member, members, subset)
  if (is_rank (member))
    PUSH (arena, ranks, (struct numeral){ "", member->rank });
  else
    PUSH (arena, pids, (struct numeral){ "", member->pid });

  int distinct = 0;
  const char *by_rank = name_numerals (arena, "rank", "s", ranks.items,
                                       ranks.count, &distinct);
  const char *by_pid = name_numerals (arena, "process", "es", pids.items,
                                      pids.count, &distinct);
  *several = distinct > 1;
  return arena_format (arena, "%s%s%s", by_rank,
                       *by_rank && *by_pid ? " and " : "", by_pid);
}

/* Return " on n1, n2", " on 40 hosts" or "".  */
static const char *
name_hosts (struct arena *arena, const struct members *members,
            const struct subset *subset)
{
  struct map hosts = { 0 };
  const char *text = "";
  FOR_EACH_MEMBER (member, members, subset)
  {
    if (!member->host || map_get (&hosts, (uintptr_t)member->host))
      continue;
    map_put (arena, &hosts, (uintptr_t)member->host, &hosts);
    if (hosts.count <= MAX_HOSTS_NAMED)
      text = arena_format (arena, "%s%s%s", text, *text ? ", " : " on ",
                           member->host);
  }
  return hosts.count > MAX_HOSTS_NAMED
             ? arena_format (arena, " on %zu hosts", hosts.count)
             : text;
}

const char *
name_member (struct arena *arena, const struct member *member)
{
  const char *on
      = member->host ? arena_format (arena, " on %s", member->host) : "";
  const char *process
      = arena_format (arena, "process %" JSON_INTEGER_FORMAT, member->pid);
  if (is_rank (member))
    return arena_format (arena, "rank %" JSON_INTEGER_FORMAT "%s (%s%s%s)",
                         member->rank, on, process, member->name ? ", " : "",
                         member->name ? member->name : "");
  return member->name
             ? arena_format (arena, "%s (%s)%s", process, member->name, on)
             : arena_format (arena, "%s%s", process, on);
}

const char *
name_members (struct arena *arena, const struct members *members,
              const struct subset *subset)
{
  bool several;
  if (subset->size == 1)
    return name_member (arena, &members->items[subset->items->first]);
  return arena_format (arena, "%s%s",
                       number_members (arena, members, subset, &several),
                       name_hosts (arena, members, subset));
}
