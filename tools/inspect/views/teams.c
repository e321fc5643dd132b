/* The tree of teams, with the progress of their loops.  */

#include <inttypes.h>

#include "inspect/views/views.h"

#define MAX_INDENT 32
#define MAX_CHUNKS_SHOWN 8

/* Print the loop that the members SHARING of REGION are in.  */
static void
print_loop (FILE *out, struct region *region, const struct list *sharing,
            int indent)
{
  static const char *const schedules[] = { "static", "dynamic", "guided" };
  struct runtime *runtime = region->runtime;
  const gompd_member_info_t *first = sharing->items[0];
  gompd_loop_info_t loop;
  if (!succeeded (runtime,
                  gompd_get_loop_info (runtime->space, region->info.id,
                                       first->thread_num, &loop),
                  "a loop"))
    return;

  bool sections = loop.schedule >= LENGTH (schedules);
  fprintf (out, "%*s", indent, "");
  if (sections)
    fputs ("sections", out);
  else
    {
      fprintf (out, "loop, schedule(%s", schedules[loop.schedule]);
      if (loop.chunk_size)
        fprintf (out, ",%" PRIu64, loop.chunk_size);
      fputs (loop.ordered || loop.doacross ? ") ordered" : ")", out);
    }
  fprintf (out, ": %" PRIu64 " of %" PRIu64 "%s handed out\n", loop.handed_out,
           loop.iterations, sections ? "" : " iterations");

  if (sharing->count > MAX_CHUNKS_SHOWN)
    return;
  FOR_EACH (gompd_member_info_t, member, *sharing)
    {
      struct thread *thread = thread_of (runtime, member->thread);
      if (!thread || member->first >= member->last)
        continue;
      fprintf (out, "%*s%s has %s%s %" PRIu64, indent + 2, "",
               thread_name (runtime->target, thread, true),
               sections ? "section" : "iteration",
               plural (member->last - member->first), member->first);
      if (member->last - member->first > 1)
        fprintf (out, "-%" PRIu64, member->last - 1);
      fputs (", counting from 0\n", out);
    }
}

static void
print_team (FILE *out, struct region *region, int indent)
{
  struct runtime *runtime = region->runtime;
  struct inspect_target *target = runtime->target;
  struct list threads = { 0 };
  struct groups loops = { 0 };
  for (size_t i = 0; i < region->members.count; i++)
    {
      gompd_member_info_t *member = &region->members.items[i];
      struct thread *thread = thread_of (runtime, member->thread);
      if (thread)
        PUSH (&target->scratch, threads, thread);
      if (!member->loop)
        continue;
      struct group *group = group_for (&target->scratch, &loops, &member->loop,
                                       sizeof member->loop);
      PUSH (&target->scratch, group->members, member);
    }

  const gompd_parallel_info_t *info = &region->info;
  const char *names = threads.count ? thread_names (target, &threads) : "none";
  fprintf (out, "%*s", indent, "");
  if (info->generator == ompd_generator_program)
    fprintf (out, "initial %s\n", names);
  else if (info->generator == ompd_generator_teams)
    fprintf (out, "%s, team %u of %u: %s\n", region_name (region),
             info->team_num, info->league_size, names);
  else
    fprintf (out, "%s, level %u, %u thread%s%s: %s\n", region_name (region),
             info->level, info->size, plural (info->size),
             info->cancelled ? ", cancelled" : "", names);
  FOR_EACH (struct group, group, loops.all)
    print_loop (out, region, &group->members, indent + 2);
}

int
print_teams (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  struct snapshot *snapshot = take_snapshot (target);
  struct pending
  {
    struct region *region;
    int indent;
  };
  VECTOR (struct pending) stack = { 0 };
  FOR_EACH (struct region, root, snapshot->regions)
    {
      if (!get_region (root->runtime, root->info.enclosing))
        PUSH (&target->scratch, stack, (struct pending){ root, 0 });
      while (stack.count)
        {
          struct pending next = stack.items[--stack.count];
          print_team (out, next.region, next.indent);
          int indent = next.indent + (next.indent < MAX_INDENT ? 2 : 0);
          for (size_t i = next.region->children.count; i--;)
            PUSH (&target->scratch, stack,
                  (struct pending){ next.region->children.items[i], indent });
        }
    }

  size_t idle = 0;
  FOR_EACH (struct thread, thread, target->state.threads)
    idle += is_idle (thread);
  if (idle)
    fprintf (out, "%zu idle worker%s\n", idle, plural (idle));
  else if (!snapshot->regions.count)
    fputs ("No thread uses OpenMP yet.\n", out);
  return 0;
}
