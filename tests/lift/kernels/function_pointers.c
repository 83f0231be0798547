// Each kernel gives out[i] = op(i + 1), where `which` picks twice (1) or plus7 (0).
#define GLOBAL __attribute__((address_space(1)))
#define KERNEL __attribute__((amdgpu_kernel)) void
#define FUNCTION __attribute__((noinline)) static unsigned
#define ID __builtin_amdgcn_workitem_id_x()

typedef unsigned (*Op)(unsigned);
static Op op;

FUNCTION twice(unsigned x) { return 2 * x; }
FUNCTION plus7(unsigned x) { return x + 7; }

// With a uniform pointer, LLVM makes this a tail call.
FUNCTION apply(unsigned x) {
  unsigned long address = (unsigned long)op;
  unsigned long low = (unsigned)__builtin_amdgcn_readfirstlane(address);
  unsigned long high = (unsigned)__builtin_amdgcn_readfirstlane(address >> 32);
  return ((Op)(high << 32 | low))(x);
}

KERNEL tail_call(GLOBAL unsigned* out, unsigned which) {
  op = which ? twice : plus7;
  out[ID] = apply(ID + 1);
}

FUNCTION apply_argument(Op given, unsigned x) { return given(x + 1) ^ 1; }

KERNEL argument(GLOBAL unsigned* out, unsigned which) {
  out[ID] = apply_argument(which ? twice : plus7, ID) ^ 1;
}

// The file has relocations for these.
static const Op table[] = {plus7, twice, apply};
struct Object {
  unsigned long size;
  const Op* methods;
} objects[] = {{40, table}, {48, table + 1}};

KERNEL scalar_table(GLOBAL unsigned* out, unsigned which) { out[ID] = table[which](ID + 1); }

KERNEL virtual_call(GLOBAL unsigned* out, unsigned which) {
  out[ID] = objects[which + ID / 64].methods[0](ID + 1);
}

// The return addresses of the outer two go through the stack.
FUNCTION inner(unsigned x, unsigned which) { return (which ? twice(x) : plus7(x)) + 1; }
FUNCTION middle(unsigned x, unsigned which) { return inner(x, which) + 1; }
FUNCTION outer(unsigned x, unsigned which) { return middle(x, which) + 1; }

KERNEL deep_calls(GLOBAL unsigned* out, unsigned which) { out[ID] = outer(ID + 1, which) - 3; }

KERNEL plain_calls(GLOBAL unsigned* out, unsigned which) { out[ID] = inner(ID + 1, which) - 1; }
