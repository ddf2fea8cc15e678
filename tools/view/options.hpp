// The command line of tidepool-view.
#pragma once

#include "tidepool/client.hpp"
#include "tools/view/settings.hpp"

namespace tidepool::view {

struct Options {
  std::string answer{};  ///< The text for `--help` or `--version`. If there is one, print it and exit.
  ClientOptions client{.name = "player", .delivery = Delivery::on_render_time};
  Settings settings{};
  int width = 1280, height = 720;
  std::optional<Time> duration{};
  std::optional<Time> cut_at{};  ///< From the start.
  Time cut_for = std::chrono::seconds(5);
  std::string screenshot{};
  std::optional<std::string> record{};
  std::optional<std::string> replay{};
  std::optional<Time> seek{};
  double speed = 1;
  bool paused = false;

  /// The recording's path, or the server's address.
  [[nodiscard]] const std::string& source() const { return replay ? *replay : client.address; }
};

/// Fails with `invalid_argument`.
Result<Options> read_options(int argc, const char* const* argv);

}  // namespace tidepool::view
