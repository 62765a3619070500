find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# Makes the program <folder>-test of tests/<folder>. The other arguments are what it links.
function(gate_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/fuzz/main\\.cpp$")
  add_executable(${folder}-test ${sources})
  target_include_directories(${folder}-test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${folder}-test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  add_test(NAME ${folder} COMMAND ${folder}-test --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endfunction()

gate_test(fuzz gate_gates)
gate_test(reactor gate_reactor)
gate_test(k8s gate_k8s)
gate_test(targets gate_targets PkgConfig::re2)
gate_test(gates gate_gates)
gate_test(cli gate_cli)
gate_test(mirror gate_mirror)
gate_test(sim gate_pods gate_promotion)
gate_test(promotion gate_promotion)
