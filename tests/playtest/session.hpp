// A game of every kind of state, worked at random, with one client and the server each recording it.
#pragma once

#include <gtest/gtest.h>

#include "tests/playtest/journal.hpp"
#include "tests/support/rig.hpp"
#include "tools/soak/model/workload.hpp"
#include "tools/soak/run/soak_schema.hpp"

namespace tidepool::testing {

struct RecordedSession {
  struct Options {
    std::uint64_t seed = 1;
    LinkFaults faults{};
    std::uint32_t budget = 0;
    RecordingSink server_sink{};  ///< In place of `server_file`.
    bool server_records = true;
  };

  /// One poll of the client.
  struct Poll {
    Time at{};  ///< In its recording.
    Text events{};
    Text state{};  ///< Only for every `kStateEvery`th.
  };
  static constexpr std::size_t kStateEvery = 47;

  explicit RecordedSession(const Options& options);

  /// The workload goes on for so long.
  void play(int ticks);
  /// The server shuts down, and the client hears of it.
  void finish();

  Bytes client_file, server_file;
  Schema schema;
  SoakSchema own{schema};
  Rig rig;
  Workload workload;
  ListWorkload list_workload;
  Seat& seat;
  std::vector<Poll> polls;

 private:
  void step();

  std::optional<Time> first_poll_;
};

/// The chunks of a recording that have that kind, as offsets into it.
std::vector<std::size_t> find_chunks(const Bytes& file, std::string_view kind);

/// Steps a replay to its end.
Text play_through(Client& client);
/// Both polls of a seek.
void seek_now(Client& client, Time position);

}  // namespace tidepool::testing
