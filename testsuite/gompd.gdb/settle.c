/* Linked into a program that hangs, this calls all_set once it does.  */

#include "scene.h"

static __attribute__ ((constructor)) void
watch_from_start (void)
{
  set_scene (0);
}
