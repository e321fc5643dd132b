/* Damage the memory of the cores named in FUZZ_CORES, and then produce every
   view and report.  An input's first byte picks the core, and the rest is a
   list of patches to the words that a sound walk comes near.  */

#include <stdlib.h>

#include "check.h"
#include "inspect/findings/findings.h"
#include "process/core/core.h"
#include "process/process.h"
#include "report/job.h"
#include "report/report.h"

#define MAX_CORES 10
#define MAX_PATCHES 32
#define LINE 64

struct patch
{
  uint16_t where;
  uint8_t how, half;
  uint32_t operand;
};

static struct sample
{
  struct process process;
  VECTOR (uint64_t) addresses, words;
} samples[MAX_CORES];
static size_t sample_count;

static struct change
{
  uint64_t address, value;
} changes[MAX_PATCHES];
static size_t change_count;

/* Remember the words of each cache line that is in use.  */
static int
read_and_note (void *context, uint64_t address, void *buffer, uint64_t size)
{
  static const char zeros[LINE];
  struct sample *sample = context;
  if (!read_process (context, address, buffer, size))
    return -1;
  for (size_t line = 0; address % LINE == 0 && line + LINE <= size;
       line += LINE)
    for (size_t at = line;
         at < line + LINE && memcmp ((char *)buffer + line, zeros, LINE) != 0;
         at += sizeof (uint64_t))
      {
        PUSH (&sample->process.arena, sample->addresses, address + at);
        PUSH (&sample->process.arena, sample->words,
              decode_integer ((char *)buffer + at, sizeof (uint64_t), false));
      }
  return 0;
}

static int
read_damaged (void *context, uint64_t address, void *buffer, uint64_t size)
{
  if (!read_process (context, address, buffer, size))
    return -1;
  for (const struct change *change = changes; change < changes + change_count;
       change++)
    if (size >= sizeof change->value
        && change->address - address <= size - sizeof change->value)
      memcpy ((char *)buffer + (change->address - address), &change->value,
              sizeof change->value);
  return 0;
}

static uint64_t
patched_word (const struct sample *sample, size_t index, struct patch patch)
{
  uint64_t old = sample->words.items[index];
  size_t other = patch.operand % sample->words.count;
  int shift = patch.half % 2 * 32;
  switch (patch.how % 6)
    {
    case 0: /* Another record's link, which makes cycles.  */
      return sample->words.items[other];
    case 1:
      return sample->addresses.items[other];
    case 2:
      return old ^ (uint64_t)1 << patch.operand % 64;
    case 3:
      return old + ((uint64_t)(int8_t)patch.operand << shift);
    case 4:
      return (old & ~((uint64_t)UINT32_MAX << shift))
             | (uint64_t)patch.operand << shift;
    default:
      return (int32_t)patch.operand;
    }
}

static void
ask_questions (struct inspect_target *target, const struct thread *thread)
{
  const struct inspect_thread *ids = &thread->ids;
  const struct inspect_stacked_task *tasks;
  const struct inspect_fold *folds;
  const uint64_t *children;
  struct inspect_position position;
  int settled;
  if (inspect_position (target, ids, &position) == 0)
    inspect_children (target, position.task, &children);
  inspect_stacked_tasks (target, ids, &tasks);
  inspect_fold (target, ids, thread->frames.items, thread->frames.count, true,
                &folds, &settled);
  for (size_t i = 0; i < thread->frames.count; i++)
    {
      const struct inspect_frame *frame = &thread->frames.items[i];
      inspect_cross (target, ids, frame->pc, frame->sp,
                     &(struct inspect_crossing){ 0 });
      inspect_parent (target, ids, frame->sp, &(struct inspect_parent){ 0 });
    }
}

static void
report_everything (struct process *process, size_t choice)
{
  struct inspect_target *target = process->target;
  char *text;
  size_t size, graphs = 0;
  FILE *out = open_memstream (&text, &size);
  inspect_forget_state (target);
  process->warnings = (struct list){ 0 };
  capture (process);
  inspect_print_report (out, target, false);
  print_dot_process (out, process, &graphs);
  json_t *json = process_to_json (process);
  CHECK (!check_process (json));
  json_decref (json);

  const struct thread *thread
      = target->state.threads.items[choice % process->threads.count];
  for (int view = 0; view <= INSPECT_VIEW_BACKTRACE; view++)
    {
      const char *shown = inspect_view (target, view, &thread->ids);
      CHECK (shown || *inspect_error (target));
      fputs (shown ? shown : inspect_error (target), out);
    }
  ask_questions (target, thread);
  fclose (out);
  for (size_t i = 0; i < size; i++)
    CHECK ((unsigned char)text[i] >= ' ' || text[i] == '\n');
  free (text);
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  (void)argc, (void)argv;
  char *paths = getenv ("FUZZ_CORES");
  for (char *path; sample_count < MAX_CORES && (path = strsep (&paths, ":"));)
    {
      struct process *process = &samples[sample_count++].process;
      init_process (process, "", NULL);
      CHECK (load_core (process, path) && diagnose (process->target)->count);
      /* The unwinder reads past this, so most patches hit records. */
      process->target->callbacks.read_memory = read_and_note;
      inspect_forget_state (process->target);
      inspect_view (process->target, INSPECT_VIEW_TASKS, NULL);
      inspect_view (process->target, INSPECT_VIEW_ENV, NULL);
      inspect_view (process->target, INSPECT_VIEW_WHY, NULL);
      process->target->callbacks.read_memory = read_damaged;
    }
  CHECK (sample_count);
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (!size)
    return 0;
  struct sample *sample = &samples[data[0] % sample_count];
  struct patch patch;
  change_count = 0;
  for (size_t at = 1; at + sizeof patch <= size && change_count < MAX_PATCHES;
       at += sizeof patch)
    {
      memcpy (&patch, data + at, sizeof patch);
      size_t index = patch.where % sample->words.count;
      changes[change_count++]
          = (struct change){ sample->addresses.items[index],
                             patched_word (sample, index, patch) };
    }
  report_everything (&sample->process, data[0] / sample_count);
  return 0;
}
