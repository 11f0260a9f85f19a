// The run-time choice of instruction set.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/jobs.h"

namespace fsad {

// Those that this CPU runs, slowest first.
std::vector<std::string_view> instruction_sets();

// The quickest, unless FSAD_ISA or use_instruction_set names another. Throws for a bad FSAD_ISA.
std::string_view instruction_set();
const Kernels& kernels();

void use_instruction_set(std::string_view name);

}  // namespace fsad
