cmake_minimum_required(VERSION 3.25)
project(raid LANGUAGES CXX)

if(NOT TARGET tidepool::client)
  find_package(tidepool 0.2 REQUIRED COMPONENTS client server testing)
endif()
find_package(SQLite3 REQUIRED)

add_executable(raid-server server.cpp)
target_link_libraries(raid-server PRIVATE tidepool::server SQLite::SQLite3)

add_executable(raid-client client.cpp)
target_link_libraries(raid-client PRIVATE tidepool::client)

add_executable(raid-soak soak.cpp)
target_link_libraries(raid-soak PRIVATE tidepool::testing SQLite::SQLite3)
