/* The progress of worksharing loops, and the waits inside them.  */

#include "loop.h"
#include "search.h"

static const gompd_schedule_t schedules[] = {
  [GOMP_LOOP_STATIC] = gompd_schedule_static,
  [GOMP_LOOP_DYNAMIC] = gompd_schedule_dynamic,
  [GOMP_LOOP_GUIDED] = gompd_schedule_guided,
  [GOMP_LOOP_SECTIONS] = gompd_schedule_sections,
  [GOMP_LOOP_STEALING] = gompd_schedule_dynamic,
};

ompd_rc_t
load_loop (space_t *space, const struct view *member, struct loop_record *loop)
{
  *loop = (struct loop_record){ .kind = GOMP_LOOP_NONE };
  if (member->set_up)
    TRY (read_loop (&space->target, member->member.address, loop));
  EXPECT (loop->kind < COUNT_OF (schedules));
  return ompd_rc_ok;
}

/* How many iterations of a static LOOP are in the first ROUNDS chunks of
   member NUM in a team of SIZE.  */
static uint64_t
static_share (const struct loop_record *loop, uint64_t size, uint64_t num,
              uint64_t rounds)
{
  if (rounds == 0)
    return 0;
  if (loop->chunk == 0)
    return loop->count / size + (num < loop->count % size);
  uint64_t whole = loop->count / loop->chunk;
  uint64_t own = whole / size + (num < whole % size);
  bool has_rest = rounds > own && num == whole % size;
  return MIN (rounds, own) * loop->chunk
         + (has_rest ? loop->count % loop->chunk : 0);
}

/* The number of the member that runs ITERATION of a static LOOP.  */
static uint64_t
static_owner (const struct loop_record *loop, uint64_t size,
              uint64_t iteration)
{
  if (loop->chunk)
    return iteration / loop->chunk % size;
  uint64_t share = loop->count / size, longer = loop->count % size;
  uint64_t boundary = longer * (share + 1);
  return iteration < boundary ? iteration / (share + 1)
                              : longer + (iteration - boundary) / share;
}

struct progress
{
  const struct loop_record *loop;
  uint64_t handed_out;
};

static ompd_rc_t
add_static_share (space_t *space, const struct view *member, void *data)
{
  struct progress *progress = data;
  struct loop_record own;
  TRY (load_loop (space, member, &own));
  int32_t lead = (int32_t)(own.serial - progress->loop->serial);
  if (!own.workshare || lead < 0)
    return ompd_rc_ok;
  bool inside = lead == 0 && own.kind != GOMP_LOOP_NONE;
  progress->handed_out
      += static_share (progress->loop, member->team.size, member->member.num,
                       inside ? own.round : UINT64_MAX);
  return ompd_rc_ok;
}

static ompd_rc_t
count_stolen (space_t *space, const struct team_record *team,
              const struct workshare_record *workshare,
              struct progress *progress)
{
  const struct loop_record *loop = progress->loop;
  uint64_t chunks = MIN (workshare->next, loop->chunks);
  SCOPED_CURSOR struct cursor members
      = open_progress_array (&space->target, workshare->progress,
                             workshare->progress ? team->size : 0);
  while (members.left)
    {
      struct progress_record progress;
      TRY (next_progress (&members, &progress));
      uint32_t low = progress.range, high = progress.range >> 32;
      if (low < high)
        chunks -= MIN (chunks, high - low);
    }
  progress->handed_out = chunks * loop->chunk;
  if (workshare->final_taken)
    progress->handed_out += loop->count - loop->chunks * loop->chunk;
  return ompd_rc_ok;
}

static ompd_rc_t
count_handed_out (space_t *space, const struct team_record *team,
                  struct progress *progress)
{
  if (progress->loop->kind == GOMP_LOOP_STATIC)
    return walk_members (space, team, add_static_share, progress);
  struct workshare_record workshare;
  TRY (read_workshare (&space->target, progress->loop->workshare, &workshare));
  if (progress->loop->kind == GOMP_LOOP_STEALING)
    return count_stolen (space, team, &workshare, progress);
  progress->handed_out = workshare.next;
  return ompd_rc_ok;
}

