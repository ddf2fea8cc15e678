#include "tests/fuzz/target.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

namespace tidepool::fuzz {
namespace {

std::vector<Target>& registered() {
  static std::vector<Target> all;
  return all;
}

}  // namespace

Registration::Registration(const Target& target) { registered().push_back(target); }

const std::vector<Target>& targets() { return registered(); }

void require(bool holds, std::string_view what) {
  if (holds) return;
  std::fprintf(stderr, "fuzz: it is not true that %s\n", std::string(what).c_str());
  std::abort();
}

Bytes source_file(const std::string& path) {
  std::ifstream file(TIDEPOOL_SOURCE "/" + path, std::ios::binary);
  require(file.is_open(), path + " can be read");
  return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

std::vector<Bytes> source_files(const std::string& folder) {
  std::set<std::string> paths;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(TIDEPOOL_SOURCE "/" + folder, missing))
    paths.insert(folder + "/" + entry.path().filename().string());
  std::vector<Bytes> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(source_file(path));
  return files;
}

}  // namespace tidepool::fuzz
