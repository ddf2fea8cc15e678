// A manifest to and from its Cap'n Proto form. Reading throws what Cap'n Proto throws.
#pragma once

#include "common/codec/capnp.hpp"
#include "proto/manifest.capnp.h"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

void write_manifest(proto::Manifest::Builder out, const Manifest& manifest);
Manifest read_manifest(proto::Manifest::Reader in);

inline std::string to_std(capnp::Text::Reader text) { return {text.cStr(), text.size()}; }
inline capnp::Text::Reader to_capnp(const std::string& text) { return {text.c_str(), text.size()}; }

}  // namespace tidepool::detail
