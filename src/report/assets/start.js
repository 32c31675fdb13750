const CHARTS = { "heat-map": HeatMap, "line-chart": LineChart, "network-map": NetworkMap };

for (const figure of document.querySelectorAll("figure[data-chart]")) {
  new CHARTS[figure.dataset.chart](figure, JSON.parse(figure.querySelector("script").textContent));
}
