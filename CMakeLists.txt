cmake_minimum_required(VERSION 3.25)
project(gate-operator VERSION 0.1.0 LANGUAGES C CXX)

option(GATE_TESTS "Build the unit tests" OFF)
option(GATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GATE_FUZZ "Build the libFuzzer program" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

gate_library(reactor Boost::json fmt::fmt PRIVATE spdlog::spdlog OpenSSL::SSL Boost::url)
gate_library(k8s gate_reactor PRIVATE yaml-cpp Boost::url OpenSSL::Crypto cctz::cctz)
gate_library(targets gate_k8s PRIVATE PkgConfig::re2)
gate_library(gates gate_targets PRIVATE cctz::cctz)
gate_library(pods gate_gates)
gate_library(promotion gate_gates PRIVATE OpenSSL::Crypto cctz::cctz)
gate_library(mirror gate_k8s PRIVATE OpenSSL::Crypto)
gate_library(operator gate_pods gate_promotion gate_mirror PRIVATE CLI11::CLI11 PkgConfig::prometheus)
gate_program(gate-operator operator)
gate_library(cli gate_promotion PRIVATE CLI11::CLI11)
gate_program(kubectl-gate cli)

add_subdirectory(bench)
include(cmake/Install.cmake)

if(GATE_FUZZ)
  include(cmake/Fuzz.cmake)
endif()

if(GATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
