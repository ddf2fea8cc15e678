// The command line of tidepool-client.
#pragma once

#include <optional>
#include <string>

#include "tidepool/client.hpp"

namespace tidepool::apps {

struct Arguments {
  std::string answer{};  ///< The text for `--help` or `--version`. If there is one, print it and exit.
  ClientOptions client{};
  std::uint32_t bots = 0;     ///< Zero is one passive mirror.
  std::uint32_t mirrors = 8;  ///< So many bots mirror the world, and the rest see it through them.
  std::optional<Time> duration{};
  bool json = false;
  std::uint64_t seed = 1;
  std::optional<std::string> record{};
  std::optional<std::string> replay{};
  std::optional<Time> seek{};
  double speed = 0;  ///< A replay's speed. Zero is as fast as possible.
};

/// Fails with `invalid_argument`.
Result<Arguments> read_arguments(int argc, const char* const* argv);

}  // namespace tidepool::apps
