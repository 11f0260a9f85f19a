cmake_minimum_required(VERSION 3.18)
project(fsad_edge LANGUAGES CXX)

if(SKBUILD)
  set(is_wheel ON)
endif()
option(FSAD_PYTHON "Build the Python extension as well as the library" ${is_wheel})
option(FSAD_SANITIZE "Build with AddressSanitizer and UBSan (GCC and Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)  # For this folder alone, whatever the app around it uses.
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Fused multiply-adds would round differently from one instruction set to the next.
if(MSVC)
  add_compile_options(/W3 /permissive- /fp:precise)
  set(avx2_flags /arch:AVX2)
  set(avx512_flags /arch:AVX512)
else()
  add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
  set(avx2_flags -mavx2)
  set(avx512_flags -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()

if(FSAD_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,float-cast-overflow
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)  # The fuzzer's run-time lacks these two checks.
    add_compile_options(-fno-sanitize=function,vptr)
  endif()
endif()

add_library(fsad_core STATIC
  csrc/convert.cpp
  csrc/crop.cpp
  csrc/denoise.cpp
  csrc/dispatch.cpp
  csrc/frame.cpp
  csrc/lbp.cpp
  csrc/lbp_rows.cpp
  csrc/quality.cpp
  csrc/resampler.cpp
  csrc/taps.cpp)
add_library(fsad::core ALIAS fsad_core)
target_include_directories(fsad_core PUBLIC csrc)
target_compile_features(fsad_core PUBLIC cxx_std_17)

# Compiles the kernels once more, in namespace fsad::<isa>, on top of csrc/simd/<isa>.h.
function(add_instruction_set isa)
  string(TOUPPER ${isa} upper)
  add_library(fsad_${isa} OBJECT csrc/kernels/kernels.cpp)
  target_include_directories(fsad_${isa} PRIVATE csrc)
  target_compile_definitions(fsad_${isa} PRIVATE FSAD_ISA=${isa} FSAD_SIMD_HEADER="simd/${isa}.h")
  target_compile_options(fsad_${isa} PRIVATE ${${isa}_flags})
  target_sources(fsad_core PRIVATE $<TARGET_OBJECTS:fsad_${isa}>)
  target_compile_definitions(fsad_core PRIVATE FSAD_HAS_${upper})
endfunction()

# The compiler knows the target even where CMAKE_SYSTEM_PROCESSOR names the host.
include(CheckCXXSourceCompiles)
function(check_target condition result)
  check_cxx_source_compiles("#if ${condition}\nint main() {}\n#else\n#error\n#endif" ${result})
endfunction()
check_target("defined(__x86_64__) || defined(_M_X64)" FSAD_X86_64)
check_target("defined(__aarch64__) || defined(_M_ARM64)" FSAD_ARM64)

add_instruction_set(baseline)
if(FSAD_X86_64)
  # Short of AVX2's 16 registers, GCC 12 rebuilds constants inside loops; this makes it load them.
  include(CheckCXXCompilerFlag)
  set(load_constants -mtune-ctrl=^inter_unit_moves_to_vec)
  check_cxx_compiler_flag(${load_constants} FSAD_CAN_TUNE)
  if(FSAD_CAN_TUNE)
    list(APPEND avx2_flags ${load_constants})
  endif()
  add_instruction_set(avx2)
  add_instruction_set(avx512)
elseif(FSAD_ARM64)
  add_instruction_set(neon)
endif()

if(FSAD_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_native NO_EXTRAS csrc/python/module.cpp)
  target_link_libraries(_native PRIVATE fsad_core)
  install(TARGETS _native LIBRARY DESTINATION fsad_edge)
endif()
