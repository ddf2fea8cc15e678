// tidepool-client: the frame loop, signals and exit codes.
#include <algorithm>
#include <cmath>
#include <csignal>
#include <iostream>
#include <thread>
#include <utility>

#include "common/platform/system.hpp"
#include "tidepool/token.hpp"
#include "tools/bots/client_group.hpp"
#include "tools/bots/event_json.hpp"
#include "tools/shared/start_client.hpp"

namespace tidepool::apps {
namespace {

using namespace std::chrono_literals;

constexpr Time kStatusInterval = 5s;
constexpr Time kShortFrame = 10ms;  ///< The frame time while connecting and disconnecting.
/// Long enough for a disconnect to be acknowledged, or sent again, on an ordinary link.
constexpr Time kPartingTime = 1s;
/// Below this fraction of the tick rate, the load on the server is not what was asked for.
constexpr double kLeastPace = 0.9;

volatile std::sig_atomic_t caught_signal = 0;

struct Outcome {
  int exit_code;
  std::string message;
};

void say(const std::string& line) { std::cerr << "tidepool-client: " + hide_secrets(line) + "\n"; }

bool print(const std::string& text) { return text.empty() || (std::cout << text << std::flush); }

/// Returns nothing while the run goes on.
std::optional<Outcome> find_end(const ClientGroup& group, const Arguments& arguments, Time elapsed) {
  const std::string& address = arguments.client.address;
  if (const Disconnect* why = group.ending()) {
    if (why->reason == DisconnectReason::shutdown) return Outcome{0, address + " shut down: " + why->message};
    return Outcome{1, address + ": " + std::string(to_string(why->reason)) + ": " + why->message};
  }
  if (caught_signal != 0) return Outcome{0, caught_signal == SIGINT ? "left on SIGINT" : "left on SIGTERM"};
  if (!arguments.duration || elapsed < *arguments.duration) return {};
  if (group.count(ConnectionState::connecting) > 0) return Outcome{1, address + ": no answer came within --duration"};
  return Outcome{0, "left at the end of --duration"};
}

/// The bots that are left play on, but the run fails in the end, so that a load test never quietly runs short.
Outcome with_losses(Outcome outcome, const ClientGroup& group) {
  if (group.size() == 1 || group.lost() == 0) return outcome;
  return {1,
          outcome.message + "; lost " + std::to_string(group.lost()) + " of " + std::to_string(group.size()) + " bots"};
}

std::string joined_line(const ClientGroup& group, const Arguments& arguments) {
  std::string line = "joined " + json_string(group.manifest()->game) + " at " + arguments.client.address;
  if (arguments.bots > 0) line += ", bots " + std::to_string(group.size() - group.lost());
  return group.lost() > 0 ? line + " of " + std::to_string(group.size()) : line;
}

Outcome play(ClientGroup& group, const Arguments& arguments) {
  const Time start = steady_now();
  Time deadline = start;
  Time last_status = start;
  int frames = 0;
  bool all_joined = false, recording = arguments.record.has_value();
  while (true) {
    const Time now = steady_now();
    if (!print(group.step(now))) return {1, "cannot write to standard output"};
    if (group.size() > 1) std::ranges::for_each(group.report_losses(), say);
    if (auto outcome = find_end(group, arguments, now - start)) return with_losses(*outcome, group);

    if (const Error* error = group.first().recording_error(); error != nullptr && std::exchange(recording, false))
      say("the recording has stopped: " + error->message);
    const Manifest* manifest = group.manifest();
    if (!all_joined && group.count(ConnectionState::joined) + group.lost() == group.size()) {
      all_joined = true;
      say(joined_line(group, arguments));
    }
    if (now - last_status >= kStatusInterval) {
      say(group.status(now - last_status));
      const double rate = std::exchange(frames, 0) / std::chrono::duration<double>(now - last_status).count();
      if (manifest != nullptr && rate < kLeastPace * manifest->tick_rate) {
        say("warning: this process cannot keep up, and plays " + std::to_string(std::lround(rate)) + " of the game's " +
            std::to_string(manifest->tick_rate) + " ticks a second; give it fewer --bots or --mirrors");
      }
      last_status = now;
    }
    ++frames;
    // A frame is one of the server's ticks. Missed frames are not made up: the server would drop their inputs.
    deadline = std::max(deadline + (manifest != nullptr ? Time(1s) / manifest->tick_rate : kShortFrame), now);
    std::this_thread::sleep_for(deadline - steady_now());
  }
}

/// Succeeds however the recorded session ended, unless the file is damaged.
Outcome play_back(ClientGroup& group, const Arguments& arguments) {
  Replay& replay = *group.first().replay();
  if (arguments.seek) replay.seek(*arguments.seek);
  if (arguments.speed > 0) (void)replay.set_speed(arguments.speed);
  const Time end = arguments.duration ? replay.position() + *arguments.duration : Time::max();
  while (caught_signal == 0 && replay.position() < end) {
    if (arguments.speed == 0) replay.step();
    if (!print(group.step(arguments.speed > 0 ? steady_now() : replay.position())))
      return {1, "cannot write to standard output"};
    if (const Disconnect* why = group.ending()) {
      if (why->reason == DisconnectReason::bad_recording) return {2, why->message};
      return {0, "the replay is over (" + std::string(to_string(why->reason)) + "): " + why->message};
    }
    if (arguments.speed > 0) std::this_thread::sleep_for(kShortFrame / std::max(arguments.speed / 10, 1.0));
  }
  return {0, caught_signal != 0 ? "stopped by a signal" : "stopped at the end of --duration"};
}

/// False if the last events could not be printed.
bool part(ClientGroup& group) {
  group.disconnect();
  bool printed = print(group.step(steady_now()));
  for (const Time end = steady_now() + kPartingTime; group.closing() && steady_now() < end;) {
    std::this_thread::sleep_for(kShortFrame);
    printed = print(group.step(steady_now())) && printed;
  }
  return printed;
}

Outcome run(const Arguments& arguments) {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int caught) { caught_signal = caught; });
  detail::raise_file_limit();  // Each client takes a socket.
  auto group = ClientGroup::connect(arguments);
  if (!group) return {exit_code_of(group.error()), group.error().message};
  Outcome outcome = arguments.replay ? play_back(*group, arguments) : play(*group, arguments);
  if (group->manifest() != nullptr) say(group->summary());
  if (!part(*group) && outcome.exit_code == 0) return {1, "cannot write to standard output"};
  if (const Error* error = group->first().recording_error(); error != nullptr && outcome.exit_code == 0)
    return {1, "the recording is cut short: " + error->message};
  return outcome;
}

}  // namespace
}  // namespace tidepool::apps

int main(int argc, char** argv) {
  namespace apps = tidepool::apps;
  // If standard output is closed, the program must still disconnect from the server.
  tidepool::detail::prepare_process();
  const auto arguments = apps::read_arguments(argc, argv);
  if (!arguments) {
    apps::say(arguments.error().message);
    return 2;
  }
  if (!arguments->answer.empty()) return apps::print(arguments->answer) ? 0 : 1;
  const auto [exit_code, message] = apps::run(*arguments);
  apps::say(message);
  return exit_code;
}
