// The files of `load`, `route` and `map`.
#include "fuzz/target.hpp"
#include "gapless/mapping_files.hpp"
#include "gapless/network_files.hpp"

namespace gapless::fuzz {
namespace {

constexpr const char* gml = R"(graph [ directed 0 # a comment
  node [ id 0 label "A &amp; B" Longitude 1.5 Latitude -2 graphics [ x 1 ] ]
  node [ id 1 label "C" Longitude 3 Latitude 4e1 ]
  edge [ source 0 target 1 weight 2.5 capacity 10 ] ])";

constexpr const char* graphml = R"(<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="weight" attr.type="double"><default>1</default></key>
<key id="l" for="node" attr.name="label"/>
<graph edgedefault="directed"><node id="a"><data key="l">A</data></node><node id="b"/>
<edge source="a" target="b" directed="false"><data key="w">2</data></edge></graph></graphml>)";

constexpr const char* tntp_links = R"(<NUMBER OF ZONES> 2
<NUMBER OF NODES> 3
<FIRST THRU NODE> 3
<NUMBER OF LINKS> 2
<END OF METADATA>
~ init term capacity length free_flow_time b power speed toll type ;
 1 3 100 1 2 0.15 4 0 0 1 ;
 3 2 100 1 2 0.15 4 0 5 1 ;
)";

constexpr const char* tntp_demand = R"(<NUMBER OF ZONES> 2
<TOTAL OD FLOW> 30.0
<END OF METADATA>
Origin 1
 1 : 0.0; 2 : 10.0;
Origin 2
 1 : 20;
)";

Seeds network_seeds() {
  return {gml,
          graphml,
          tntp_links,
          "source,target,cost,capacity,alpha,beta\na,b,1,10,0.15,4\nb,a,2,,0,1\n",
          "node,x,y\na,1,2\nb,3,4\n",
          "Node X Y ;\n1 10 20 ;\n2 30 40 ;\n"};
}

void read_network_file(std::string_view bytes) {
  const std::string path = as_file(bytes);
  if (!is_accepted([&] { read_network(context(), path); })) read_nodes(context(), path);
}

constexpr const char* map_values = "id,in,out\na,1,2\nb,3.5,\nc,-4,9007199254740993\n";
constexpr const char* map_rules = "source,target,weight,op\na,x,2,sum\nb,x,1,sum\nx,y,1,max\n";

Seeds flow_seeds() {
  return {std::string("d") + tntp_demand,
          "dtime,source,target,value\n2024-03-01 00:00,a,b,1\n2024-03-01 00:05,b,a,2.5\n",
          "dtime,a->b,b->a\n1,1,\n2,3,4\n",
          "d,a,b\na,0,1\nb,2,0\n",
          "etime,source,target,value,end\n2024-03-01T08:00Z,a,b,2,2024-03-01T08:10Z\n",
          std::string("f") + map_values,
          std::string("g") + map_rules};
}

void read_flows(std::string_view bytes) {
  const unsigned kind = take_choice(bytes) % 4;
  const std::string path = as_file(bytes);
  if (kind == 0) {
    read_demand(context(), path);
  } else if (kind == 1) {
    read_trips(context(), path);
  } else {
    const std::string values = kind == 2 ? path : as_file(map_values, "values");
    const std::string rules = kind == 3 ? path : as_file(map_rules, "rules");
    Outputs outputs;
    map_files(context(), {.allows_unknown = true}, {{values}, rules, scratch("targets")}, outputs);
  }
}

}  // namespace

std::vector<Target> network_targets() {
  return {{"network", network_seeds, read_network_file}, {"flows", flow_seeds, read_flows}};
}

}  // namespace gapless::fuzz
