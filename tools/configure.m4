dnl Libraries that the tools need.
:
