# Turns src/targets/catalogue/*.yaml into generated/catalogue.inc, which catalogue.cpp includes.
# Each file is listed with its API groups, so that a program parses only the files that it needs.
file(GLOB catalogue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/targets/catalogue/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalogue})

set(entries "")
foreach(path IN LISTS catalogue)
  file(READ ${path} text)
  string(REGEX MATCHALL " group: [-a-z0-9.]+" groups "${text}")
  list(REMOVE_DUPLICATES groups)
  string(REPLACE " group:" "" groups "${groups}")
  string(REPLACE ";" "" groups "${groups}")
  string(APPEND entries "{\"${groups} \", R\"yaml(${text})yaml\"},\n")
endforeach()

set(GATE_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${GATE_GENERATED}/catalogue.inc CONTENT "@entries@" @ONLY)