ompd_rc_t
native_get_loop_info (space_t *space, gompd_id_t parallel, uint32_t thread_num,
                      gompd_loop_info_t *info)
{
  struct view view;
  struct loop_record loop;
  TRY (load_team (space, parallel, &view.team));
  REQUIRE (thread_num < view.team.size, ompd_rc_bad_input);
  TRY (load_member (space, &view.team, thread_num, &view.member));
  TRY (view_task (space, view.member.task, &view));
  TRY (load_loop (space, &view, &loop));
  REQUIRE (loop.kind != GOMP_LOOP_NONE && loop.workshare, ompd_rc_unavailable);

  struct progress progress = { &loop, 0 };
  TRY (count_handed_out (space, &view.team, &progress));
  *info = (gompd_loop_info_t){ .id = loop.workshare,
                               .schedule = schedules[loop.kind],
                               .ordered = loop.ordered,
                               .doacross = loop.doacross,
                               .chunk_size = loop.chunk,
                               .iterations = loop.count,
                               .handed_out
                               = MIN (progress.handed_out, loop.count),
                               .start = loop.start,
                               .step = loop.step };
  return ompd_rc_ok;
}

/* Set *THREAD to that of the member NUM of WAITER's team.  */
static ompd_rc_t
find_member_thread (space_t *space, const struct view *waiter, uint64_t num,
                    gompd_id_t *thread)
{
  struct member_record member;
  EXPECT (num < waiter->team.size);
  TRY (load_member (space, &waiter->team, num, &member));
  *thread = member.thread;
  return ompd_rc_ok;
}

static ompd_rc_t
has_turn (space_t *space, const struct view *member, const void *data,
          bool *result)
{
  const struct workshare_record *workshare = data;
  struct loop_record loop;
  TRY (load_loop (space, member, &loop));
  *result = loop.kind != GOMP_LOOP_NONE && loop.workshare == workshare->address
            && loop.first == workshare->turn && loop.holds_turn;
  return ompd_rc_ok;
}

ompd_rc_t
examine_ordered (space_t *space, const struct view *waiter,
                 gompd_wait_info_t *info)
{
  struct loop_record loop;
  struct workshare_record workshare;
  TRY (load_loop (space, waiter, &loop));
  TRY (read_workshare (&space->target, info->object, &workshare));
  info->iteration = workshare.turn;
  info->held_up = workshare.turn != loop.first;
  if (!info->held_up)
    return ompd_rc_ok;
  if (loop.kind != GOMP_LOOP_STATIC)
    return find_awaited_member (space, &waiter->team, info->object, has_turn,
                                &workshare, &info->thread);
  EXPECT (workshare.turn < loop.count);
  return find_member_thread (
      space, waiter, static_owner (&loop, waiter->team.size, workshare.turn),
      &info->thread);
}

ompd_rc_t
examine_doacross (space_t *space, const struct view *waiter,
                  gompd_wait_info_t *info)
{
  const struct target *target = &space->target;
  struct loop_record loop;
  struct workshare_record workshare;
  struct progress_record progress;
  TRY (load_loop (space, waiter, &loop));
  TRY (find_member_thread (space, waiter, loop.awaited_member, &info->thread));
  TRY (read_workshare (target, info->object, &workshare));
  EXPECT (workshare.progress);
  TRY (read_progress (target,
                      workshare.progress
                          + loop.awaited_member * SIZE_OF (target, progress),
                      &progress));
  info->iteration = loop.awaited;
  info->held_up
      = progress.posted <= loop.awaited
        && (loop.kind == GOMP_LOOP_STATIC || progress.limit > loop.awaited);
  return ompd_rc_ok;
}
