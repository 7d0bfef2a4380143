// Starts labkit's modules from their text, once for all the outputs of a notebook.
const sources = JSON.parse("SOURCES");
const urls = {};

function urlOf(name) {
  const text = sources[name].replace(/"\.\/([\w-]+\.js)"/g, (_, other) => `"${urlOf(other)}"`);
  return (urls[name] ??= URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
}

globalThis.labkitModules ??= import(urlOf("labkit.js"));
