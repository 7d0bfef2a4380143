// Gives <lk-chart> a URL for plotly.js, which a notebook keeps gzipped.
globalThis.labkitPlotly ??= async () => {
  const bytes = Uint8Array.from(atob("GZIPPED"), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "text/javascript;charset=utf-8" };
  return URL.createObjectURL(await new Response(stream, { headers }).blob());
};
