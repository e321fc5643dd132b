/* Waits in the C++ library, with no OpenMP.  The argument names a scene.  */

#include <condition_variable>
#include <cstdio>
#include <future>
#include <latch>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <thread>
#include <unistd.h>

#define KEEP __attribute__ ((noipa))

namespace store
{
std::mutex accounts;
std::recursive_mutex ledger;
std::shared_mutex index;
std::condition_variable changed;
std::once_flag opened;
}

KEEP static void
audit ()
{
  std::lock_guard<std::mutex> guard (store::accounts);
}

KEEP static void
post ()
{
  std::lock_guard<std::recursive_mutex> guard (store::ledger);
}

KEEP static void
search ()
{
  std::shared_lock<std::shared_mutex> guard (store::index);
}

static void
hold_locks ()
{
  std::scoped_lock all (store::accounts, store::ledger, store::index);
  std::thread threads[]
      = { std::thread (audit), std::thread (post), std::thread (search) };
  threads[0].join ();
}

KEEP static void
open_store ()
{
  std::call_once (store::opened, [] { std::thread (open_store).join (); });
}

KEEP static int compute_rate ();

static inline int
rate ()
{
  static int cached = compute_rate ();
  return cached;
}

KEEP static int
compute_rate ()
{
  return std::async (std::launch::async, [] { return rate () + 1; }).get ();
}

KEEP static void
await_change ()
{
  std::unique_lock<std::mutex> guard (store::accounts);
  store::changed.wait (guard, [] { return false; });
}

KEEP static void
await_result ()
{
  std::promise<int> result;
  result.get_future ().get ();
}

/* The variable is destroyed at exit, while a thread waits on it.  */
static void
leave_waiter ()
{
  bool waiting = false;
  std::thread ([&] {
    std::unique_lock<std::mutex> guard (store::accounts);
    waiting = true;
    store::changed.wait (guard, [] { return false; });
  }).detach ();
  for (bool seen = false; !seen; std::this_thread::yield ())
    {
      std::lock_guard<std::mutex> guard (store::accounts);
      seen = waiting;
    }
}

int
main (int argc, char **argv)
{
  std::string scene = argc > 1 ? argv[1] : "";
  std::printf ("%d\n", getpid ());
  std::fflush (stdout);
  if (scene == "locks")
    hold_locks ();
  else if (scene == "once")
    open_store ();
  else if (scene == "static")
    return rate ();
  else if (scene == "condition")
    await_change ();
  else if (scene == "future")
    await_result ();
  else if (scene == "latch")
    std::latch (2).arrive_and_wait ();
  else if (scene == "exit")
    leave_waiter ();
  return 1;
}
