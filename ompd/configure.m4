dnl Checks for the descriptor and libgompd.
