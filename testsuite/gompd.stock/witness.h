/* For a program that is linked with witness.c.  */

#ifndef WITNESS_H
#define WITNESS_H

/* Add an expectation to those that the threads will state, in the form that
   gompd.ompd/client.c takes.  */
void expect (const char *format, ...) __attribute__ ((format (printf, 1, 2)));

#endif
