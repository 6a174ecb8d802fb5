# libalight, its header, and the files by which pkg-config and CMake find them. Every path in those
# is relative, so the prefix may be chosen at install time and moved afterwards.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/alight)
install(TARGETS alight EXPORT alight INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/alight TYPE INCLUDE)
# For other runtimes.
install(FILES model/alight.onnx model/confirmer.onnx DESTINATION ${CMAKE_INSTALL_DATADIR}/alight)
install(FILES LICENSE TYPE DOC)
install(EXPORT alight NAMESPACE alight:: FILE alight-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(alight-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/alight-config-version.cmake DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE prefix_from_pkgconfig)
configure_file(cmake/alight.pc.in alight.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/alight.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The unit names the program in full, so it is made once the prefix is known.
if(ALIGHT_PROGRAM)
  install(FILES share/pad.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/alight)
  install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
    get_filename_component(bindir \"${CMAKE_INSTALL_BINDIR}\" ABSOLUTE BASE_DIR \"\${prefix}\")
    configure_file(\"${PROJECT_SOURCE_DIR}/share/alight-land.service.in\"
                   \"${PROJECT_BINARY_DIR}/alight-land.service\" @ONLY)")
  install(FILES ${PROJECT_BINARY_DIR}/alight-land.service DESTINATION lib/systemd/system)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/bundle.cmake)
  include(CPack)
endif()
