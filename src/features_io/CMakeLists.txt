gapless_layer(features_io
  SOURCES
    advice_outputs.cpp
    compress_rows.cpp conversions.cpp describe_files.cpp describe_structure.cpp edge_files.cpp
    feature_charts.cpp feature_images.cpp feature_names.cpp feature_page.cpp feature_tables.cpp
    id_layout.cpp id_pairs.cpp input_list.cpp market_matrix.cpp read_structure.cpp tns.cpp tns_entries.cpp
    tns_header.cpp
  USES gapless_io
  PRIVATE
    gapless_advice gapless_graph_features gapless_matrix_features gapless_network_io gapless_pictures
    gapless_report gapless_tensor_features fmt::fmt)
