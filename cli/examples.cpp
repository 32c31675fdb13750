#include "examples.hpp"

#include <algorithm>
#include <array>

namespace gapless::cli {
namespace {

constexpr auto examples = std::to_array<std::string_view>({
    "generate traffic -o traffic.csv",
    "inspect traffic.csv",
    "fill traffic.csv -o filled.csv --report page.html --save traffic.model",
    "predict traffic.model traffic.csv -o filled.csv",
    "compare traffic.csv --effort fast",
    "anomalies traffic.csv --top 20 -o events.csv --report page.html",
    "separate traffic.csv -o clean.csv --sparse rest.csv",
    "mask traffic.csv --key-file my.key -o masked.npy",
    "unmask completed.npy --key-file my.key --original traffic.csv -o filled.csv",
    "audit traffic.csv --report page.html",
    "serve --port 8750",
    "identity -o alice.key",
    "group alice.pub bob.pub carol.pub -o group.json",
    "federate mine.csv --server http://127.0.0.1:8750 --group group.json --identity alice.key -o "
    "filled.csv",
    "map ports.csv --rules rules.csv -o routers.csv",
    "load filled.csv --network links.csv --fail r1,r2 -o loads.csv",
    "route trips.csv --period 1d --slot 5m --from r1 --start 2024-02-01T07:30 --horizon 1h",
    "features links.csv --vertices vertices.csv",
    "devices --json",
});

}  // namespace

std::string_view example_of(std::string_view command) {
  const auto* found = std::ranges::find(examples, command, [](std::string_view example) {
    return example.substr(0, example.find(' '));
  });
  return found == examples.end() ? command : *found;
}

}  // namespace gapless::cli
