// Draws each canvas that page.py described, in the colours of the current theme.
"use strict";
{
  const PALETTE_SIZE = 10;
  const SHAPES = ["circle", "rectRot", "triangle", "rect"];
  const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const color = (index) => css(`--series-${index % PALETTE_SIZE}`);
  const plain = (value) => {
    const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : {};
    return value.toLocaleString("en-US", { maximumFractionDigits: 0, ...digits });
  };
  const UNITS = {
    number: plain,
    percent: (value) => `${plain(value * 100)}%`,
    dollars: (value) => `$${plain(value).replace(/\.\d$/, "$&0")}`,
    seconds: (value) => `${plain(value)} s`,
  };

  function scale(axis, values) {
    const whole = axis.unit === "number" && values.every(Number.isInteger);
    return {
      type: axis.log ? "logarithmic" : "linear",
      beginAtZero: !axis.log,
      max: axis.unit === "percent" && values.every((value) => value <= 1) ? 1 : undefined,
      title: { display: Boolean(axis.title), text: axis.title },
      border: { display: false },
      ticks: {
        maxTicksLimit: 7,
        maxRotation: 0,
        autoSkipPadding: 16,
        precision: whole ? 0 : undefined,
        callback: UNITS[axis.unit],
      },
    };
  }

  const intervals = {
    id: "intervals",
    beforeDatasetsDraw(chart) {
      const { ctx, scales } = chart;
      chart.data.datasets.forEach((dataset, index) => {
        if (!chart.isDatasetVisible(index)) return;
        for (const point of dataset.data.filter((each) => each.interval)) {
          const [low, high] = point.interval.map((end) => scales.y.getPixelForValue(end));
          ctx.fillStyle = `${dataset.borderColor}55`;
          ctx.fillRect(scales.x.getPixelForValue(point.x) - 1.5, high, 3, low - high);
        }
      });
    },
  };

  function xy(chart, canvas) {
    canvas.parentElement.style.height = `${300 + 10 * chart.series.length}px`;
    const points = chart.series.flatMap((series) => series.points);
    const datasets = chart.series.map((series, index) => {
      const guide = series.style === "guide";
      const dots = series.style === "dots";
      const number = series.color ?? index;
      const shade = guide ? css("--muted") : color(number);
      // Lines take turns with their markers, so one that lies under another still shows.
      const gap = Math.max(chart.series.length, Math.ceil(series.points.length / 12));
      const marked = (at) => series.points.length <= gap || at % gap === index;
      return {
        label: series.name,
        data: series.points,
        showLine: !dots,
        borderColor: shade,
        backgroundColor: shade,
        borderWidth: guide ? 1.5 : 2,
        borderDash: guide || number >= PALETTE_SIZE ? [5, 4] : [],
        pointStyle: guide ? "line" : SHAPES[number % SHAPES.length],
        pointRadius: dots ? 6 : guide ? 0 : series.points.map((_, at) => (marked(at) ? 4 : 0)),
        pointHoverRadius: dots ? 8 : guide ? 0 : 4,
        order: guide ? 1 : 0,
        clip: false,
      };
    });
    const label = ({ dataset, raw }) => {
      const place = `${UNITS[chart.x.unit](raw.x)}, ${UNITS[chart.y.unit](raw.y)}`;
      return `${dataset.label}: ${raw.note || place}`;
    };
    const scales = {
      x: scale(
        chart.x,
        points.map((point) => point.x),
      ),
      y: scale(
        chart.y,
        points.map((point) => point.y),
      ),
    };
    const options = { scales, interaction: { mode: "nearest", intersect: false } };
    return { type: "scatter", data: { datasets }, options, label, plugins: [intervals] };
  }

  function bar(chart, canvas) {
    const bars = chart.stacked ? 1 : chart.series.length;
    const legend = chart.series.length > 1 ? 24 + 10 * chart.series.length : 0;
    const height = 44 + legend + chart.labels.length * (10 + 14 * bars);
    canvas.parentElement.style.height = `${height}px`;
    const datasets = chart.series.map((series, index) => ({
      label: series.name,
      data: series.values,
      backgroundColor: color(index),
      borderRadius: 2,
      maxBarThickness: 16,
      minBarLength: chart.stacked ? 0 : 2, // so that 0 does not look like no value
    }));
    const values = chart.series.flatMap((series) => series.values).filter((v) => v !== null);
    const scales = {
      x: { ...scale(chart.x, values), stacked: chart.stacked },
      y: { stacked: chart.stacked, grid: { display: false }, ticks: { autoSkip: false } },
    };
    const label = ({ dataset, raw }) => `${dataset.label}: ${UNITS[chart.x.unit](raw)}`;
    const options = { indexAxis: "y", scales };
    return { type: "bar", data: { labels: chart.labels, datasets }, options, label };
  }

  function draw(canvas) {
    const chart = JSON.parse(canvas.dataset.chart);
    const { label, options, ...config } = { xy, bar }[chart.kind](chart, canvas);
    const legend = {
      display: chart.series.length > 1 || chart.kind === "xy",
      position: "bottom",
      labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8 },
    };
    const plugins = { legend, tooltip: { callbacks: { label } } };
    const common = { animation: false, maintainAspectRatio: false, layout: { padding: 8 } };
    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, { ...config, options: { ...common, ...options, plugins } });
  }

  function drawAll() {
    Chart.defaults.color = css("--muted");
    Chart.defaults.borderColor = css("--line");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    document.querySelectorAll("canvas[data-chart]").forEach(draw);
  }

  addEventListener("themechange", drawAll);
  drawAll();
}
