"""Turns a GLSL compute shader, or a vertex and pixel pair, into AMD machine code and a job file."""
