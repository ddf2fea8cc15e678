# The settings that every target of the project shares.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(TIDEPOOL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
if(TIDEPOOL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Internal headers are named from the root, as in "common/wire/bits.hpp"; public ones as "tidepool/...".
function(tidepool_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
    # Both sides must round alike, on processors with a fused multiply-add too.
    -ffp-contract=off
    -fno-math-errno
    # Messages name sources from the root, wherever the checkout lies.
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
    # GCC 12 sees overlaps in std::string's operator+ that are not there.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${TIDEPOOL_WERROR}>:-Werror>)
endfunction()

function(tidepool_library target)
  add_library(${target} STATIC ${ARGN})
  tidepool_target(${target})
endfunction()

function(tidepool_program target)
  add_executable(${target} ${ARGN})
  tidepool_target(${target})
endfunction()
