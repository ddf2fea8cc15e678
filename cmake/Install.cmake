# What `cmake --install` and CPack put where. Each install component is one Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tidepool)

# The other projects' libraries that each part links, by the names of their files.
set(client_needs capnp kj sodium)
set(server_needs Recast Detour spdlog fmt ssl crypto prometheus-cpp-core)
if(NOT WIN32)
  list(APPEND server_needs tomlplusplus tinygltf)
endif()

# Installs one component of find_package: its targets, their headers, and a file for pkg-config. The targets are in
# the order of linking.
function(tidepool_install_part part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ABOUT;REQUIRES" "TARGETS;NEEDS")
  install(TARGETS ${arg_TARGETS} EXPORT ${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
    ARCHIVE COMPONENT development
    RUNTIME COMPONENT library
    LIBRARY COMPONENT library NAMELINK_COMPONENT development)
  install(EXPORT ${part} NAMESPACE tidepool:: FILE tidepool-${part}.cmake DESTINATION ${config_folder}
    COMPONENT development)
  set(libraries "")
  foreach(target IN LISTS arg_TARGETS)
    string(REPLACE tidepool_ "" short ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${short})
    get_target_property(headers ${target} TIDEPOOL_HEADERS)
    if(headers)
      list(TRANSFORM headers APPEND /)
      install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT development)
    endif()
    string(APPEND libraries " -l$<TARGET_FILE_BASE_NAME:${target}>")
  endforeach()
  foreach(library IN LISTS arg_NEEDS)
    string(APPEND libraries " -l${library}")
  endforeach()

  # Relative to the file itself, so that the installation can be moved.
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(file ${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/tidepool-${part}.pc)
  file(GENERATE OUTPUT ${file} CONTENT "libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${to_headers}

Name: tidepool-${part}
Description: ${arg_ABOUT}
Version: ${PROJECT_VERSION}
Requires: ${arg_REQUIRES}
Cflags: -I\${includedir} -ffp-contract=off
Libs: -L\${libdir}${libraries}
")
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endfunction()

target_link_libraries(tidepool_proto INTERFACE $<INSTALL_INTERFACE:tidepool::client_needs>)
tidepool_install_part(common ABOUT "What Tidepool's server and client share"
  TARGETS tidepool_common tidepool_proto NEEDS ${client_needs} ${tidepool_system_libraries})
tidepool_install_part(client ABOUT "Tidepool's client SDK, for C++20" TARGETS tidepool_client REQUIRES tidepool-common)
tidepool_install_part(c ABOUT "Tidepool's client SDK, for C" TARGETS tidepool_c)
if(TIDEPOOL_BUILD_SERVER)
  foreach(target tidepool_config tidepool_http)
    target_link_libraries(${target} INTERFACE $<INSTALL_INTERFACE:tidepool::server_needs>)
  endforeach()
  tidepool_install_part(server ABOUT "Tidepool's server, for C++20"
    TARGETS tidepool_server tidepool_http tidepool_config NEEDS ${server_needs} REQUIRES tidepool-common)
endif()
if(TARGET tidepool_testing)
  tidepool_install_part(testing ABOUT "Tidepool's soak, for a game's own rules" REQUIRES "tidepool-server tidepool-client"
    TARGETS tidepool_testing tidepool_audit tidepool_soak_reports tidepool_model)
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/tidepool-config.cmake.in tidepool-config.cmake @ONLY)
# A program that was written for one release works with every later one.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/tidepool-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tidepool-config.cmake ${PROJECT_BINARY_DIR}/tidepool-config-version.cmake
  DESTINATION ${config_folder} COMPONENT development)
install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT development)
foreach(component library programs tools)
  install(FILES ${enet_source}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/${component} RENAME ENet-LICENSE
    COMPONENT ${component})
endforeach()
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT development PATTERN build EXCLUDE)

if(TIDEPOOL_BUILD_APPS)
  install(TARGETS tidepool-server tidepool-client tidepool-ctl COMPONENT programs)
  install(DIRECTORY examples/arena/game/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tidepool/arena COMPONENT programs)
  # The play page is there once `./dev package web` has made it.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tidepool/web DESTINATION ${CMAKE_INSTALL_DATADIR}/tidepool OPTIONAL
    COMPONENT programs)
  foreach(tool tidepool-soak tidepool-view)
    if(TARGET ${tool})
      install(TARGETS ${tool} COMPONENT tools)
    endif()
  endforeach()
endif()

if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_SYSTEM_NAME windows-x64)
else()
  set(CPACK_GENERATOR DEB)
endif()
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tidepool project")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME tidepool)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "The dedicated server, its bots and tidepool-ctl.")
set(CPACK_DEBIAN_TOOLS_PACKAGE_NAME tidepool-tools)
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "The window and the soak.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtidepool0)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The client as a shared library with a C ABI.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libtidepool-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, static libraries, docs and examples.")
set(packages "libtidepool0 (= ${PROJECT_VERSION})" libcapnp-dev libsodium-dev)
if(TIDEPOOL_BUILD_SERVER)
  list(APPEND packages libtomlplusplus-dev libtinygltf-dev librecast-dev libspdlog-dev libssl-dev prometheus-cpp-dev)
endif()
list(JOIN packages ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)
include(CPack)
