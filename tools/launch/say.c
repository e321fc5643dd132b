/* The audit module's messages.  Each takes one write, so that those of many
   processes do not mix, and a file's name cannot control the terminal.  */

#include "launch/say.h"

#include <linux/limits.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "launch/kernel.h"

void
say (const char *const *words)
{
  char line[PIPE_BUF / 4] = "gompd: ", *end = line + strlen (line);
  for (; *words; words++)
    for (const char *next = *words; *next && end < line + sizeof line - 1;
         next++)
      *end++ = (unsigned char)*next < ' ' ? '?' : *next;
  *end++ = '\n';
  system_call (SYS_write, STDERR_FILENO, (long)line, end - line, 0, 0);
}
