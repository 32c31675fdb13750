#pragma once

#include "backends/reference/reference.hpp"
#include "scale/stand_in.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {

inline Team team_of(int ranks, const std::string& kind = "cpu") {
  if (kind == "cuda") {
    return open_team({.device = DeviceKind::cuda, .gpus = std::vector<int>(ranks)}, 0);
  }
  Team team;
  for (int rank = 0; rank < ranks; ++rank) {
    team.push_back(kind == "reference"  ? open_reference_device()
                   : kind == "stand_in" ? std::make_unique<StandIn>()
                                        : open_cpu_device(1, chosen_instructions()));
  }
  return team;
}

/// Runs a test with each kind of device that `team_of` knows.
class OnTeams : public OnBackEnd {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") OnBackEnd::SetUp();
  }

  static Team team(int ranks) { return team_of(ranks, GetParam()); }
};

}  // namespace gapless::testing
