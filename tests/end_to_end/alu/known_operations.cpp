#include "end_to_end/alu/known_operations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

namespace relane::test {
namespace {

__extension__ using Wide = __int128;
using Half = _Float16;

template <typename T>
using BitsOf =
    std::conditional_t<sizeof(T) == 8, u64, std::conditional_t<sizeof(T) == 4, u32, u16>>;

template <typename T>
constexpr Kind kind_for() {
  if (std::is_integral_v<T>)
    return sizeof(T) == 8 ? Kind::Long : sizeof(T) == 4 ? Kind::Int : Kind::Short;
  return sizeof(T) == 8 ? Kind::Double : sizeof(T) == 4 ? Kind::Float : Kind::Half;
}

template <typename T>
struct Arguments {
  T a, b, c;
  i32 n;
};

/// `compute` gives something that converts to a `To`, or an optional one.
template <typename From, typename To = From, typename Compute>
KnownOperation known(std::string body, Compute compute, u64 ulps = 0, Arch since = Arch::Gfx700) {
  const auto on_bits = [compute](u64 a, u64 b, u64 c, u32 n) -> std::optional<u64> {
    const auto typed = [](u64 bits) {
      return std::bit_cast<From>(static_cast<BitsOf<From>>(bits));
    };
    const auto result = compute(Arguments<From>{typed(a), typed(b), typed(c), static_cast<i32>(n)});
    if constexpr (requires { result.has_value(); }) {
      if (!result) return std::nullopt;
      return std::bit_cast<BitsOf<To>>(static_cast<To>(*result));
    } else {
      return std::bit_cast<BitsOf<To>>(static_cast<To>(result));
    }
  };
  return {std::move(body), kind_for<From>(), kind_for<To>(), on_bits, ulps, since};
}

template <typename T>
std::optional<T> only_if(bool defined, T value) {
  return defined ? std::optional(value) : std::nullopt;
}

template <typename T, typename Number>
T saturated(Number value) {
  using Limits = std::numeric_limits<T>;
  return value <= static_cast<Number>(Limits::min())   ? Limits::min()
         : value >= static_cast<Number>(Limits::max()) ? Limits::max()
                                                       : static_cast<T>(value);
}

std::string binary(const std::string& name) { return "%r = " + name + " $ %a, %b"; }

std::string call(const std::string& name, const std::string& arguments,
                 const std::string& result = "$") {
  return "%r = call " + result + " @llvm." + name + "(" + arguments + ")";
}

/// The folder follows the manual, and the hardware takes a denormal for a zero: see docs/errata.md.
std::string cube(const std::string& name) {
  std::string body;
  for (const char axis : {'a', 'b', 'c'}) {
    body += fmt::format(
        "%{0}.field = and i32 %{0}.bits, u0x7f800000; %{0}.tiny = icmp eq i32 %{0}.field, 0;"
        "%{0}.axis = select i1 %{0}.tiny, $ 0.0, $ %{0};",
        axis);
  }
  return body + call("amdgcn." + name, "$ %a.axis, $ %b.axis, $ %c.axis");
}

std::string test(const std::string& compare) {
  return "%t = " + compare + " $ %a, %b; %r = zext i1 %t to i32";
}

void append(std::vector<KnownOperation>& to, const std::vector<KnownOperation>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// clang-format off
template <typename U>
std::vector<KnownOperation> integer_operations_on() {
  using S = std::make_signed_t<U>;
  constexpr u32 kBits = 8 * sizeof(U);
  const std::string count = "%k = and $ %b, " + std::to_string(kBits - 1) + "; ";
  const std::string two = "$ %a, $ %b";
  return {
      known<U>("%p = mul $ %a, %b; %r = add $ %p, %c", [](auto x) { return u64{x.a} * x.b + x.c; }),
      known<U>(binary("sub"), [](auto x) { return x.a - x.b; }),
      known<U>(binary("udiv"), [](auto x) { return only_if(x.b != 0, x.a / std::max<U>(x.b, 1)); }),
      known<S>(binary("srem"), [](auto x) { return only_if(x.b != 0, Wide{x.a} % (x.b == 0 ? 1 : x.b)); }),
      known<U>(count + "%r = shl $ %a, %k", [](auto x) { return u64{x.a} << x.b % kBits; }),
      known<U>(count + "%r = lshr $ %a, %k", [](auto x) { return x.a >> x.b % kBits; }),
      known<S>(count + "%r = ashr $ %a, %k", [](auto x) { return x.a >> static_cast<U>(x.b) % kBits; }),
      known<U>(call("fshr", "$ %a, $ %a, $ %b"), [](auto x) { return std::rotr(x.a, static_cast<int>(x.b % kBits)); }),
      known<U>("%x = xor $ %b, %c; %m = and $ %x, %a; %r = xor $ %m, %c", [](auto x) { return (x.a & x.b) | (~x.a & x.c); }),
      known<U>(call("ctpop", "$ %a"), [](auto x) { return std::popcount(x.a); }),
      known<U>(call("ctlz", "$ %a, i1 0"), [](auto x) { return std::countl_zero(x.a); }),
      known<U>(call("cttz", "$ %a, i1 0"), [](auto x) { return std::countr_zero(x.a); }),
      known<U>(call("bswap", "$ %a"), [](auto x) { return __builtin_bswap64(x.a) >> (64 - kBits); }),
      known<S>(call("abs", "$ %a, i1 0"), [](auto x) { return x.a < 0 ? -Wide{x.a} : x.a; }),
      known<S>("%m = call $ @llvm.smin($ %a, $ %b);" + call("smax", "$ %m, $ %c"), [](auto x) { return std::max(std::min(x.a, x.b), x.c); }),
      known<U>(call("uadd.sat", two), [](auto x) { return saturated<U>(Wide{x.a} + x.b); }),
      known<U>(call("usub.sat", two), [](auto x) { return saturated<U>(Wide{x.a} - x.b); }),
      known<S>(call("sadd.sat", two), [](auto x) { return saturated<S>(Wide{x.a} + x.b); }),
      known<S>(call("ssub.sat", two), [](auto x) { return saturated<S>(Wide{x.a} - x.b); }),
      known<U, u32>(test("icmp ule"), [](auto x) { return x.a <= x.b; }),
      known<S, u32>(test("icmp sgt"), [](auto x) { return x.a > x.b; }),
  };
}

/// C++ works an f16 out as a `Work`, which is long enough to round only once in effect.
template <typename F, typename Work>
std::vector<KnownOperation> float_operations_on() {
  const auto plain = [](auto x) { return x.a == x.a && x.b == x.b && (x.a != 0 || x.b != 0); };
  // Without f16 arithmetic, llc itself rounds a fused multiply-add twice.
  const Arch fuses = sizeof(F) == 2 ? Arch::Gfx1013 : Arch::Gfx700;
  // Its f16 division on gfx10 is not meant to round correctly.
  return {
      known<F>(binary("fsub"), [](auto x) { return Work{x.a} - Work{x.b}; }),
      known<F>(binary("fmul"), [](auto x) { return Work{x.a} * Work{x.b}; }),
      known<F>(binary("fdiv"), [](auto x) { return Work{x.a} / Work{x.b}; }, sizeof(F) == 2 ? 1 : 0),
      known<F>(call("fma", "$ %a, $ %b, $ %c"), [](auto x) { return std::fma(Work{x.a}, Work{x.b}, Work{x.c}); }, 0, fuses),
      known<F>(call("sqrt", "$ %a"), [](auto x) { return std::sqrt(Work{x.a}); }),
      known<F>(call("minnum", "$ %a, $ %b"), [=](auto x) { return only_if(plain(x), std::min(x.a, x.b)); }),
      known<F>(call("floor", "$ %a"), [](auto x) { return std::floor(Work{x.a}); }),
      known<F>(call("roundeven", "$ %a"), [](auto x) { return std::nearbyint(Work{x.a}); }),
      known<F>(call("round", "$ %a"), [](auto x) { return std::round(Work{x.a}); }),
      known<F>(call("ldexp", "$ %a, i32 %n"), [](auto x) { return std::ldexp(Work{x.a}, x.n); }),
      known<F>("%p = call {$, i32} @llvm.frexp($ %a); %r = extractvalue {$, i32} %p, 0", [](auto x) { return std::frexp(Work{x.a}, &x.n); }),
      known<F, u32>(test("fcmp ole"), [](auto x) { return x.a <= x.b; }),
      known<F, u32>(test("fcmp ueq"), [](auto x) { return !std::islessgreater(Work{x.a}, Work{x.b}); }),
      known<F, i32>(call("fptosi.sat", "$ %a", "i32"), [](auto x) { return x.a != x.a ? 0 : saturated<i32>(double{x.a}); }),
      known<F, u64>(call("fptoui.sat", "$ %a", "i64"), [](auto x) { return x.a != x.a ? 0 : saturated<u64>(double{x.a}); }),
  };
}

}  // namespace

std::vector<KnownOperation> integer_operations() {
  std::vector<KnownOperation> operations = integer_operations_on<u16>();
  append(operations, integer_operations_on<u32>());
  append(operations, integer_operations_on<u64>());
  append(operations, {
      known<i32, i64>("%x = sext $ %a to i64; %y = sext $ %b to i64; %z = zext $ %c to i64; %p = mul i64 %x, %y; %r = add i64 %p, %z",
                      [](auto x) { return i64{x.a} * x.b + static_cast<u32>(x.c); }),
      known<u32>("%x = and $ %a, 16777215; %y = lshr $ %b, 8; %p = mul $ %x, %y; %r = add $ %p, %c",
                 [](auto x) { return (x.a & 0xff'ffff) * (x.b >> 8) + x.c; }),
      known<u32>("%x = bitcast $ %a to <2 x i16>; %y = bitcast $ %b to <2 x i16>; %s = sub <2 x i16> %x, %y; %r = bitcast <2 x i16> %s to $",
                 [](auto x) { return ((x.a - x.b) & 0xffff) | ((x.a >> 16) - (x.b >> 16)) << 16; }),
  });
  return operations;
}

std::vector<KnownOperation> float_operations() {
  // The guest's own functions are 1 ULP off, which ours may double; llc's scaling adds no error.
  constexpr u64 kApproximate = 2;
  const auto turns = [](float x) { return 2 * std::numbers::pi * std::remainder(double{x}, 1.0); };
  const auto clear_of_zeros = [](float x) { return std::abs(x) < 256 && std::remainder(x, 0.25F) != 0; };
  std::vector<KnownOperation> operations = float_operations_on<Half, double>();
  append(operations, float_operations_on<float, float>());
  append(operations, float_operations_on<double, double>());
  append(operations, {
      known<float, Half>("%r = fptrunc $ %a to half", [](auto x) { return x.a; }),
      known<Half, float>("%r = fpext $ %a to float", [](auto x) { return x.a; }),
      known<double, float>("%r = fptrunc $ %a to float", [](auto x) { return x.a; }),
      known<float, double>("%r = fpext $ %a to double", [](auto x) { return x.a; }),
      known<u32, float>("%r = uitofp $ %a to float", [](auto x) { return x.a; }),
      known<i64, float>("%r = sitofp $ %a to float", [](auto x) { return x.a; }),
      known<u64, double>("%r = uitofp $ %a to double", [](auto x) { return x.a; }),
      known<i16, Half>("%r = sitofp $ %a to half", [](auto x) { return static_cast<float>(x.a); }),
      known<float>(call("exp2", "$ %a"), [](auto x) { return std::exp2(double{x.a}); }, kApproximate),
      known<float>(call("log2", "$ %a"), [](auto x) { return std::log2(double{x.a}); }, kApproximate),
      known<float>(call("amdgcn.sin", "$ %a"), [=](auto x) { return only_if(clear_of_zeros(x.a), std::sin(turns(x.a))); }, kApproximate),
      known<float>(call("amdgcn.cos", "$ %a"), [=](auto x) { return only_if(clear_of_zeros(x.a), std::cos(turns(x.a))); }, kApproximate),
  });
  return operations;
}

std::vector<KnownOperation> intrinsic_operations() {
  const std::string three = "$ %a, $ %b, $ %c";
  const auto folded = [](std::string body, Kind from, Kind to, Arch since = Arch::Gfx700) {
    return KnownOperation{.body = std::move(body), .from = from, .to = to, .since = since};
  };
  const std::string classify = "%t = call i1 @llvm.amdgcn.class($ %a, i32 %n); %r = zext i1 %t to i32";
  const std::string field = "%first = and $ %b, 15; %count = and $ %c, 15;";
  return {
      folded(cube("cubeid"), Kind::Float, Kind::Float),
      folded(cube("cubema"), Kind::Float, Kind::Float),
      folded(cube("cubesc"), Kind::Float, Kind::Float),
      folded(cube("cubetc"), Kind::Float, Kind::Float),
      folded(call("amdgcn.fract", "$ %a"), Kind::Float, Kind::Float),
      folded(call("amdgcn.fract", "$ %a"), Kind::Double, Kind::Double),
      folded(call("amdgcn.frexp.exp", "$ %a", "i32"), Kind::Float, Kind::Int),
      folded(call("amdgcn.frexp.exp", "$ %a", "i32"), Kind::Double, Kind::Int),
      folded(call("amdgcn.fmul.legacy", "$ %a, $ %b"), Kind::Float, Kind::Float),
      folded(call("amdgcn.fma.legacy", three), Kind::Float, Kind::Float, Arch::Gfx1030),
      folded("%p = call <2 x half> @llvm.amdgcn.cvt.pkrtz($ %a, $ %b); %r = extractelement <2 x half> %p, i32 1", Kind::Float, Kind::Half),
      folded(classify, Kind::Float, Kind::Int),
      folded(classify, Kind::Double, Kind::Int),
      folded(classify, Kind::Half, Kind::Int, Arch::Gfx1013),
      folded(field + call("amdgcn.ubfe", "$ %a, $ %first, $ %count"), Kind::Int, Kind::Int),
      folded(field + call("amdgcn.sbfe", "$ %a, $ %first, $ %count"), Kind::Int, Kind::Int),
      folded(call("amdgcn.perm", three), Kind::Int, Kind::Int, Arch::Gfx1013),
      folded(call("bitreverse", "$ %a"), Kind::Long, Kind::Long),
  };
}
// clang-format on

}  // namespace relane::test
