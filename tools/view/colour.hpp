// The window's colours.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace tidepool::view {

/// Red in the lowest byte and opacity in the highest, as Dear ImGui has it.
using Colour = std::uint32_t;

/// From 0xRRGGBB.
constexpr Colour rgb(std::uint32_t hex) { return 0xff000000U | (hex & 0xffU) << 16U | (hex & 0xff00U) | hex >> 16U; }

constexpr Colour mix(Colour from, Colour to, float fraction) {
  const auto weight = static_cast<Colour>(std::clamp(fraction, 0.0F, 1.0F) * 256);
  Colour mixed = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    mixed |= ((from >> shift & 0xffU) * (256 - weight) + (to >> shift & 0xffU) * weight) / 256 << shift;
  }
  return mixed;
}

constexpr Colour faded(Colour colour, float opacity) { return mix(colour & 0xffffffU, colour, opacity); }

inline constexpr Colour kNight = rgb(0x0a0f16), kFloor = rgb(0x1a2633), kShade = rgb(0x111a24), kPeak = rgb(0x7791a8);
inline constexpr Colour kInk = rgb(0xe8eef4), kDimInk = rgb(0x8b9bab);
inline constexpr Colour kGood = rgb(0x5fd68a), kWarning = rgb(0xffc857), kBad = rgb(0xff5d5d);
inline constexpr Colour kOwnColour = rgb(0x2ee6c5), kPlayerColour = rgb(0x5aa2ff);

/// The colour for a fraction of full health.
constexpr Colour health_colour(float fraction) {
  return fraction > 0.5F ? mix(kWarning, kGood, fraction * 2 - 1) : mix(kBad, kWarning, fraction * 2);
}

inline constexpr std::array kTeamColours{kPlayerColour, rgb(0xff6b81), rgb(0xa3e635), rgb(0xc792ff), rgb(0xffd166)};
inline constexpr std::array kAiColours{rgb(0xffa23e), rgb(0xff5d6c), rgb(0xd96bff), rgb(0xe3d04a), rgb(0xff8fc7)};
inline constexpr std::array kThingColours{rgb(0xb6f05a), rgb(0x6fd3ff), rgb(0xff7ab8), rgb(0xffe28a), rgb(0xb9a3ff)};
inline constexpr std::array kFireColours{rgb(0xffe9a8), rgb(0xffc35c), rgb(0xff8a4c)};

}  // namespace tidepool::view
