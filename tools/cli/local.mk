# The gompd command.
