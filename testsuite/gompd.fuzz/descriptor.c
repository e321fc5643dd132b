/* Runs a whole session on the image that FUZZ_IMAGE in the environment names,
   with the input as its descriptor.  */

#include <stdlib.h>

#include "../gompd.ompd/tool.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static size_t room;
  if (!target.descriptor)
    {
      load_target (getenv ("FUZZ_IMAGE"));
      while (target_byte (target.descriptor + room))
        room++;
      /* The extensions visit the others.  */
      target.lwp_count = 1;
    }
  for (size_t i = 0; i < room; i++)
    *target_byte (target.descriptor + i) = i < size ? data[i] : 0;

  struct description description;
  describe (&description);
  free_description (&description);
  return 0;
}
