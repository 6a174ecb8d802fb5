# CPack runs this on the staged tree, before it packs.
set(prefix ${CPACK_TEMPORARY_DIRECTORY})

# The unit names the program in full, and nobody knows where an archive will be unpacked.
file(REMOVE_RECURSE ${prefix}/lib/systemd)

# `make package` has a flight build stand alone: the libraries from the environment that this names
# are copied in, and are looked for there.
if(NOT CPACK_ALIGHT_BUNDLE)
  return()
endif()
set(folder ${prefix}/lib/alight)
file(GLOB modules ${folder}/*.so)
file(REAL_PATH ${prefix}/lib/libalight.so library)

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW) # tidy paths, without a warning for each
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/alight LIBRARIES ${library} MODULES ${modules}
     RESOLVED_DEPENDENCIES_VAR needed POST_EXCLUDE_REGEXES "^(/usr)?/lib")
# They find each other: conda's libraries search their own folder.
file(COPY ${needed} DESTINATION ${folder} FOLLOW_SYMLINK_CHAIN)
execute_process(COMMAND ${CPACK_ALIGHT_BUNDLE}/bin/python ${CMAKE_CURRENT_LIST_DIR}/bundle.py ${folder}
                        ${prefix}/share/doc/alight/bundled ${CPACK_ALIGHT_BUNDLE} COMMAND_ERROR_IS_FATAL ANY)

foreach(file ${prefix}/bin/alight ${library} ${modules})
  cmake_path(GET file PARENT_PATH origin)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${origin} OUTPUT_VARIABLE way)
  file(RPATH_SET FILE ${file} NEW_RPATH $ORIGIN/${way})
endforeach()
