import { readData, whenNear } from "./data.js";
import { themed } from "./chart-theme.js";

const CONFIG = { displayModeBar: false, scrollZoom: false, showTips: false };
let plotly, loading;

const beside = (name) => import.meta.url.replace(/[^/]*$/, name);

async function loadPlotly() {
  const script = document.createElement("script");
  script.src = await (globalThis.labkitPlotly?.() ?? beside("plotly.min.js"));
  const known = [...document.styleSheets];
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { onload, onerror }));
  });
  // Instant navigation empties <head> of Plotly's styles, so keep a copy that it cannot reach.
  const copy = new CSSStyleSheet();
  const added = [...document.styleSheets].filter((sheet) => !known.includes(sheet) && !sheet.href);
  copy.replaceSync(added.flatMap((sheet) => [...sheet.cssRules].map((r) => r.cssText)).join(""));
  document.adoptedStyleSheets.push(copy);
  plotly = globalThis.Plotly;
}

class Chart extends HTMLElement {
  #figure;
  #text;
  #plot;
  #frame;
  #width;
  #observer = new ResizeObserver(() => this.clientWidth !== this.#width && this.#drawSoon());

  async connectedCallback() {
    if (!(plotly && this.closest(".lk-view"))) await whenNear(this);
    try {
      const [figure] = await Promise.all([readData(this), (loading ??= loadPlotly())]);
      this.#figure ??= figure;
      if (!this.isConnected) return;
      this.#observer.observe(this);
      this.#drawSoon();
    } catch {
      if (!plotly) loading = null;
      this.dataset.state = "failed";
    }
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    if (this.#plot) plotly.purge(this.#plot);
  }

  update(fresh) {
    const text = fresh.lastChild.textContent;
    if (text === this.#text) return;
    this.#text = text;
    this.#figure = JSON.parse(text);
    this.ariaLabel = this.firstChild.textContent = fresh.ariaLabel;
    this.style.cssText = fresh.style.cssText;
    this.#drawSoon();
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.draw());
  }

  async draw() {
    this.#width = this.clientWidth;
    if (!plotly || !this.#figure || !this.#width) return;
    this.#plot ??= this.appendChild(document.createElement("div"));
    this.#plot.ariaHidden = true;
    // Plotly would fetch the outlines of countries from its own host.
    const config = { ...CONFIG, topojsonURL: beside("topojson/") };
    try {
      await plotly.react(this.#plot, { ...themed(this.#figure, this), config });
      this.dataset.state = "drawn";
    } catch {
      this.dataset.state = "failed";
    }
  }

  asText() {
    const round = (value) => (typeof value === "number" ? +value.toPrecision(4) : value);
    const lines = (this.#plot?._fullData ?? [])
      .filter(({ x, y, hoverinfo }) => x && y?.length <= 50 && hoverinfo !== "skip")
      .map(({ name, x, y }) => {
        const points = Array.from(y, (value, i) => `(${round(x[i])}, ${round(value)})`);
        return `${name.replace(/^trace \d+$/, "Points")}: ${points.join(" ")}`;
      });
    return [this.ariaLabel, ...lines].join("\n");
  }
}

customElements.define("lk-chart", Chart);

const redraw = () => document.querySelectorAll("lk-chart").forEach((chart) => chart.draw());
matchMedia("print").addEventListener("change", redraw);
// JupyterLab hides its page for a frame while the theme changes.
new MutationObserver(() => requestAnimationFrame(redraw)).observe(document.body, {
  attributeFilter: ["data-md-color-scheme", "data-jp-theme-light", "data-vscode-theme-kind"],
});
