import { addressed, remember } from "./address.js";
import { textOf } from "./copy.js";
import { readData, whenNear } from "./data.js";
import { morph } from "./morph.js";
import { unpack } from "./store.js";

/** Shows the stored state that its controls pick. */
export class Explore extends HTMLElement {
  #loading;
  #timer;
  #shown;
  #width;

  connectedCallback() {
    [this.form, this.view, this.foot] = this.children;
    this.form.onsubmit = () => false;
    this.form.oninput = () => this.go();
    this.form.onchange = () => this.#remember();
    this.form.onclick = ({ target }) => {
      if (target.matches(".lk-run")) this.#play(target);
      if (target.dataset.stop) this.jump(() => +target.dataset.stop);
    };
    this.foot.onclick = ({ target }) => {
      if (target.matches("[data-reset]")) this.jump(({ start }) => start);
      if (target.matches("[data-copy]")) this.#remember();
    };
    if (!this.follow(location, !scrollY && !location.hash)) whenNear(this).then(() => this.go());
  }

  disconnectedCallback() {
    this.#pause();
  }

  /** Go to the state that a URL names, if it names this panel. */
  follow(url, scroll) {
    const keyOf = addressed(this, url);
    if (!keyOf) return false;
    this.jump(({ name, keys, start }) => {
      const place = keys.indexOf(keyOf(name));
      return place < 0 ? start : place;
    }).then(() => scroll && this.scrollIntoView({ block: "nearest" }));
    return true;
  }

  async jump(placeOf) {
    await this.go(placeOf);
    this.#remember();
  }

  /** Stop playing, move each control to `placeOf(control)` if that is given, and show it. */
  async go(placeOf) {
    this.#pause();
    if (!this.data && !(await this.#load())) return;
    for (const control of placeOf ? this.data.controls : []) {
      const [input, place] = [this.#input(control), placeOf(control)];
      if (input.type === "checkbox") input.checked = place;
      else input.value = place;
    }
    this.#show();
  }

  async #load() {
    this.view.ariaBusy = true;
    this.data = await (this.#loading ??= readData(this).catch(() => (this.#loading = null)));
    this.view.ariaBusy = false;
    this.foot.children[1].textContent = this.data ? "" : "The other settings did not load.";
    // Never leave the controls saying one thing and the picture another.
    if (!this.data) this.form.reset();
    return this.data;
  }

  #input({ name }) {
    return this.form.elements[`.${name}`];
  }

  #place(control) {
    const input = this.#input(control);
    return +(input.type === "checkbox" ? input.checked : input.value);
  }

  #show() {
    const { controls } = this.data;
    let [index, first] = [0, 0];
    controls.forEach((control, i) => {
      const { texts, start } = control;
      const place = this.#place(control);
      index = index * texts.length + place;
      first = first * texts.length + start;
      this.form.children[i].querySelector(".lk-value").textContent = texts[place];
      if (this.#input(control).type === "range") this.#input(control).ariaValueText = texts[place];
    });
    for (const button of this.form.querySelectorAll("[data-stop]")) {
      button.ariaPressed = +button.dataset.stop === index;
    }
    this.foot.firstChild.ariaDisabled = index === first;
    if (index !== (this.#shown ?? first)) {
      // The view may grow but not shrink, so that the page below stays where it is.
      const { style, clientWidth } = this.view;
      if (clientWidth !== this.#width) style.minHeight = "";
      this.#width = clientWidth;
      style.minHeight = `${this.view.getBoundingClientRect().height}px`;
      morph(this.view, unpack(this.data, index));
    }
    this.#shown = index;
  }

  #remember() {
    const controls = this.data?.controls ?? [];
    const isFirst = controls.every((control) => this.#place(control) === control.start);
    remember(this, controls.map((each) => [each.name, !isFirst && each.keys[this.#place(each)]]));
  }

  async #play(button) {
    const wasPlaying = button.ariaPressed === "true";
    await this.go();
    if (wasPlaying || !this.data) return this.#remember();
    const slider = button.previousElementSibling;
    const step = () => {
      slider.value = (+slider.value + 1) % (+slider.max + 1);
      this.#show();
      if (slider.value === slider.max) this.jump();
    };
    button.ariaPressed = true;
    this.#timer = setInterval(step, Math.max(60, Math.min(900, 7000 / slider.max)));
    step();
  }

  #pause() {
    clearInterval(this.#timer);
    for (const button of this.form.querySelectorAll(".lk-run")) button.ariaPressed = false;
  }

  asText() {
    const settings = [...this.form.querySelectorAll(".lk-control")].map((control) =>
      [...control.querySelectorAll(".lk-label, .lk-value")].map((e) => e.textContent).join(": "),
    );
    return [...settings, textOf(this.view)].join("\n");
  }
}

customElements.define("lk-explore", Explore);
