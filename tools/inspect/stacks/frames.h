/* The former header of this folder, until all files name the new ones.  */

#include "inspect/stacks/fold.h"
#include "inspect/stacks/location.h"
#include "inspect/stacks/trace.h"
