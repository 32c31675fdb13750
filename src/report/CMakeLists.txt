# In this order they make one style sheet and one script.
set(styles page.css charts.css network_map.css)
set(scripts elements.js scales.js plot.js heat_map.js traces.js line_chart.js network_map.js start.js)
list(TRANSFORM styles PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/assets/)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/assets/)
set(assets ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
add_custom_command(OUTPUT ${assets}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${assets} "-DSTYLES=${styles}" "-DSCRIPTS=${scripts}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${styles} ${scripts}
  VERBATIM)

gapless_layer(report
  SOURCES
    layout.cpp loads_page.cpp network_map.cpp route_page.cpp
    accuracy_sections.cpp audit_page.cpp bins.cpp chart_data.cpp charts.cpp column_views.cpp
    columns_section.cpp fills.cpp holes_section.cpp html.cpp page.cpp words.cpp write_report.cpp
    anomalies_page.cpp separation_page.cpp picture.cpp ${assets}
  USES gapless_io
  PRIVATE gapless_network_io fmt::fmt)
