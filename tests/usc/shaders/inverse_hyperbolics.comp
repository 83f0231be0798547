#version 460
#include "include/close.glsl"

void main() { put(asinh(real4())), put(acosh(1.01 + abs(real4()))), put(atanh(real4() / 8.5)); }
