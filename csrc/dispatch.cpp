#include "dispatch.h"

#include <atomic>
#include <cstdlib>

#include "text.h"

#if defined(FSAD_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace fsad {

namespace baseline {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace avx512 {
extern const Kernels kKernels;
}
namespace neon {
extern const Kernels kKernels;
}

namespace {

#if defined(FSAD_HAS_AVX2) && defined(_MSC_VER)
// The CPU must have the instructions, and the operating system must save their registers.
bool has_features(unsigned leaf_7_bits, unsigned saved_registers) {
  int info[4];
  __cpuid(info, 0);
  if (info[0] < 7) return false;
  __cpuid(info, 1);
  const bool has_xgetbv = info[2] >> 27 & 1;
  if (!has_xgetbv || (_xgetbv(0) & saved_registers) != saved_registers) return false;
  __cpuidex(info, 7, 0);
  return (unsigned(info[1]) & leaf_7_bits) == leaf_7_bits;
}
bool runs_avx2() { return has_features(1u << 5, 0x06); }
bool runs_avx512() { return has_features(1u << 16 | 1u << 17 | 1u << 30 | 1u << 31, 0xe6); }
#elif defined(FSAD_HAS_AVX2)
bool runs_avx2() { return __builtin_cpu_supports("avx2"); }
bool runs_avx512() {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#endif

struct Target {
  std::string_view name;
  const Kernels* kernels;
};

const std::vector<Target>& targets() {
  static const std::vector<Target> all = [] {
    std::vector<Target> found = {{"baseline", &baseline::kKernels}};
#ifdef FSAD_HAS_AVX2
    if (runs_avx2()) found.push_back({"avx2", &avx2::kKernels});
    if (runs_avx512()) found.push_back({"avx512", &avx512::kKernels});
#endif
#ifdef FSAD_HAS_NEON
    found.push_back({"neon", &neon::kKernels});
#endif
    return found;
  }();
  return all;
}

const Target* target_named(const char* option, std::string_view name) {
  return &targets()[choose<size_t>(option, name, instruction_sets())];
}

std::atomic<const Target*>& active() {
  static std::atomic<const Target*> target = [] {
    const char* forced = std::getenv("FSAD_ISA");
    return forced && *forced ? target_named("on this CPU, FSAD_ISA", forced) : &targets().back();
  }();
  return target;
}

}  // namespace

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const Target& target : targets()) names.push_back(target.name);
  return names;
}

std::string_view instruction_set() { return active().load()->name; }

const Kernels& kernels() { return *active().load()->kernels; }

void use_instruction_set(std::string_view name) {
  active() = target_named("on this CPU, the instruction set", name);
}

}  // namespace fsad
