/* What the variant uses of ThreadSanitizer.  The program brings the library.

   The variant itself is not instrumented, or its own atomics would order the
   program's threads and hide their races.  */

#ifndef GOMP_TSAN_INTERFACE_H
#define GOMP_TSAN_INTERFACE_H

/* All that a thread has done before it releases KEY happens before all that
   another does after it acquires KEY.  A key is any address, and is never read
   or written.  Releases add up until its memory is freed.  */
void __tsan_release (const void *key);
void __tsan_acquire (const void *key);

/* Between these, the thread's accesses are not checked, and memory that it
   allocates or frees loses its history.  They nest.  */
void AnnotateIgnoreWritesBegin (const char *file, int line);
void AnnotateIgnoreWritesEnd (const char *file, int line);

#endif
