/* Backing off from work that goes faster without us.  */

#include "sync/backoff.h"
#include "sync/spin.h"

enum
{
  /* The first pause lasts this long, and those that follow twice as long.  */
  PAUSE_NS = 2000,
  POLLS_PER_CLOCK = 16,
  /* Fewer pieces in one pause are not tiny, and measure nothing.  */
  LEAST_PIECES = 16,
  /* After this many pauses in a row, the rate with our help is out of date. */
  MOST_PAUSES = 64,
  /* Each pause in vain doubles the period, up to this.  */
  LONGEST_PERIOD = 4096,
  /* Rates are in pieces for this many nanoseconds.  */
  RATE_NS = 1 << 16
};

/* Let about NANOSECONDS pass.  Each poll takes at least one.  */
static void
pause_for (unsigned nanoseconds)
{
  uint64_t end = gomp_now () + nanoseconds;
  for (unsigned polls = 1; polls < nanoseconds; polls++)
    {
      gomp_relax ();
      if (polls % POLLS_PER_CLOCK == 0 && gomp_now () >= end)
        return;
    }
}

/* Begin the next measurement.  Return the rate of all work over the last one,
   or 0 if the others did too little of it to matter.  */
static uint64_t
measure (struct gomp_backoff *backoff, const struct gomp_work_meter *meter)
{
  uint64_t others = load_relaxed (meter->counter) / meter->unit
                    - (meter->counts_own ? meter->own : 0);
  uint64_t now = gomp_now (), elapsed = now - backoff->since + 1;
  uint64_t by_others = others - backoff->others;
  uint64_t pieces = by_others + (meter->own - backoff->own);
  backoff->since = now;
  backoff->others = others;
  backoff->own = meter->own;
  return by_others < LEAST_PIECES ? 0 : pieces * RATE_NS / elapsed;
}

bool
gomp_back_off (struct gomp_backoff *backoff,
               const struct gomp_work_meter *meter)
{
  if (!backoff->pauses)
    {
      bool is_first = !backoff->since;
      backoff->rate = measure (backoff, meter);
      backoff->countdown = backoff->period;
      /* A thread that has been left to work alone must not pause too.  */
      if (is_first || !backoff->rate)
        return false;
    }

  pause_for (backoff->pauses ? 2 * PAUSE_NS : PAUSE_NS);
  if (measure (backoff, meter) > backoff->rate * 5 / 4
      && ++backoff->pauses < MOST_PAUSES)
    return true;

  if (backoff->pauses)
    backoff->period = backoff->least_period;
  else if (backoff->period < LONGEST_PERIOD)
    backoff->period *= 2;
  backoff->countdown = backoff->period;
  backoff->pauses = 0;
  return false;
}
