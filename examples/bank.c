/* A deadlock: two transfers lock the same two accounts in opposite orders.

     gcc -g -fopenmp bank.c -o bank
     ./bank &
     gompd stack $!

   It prints one line once it is certain to hang.  */

#include <omp.h>
#include <stdio.h>

struct account
{
  omp_lock_t lock;
  int balance;
};

static struct account accounts[2];
static int transfers_begun;

/* Real programs need bad luck to deadlock.  This supplies it.  */
static void
wait_for_other_transfer (void)
{
  if (__atomic_add_fetch (&transfers_begun, 1, __ATOMIC_RELAXED) == 2)
    {
      puts ("Both transfers hold one account and want the other.");
      fflush (stdout);
    }
  while (__atomic_load_n (&transfers_begun, __ATOMIC_RELAXED) < 2)
    ;
}

static void
transfer (struct account *from, struct account *to, int amount)
{
  omp_set_lock (&from->lock);
  wait_for_other_transfer ();
  omp_set_lock (&to->lock);
  from->balance -= amount;
  to->balance += amount;
  omp_unset_lock (&to->lock);
  omp_unset_lock (&from->lock);
}

static void
settle (void)
{
#pragma omp parallel num_threads(16)
  {
    int teller = omp_get_thread_num ();
    int from = teller == 0 ? 0 : 1;
    if (teller == 0 || teller == 3)
      transfer (&accounts[from], &accounts[1 - from], 10);
  }
}

int
main (void)
{
  for (int i = 0; i < 2; i++)
    {
      omp_init_lock (&accounts[i].lock);
      accounts[i].balance = 100;
    }
  settle ();
  printf ("%d %d\n", accounts[0].balance, accounts[1].balance);
  return 0;
}
