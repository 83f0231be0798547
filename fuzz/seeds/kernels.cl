// A code object with metadata, a relocation and more than one kernel.
constant int table[] = {3, 1, 4, 1, 5};

kernel void look_up(global int* out, local int* tile, int i) { *out = table[i] + *tile; }

__attribute__((reqd_work_group_size(8, 4, 2))) kernel void idle() {}
