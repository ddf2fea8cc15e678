# Included by the lint build alone.
add_library(tidy_scope MODULE ${CMAKE_CURRENT_LIST_DIR}/tidy_scope.cpp)
target_include_directories(tidy_scope SYSTEM PRIVATE /usr/lib/llvm-16/include)
target_compile_options(tidy_scope PRIVATE -std=c++20 -O0 -Wall -Wextra -Werror)
