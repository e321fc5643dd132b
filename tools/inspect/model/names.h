/* From the compiler's symbols to the names that the user wrote.  */

#ifndef NAMES_H
#define NAMES_H

#include "inspect/containers.h"

/* gfortran calls NAME in a module __MODULE_MOD_NAME.  SYMBOL may be null.  */
bool is_from_fortran_module (const char *symbol);

/* SYMBOL may be mangled or not.  */
const char *variable_name (struct arena *, const char *symbol);
/* Likewise.  This leaves out what the compiler adds for outlined bodies and
   clones, and the types that would make a C++ name fill many lines.  */
const char *function_name (struct arena *, const char *symbol);
/* MANGLED is the name in a std::type_info.  */
const char *type_name (struct arena *, const char *mangled);

#endif
