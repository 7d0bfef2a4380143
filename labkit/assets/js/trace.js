import { textOf } from "./copy.js";
import { readData, whenNear } from "./data.js";
import { morph } from "./morph.js";
import { Player } from "./player.js";
import { unpack } from "./store.js";

class Trace extends Player {
  get count() {
    return this.run?.steps.length ?? +this.part("input").max;
  }

  all(selector) {
    return [...this.querySelectorAll(selector)];
  }

  async connectedCallback() {
    super.connectedCallback();
    this.onclick = ({ target }) => {
      if (target.type === "radio") this.choose();
      if (target.matches(".lk-tabs *")) this.open(+target.value);
    };
    await whenNear(this);
    try {
      this.data = await readData(this);
    } catch {
      this.querySelector(".lk-caption").textContent = "The replay did not load. Reload the page.";
    }
    this.choose();
  }

  choose() {
    if (!this.data) return;
    const wasAtEnd = this.step && this.step === this.count - 1;
    let index = 0;
    for (const group of this.all("[role=radiogroup]")) {
      const radios = [...group.querySelectorAll("input")];
      index = index * radios.length + radios.findIndex((radio) => radio.checked);
    }
    this.run = this.data.variants[index];
    morph(this.querySelector(".lk-files"), unpack(this.data.html, this.run.files));
    if (wasAtEnd) this.wanted = this.count - 1;
    this.draw();
  }

  open(file) {
    this.all(".lk-tabs *").forEach((tab, i) => (tab.ariaPressed = i === file));
    this.all(".lk-source").forEach((source, i) => source.classList.toggle("lk-now", i === file));
  }

  show() {
    if (!this.run) return;
    const [file, first, end, printed, detail] = this.run.steps[this.step];
    const source = this.all(".lk-source")[file];
    const lines = [...source.children].slice(first, end);
    for (const old of this.all(".lk-source [aria-current]")) old.ariaCurrent = null;
    for (const line of lines) line.ariaCurrent = "step";
    this.open(file);
    const top = lines[0].offsetTop - source.scrollTop;
    const bottom = lines.at(-1).offsetTop + lines.at(-1).offsetHeight - source.scrollTop;
    if (top < 0 || bottom > source.clientHeight) {
      source.scrollTop += top - source.clientHeight / 3;
    }
    morph(this.querySelector(".lk-detail > div"), unpack(this.data.html, detail));
    for (const output of this.all(".lk-printed pre")) {
      output.textContent = this.run.output.slice(0, printed);
      output.scrollTop = output.scrollHeight;
    }
    return this.querySelector(".lk-caption");
  }

  asText() {
    const files = this.all(".lk-source").map((source) => [
      `# ${source.ariaLabel}`,
      ...[...source.children].map((line) => line.textContent + (line.ariaCurrent ? "  # <- here" : "")),
    ]);
    const now = this.all(".lk-detail > div, .lk-printed").map(textOf);
    return [...files.flat(), this.place, ...now].join("\n");
  }
}

customElements.define("lk-trace", Trace);
