/* Backing off from work that goes faster without us.  */

#include "sync/backoff.h"
#include "sync/spin.h"

enum
{
  POLLS_PER_PAUSE = 64,
  /* Fewer pieces in one pause are not tiny, and measure nothing.  */
  LEAST_PIECES = 16,
  /* After this many pauses in a row, the rate with our help is out of date. */
  MOST_PAUSES = 64,
  /* Each pause in vain doubles the period, up to this.  */
  LONGEST_PERIOD = 4096,
  /* Rates are in pieces for this many nanoseconds.  */
  RATE_NS = 1 << 16
};

static uint64_t
rate (uint64_t pieces, uint64_t nanoseconds)
{
  return pieces * RATE_NS / (nanoseconds + 1);
}

/* Pause, and return the rate at which COUNTER rose meanwhile, or 0.  */
static uint64_t
pause_and_measure (const gomp_u64 *counter, uint64_t unit)
{
  uint64_t before = load_relaxed (counter), start = gomp_now ();
  for (int i = 0; i < POLLS_PER_PAUSE; i++)
    gomp_relax ();
  uint64_t pieces = (load_relaxed (counter) - before) / unit;
  return pieces < LEAST_PIECES ? 0 : rate (pieces, gomp_now () - start);
}

bool
gomp_back_off (struct gomp_backoff *backoff, const gomp_u64 *counter,
               uint64_t unit, uint64_t own)
{
  if (backoff->since)
    {
      if (!backoff->pauses)
        backoff->rate
            = rate (load_relaxed (counter) / unit + own - backoff->count,
                    gomp_now () - backoff->since);
      if (pause_and_measure (counter, unit) > backoff->rate * 5 / 4
          && ++backoff->pauses < MOST_PAUSES)
        return true;

      if (backoff->pauses)
        backoff->period = backoff->least_period;
      else if (backoff->period < LONGEST_PERIOD)
        backoff->period *= 2;
    }
  backoff->pauses = 0;
  backoff->countdown = backoff->period;
  backoff->count = load_relaxed (counter) / unit + own;
  backoff->since = gomp_now ();
  return false;
}
