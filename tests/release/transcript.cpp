#include "tests/release/transcript.hpp"

#include <fstream>

namespace tidepool::testing {
namespace {

constexpr int kStepsBetweenStates = 50;

void note_poll(const Client& client, int step, Text& heard) {
  std::ranges::move(sorted(events_of(client)), std::back_inserter(heard));
  if (step % kStepsBetweenStates == kStepsBetweenStates - 1 && client.state() == ConnectionState::joined)
    std::ranges::move(state_of(client), std::back_inserter(heard));
}

}  // namespace

Text read_lines(const std::filesystem::path& file) {
  std::ifstream in(file);
  Text lines;
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  if (lines.empty()) detail::fail(file.string() + " is missing or empty");
  return lines;
}

void write_lines(const std::filesystem::path& file, const Text& lines) {
  std::ofstream out(file);
  for (const std::string& line : lines) out << line << '\n';
}

Text hear_replay(const std::filesystem::path& recording) {
  Client client = *Client::open_replay(Schema(), recording.string());
  Text heard;
  for (int step = 0; client.state() != ConnectionState::disconnected; ++step) {
    client.replay()->step();
    client.poll({});
    note_poll(client, step, heard);
  }
  heard.push_back("end " + std::string(to_string(client.disconnect_reason()->reason)));
  return heard;
}

}  // namespace tidepool::testing
