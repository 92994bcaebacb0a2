const figures = JSON.parse(document.getElementById("figures").textContent);

function draw() {
  const { color, backgroundColor } = getComputedStyle(document.querySelector("section"));
  document.querySelectorAll(".chart").forEach((chart, index) => {
    const { data, layout } = figures[index];
    const hoverlabel = { ...layout.hoverlabel, bgcolor: backgroundColor, font: { color } };
    const themed = { ...layout, font: { ...layout.font, color }, hoverlabel };
    Plotly.react(chart, data, themed, { responsive: true, displayModeBar: false });
  });
}

draw();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
