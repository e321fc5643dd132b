/* The values that the OpenMP ARB recommends for what OMPD leaves open, but for
   those that concern only CUDA.  */

#ifndef OMPD_TYPES_H
#define OMPD_TYPES_H

#ifndef ompd_segment_none
#include "omp-tools.h"
#endif

#define OMPD_TYPES_VERSION 20180906

/* libgompd knows the first two.  From _LO to _HI they are a vendor's.  */
#define OMPD_THREAD_ID_PTHREAD ((ompd_thread_id_t)0)
#define OMPD_THREAD_ID_LWP ((ompd_thread_id_t)1)
#define OMPD_THREAD_ID_WINTHREAD ((ompd_thread_id_t)2)
#define OMPD_THREAD_ID_LO ((ompd_thread_id_t)1000000)
#define OMPD_THREAD_ID_HI ((ompd_thread_id_t)1100000)

#define OMPD_DEVICE_KIND_HOST ((ompd_device_t)1)
#define OMPD_DEVICE_IMPL_LO ((ompd_device_t)1000000)
#define OMPD_DEVICE_IMPL_HI ((ompd_device_t)1100000)

#define OMPD_SEGMENT_UNSPECIFIED ((ompd_seg_t)0)

#endif
