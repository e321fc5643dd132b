/* Reading JSON that anyone may have written.  What is missing, or of another
   type, reads as null or empty.  */

#ifndef VALUES_H
#define VALUES_H

#include <jansson.h>

/* Visit the array at KEY in OBJECT.  */
#define FOR_EACH_VALUE(value, object, key)                                    \
  for (json_t *value##_array = json_object_get (object, key), *value;         \
       value##_array; value##_array = NULL)                                   \
    for (size_t value##_index = 0;                                            \
         (value = json_array_get (value##_array, value##_index));             \
         value##_index++)

static inline const char *
string_at (json_t *object, const char *key)
{
  return json_string_value (json_object_get (object, key));
}

static inline json_int_t
integer_at (json_t *object, const char *key, json_int_t otherwise)
{
  json_t *value = json_object_get (object, key);
  return json_is_integer (value) ? json_integer_value (value) : otherwise;
}

#endif
