set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# The shared library does not export the hooks that stop a slow match.
find_library(RE2_ARCHIVE libre2.a REQUIRED)
set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_LINK_LIBRARIES ${RE2_ARCHIVE})
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

# cctz ships neither a CMake config nor a pkg-config file.
find_library(CCTZ_LIBRARY cctz REQUIRED)
add_library(cctz::cctz UNKNOWN IMPORTED)
set_target_properties(cctz::cctz PROPERTIES IMPORTED_LOCATION ${CCTZ_LIBRARY})
