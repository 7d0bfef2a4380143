import { addressed, remember } from "./address.js";
import { textOf } from "./copy.js";
import { readData, whenNear } from "./data.js";
import { morph, patchChildren } from "./morph.js";
import { unpack } from "./store.js";

const PARTS = ":scope > :is(form, .lk-view, .lk-foot)";

const byKey = (keyOf) => ({ name, keys, start }) => {
  const place = keys.indexOf(keyOf(name));
  return place < 0 ? start : place;
};

/** Shows the stored state that its controls pick. */
export class Explore extends HTMLElement {
  #loading;
  #timer;
  #shown;
  #width;

  connectedCallback() {
    [this.form, this.view, this.foot] = this.querySelectorAll(PARTS);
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
    this.jump(byKey(keyOf)).then(() => scroll && this.scrollIntoView({ block: "nearest" }));
    return true;
  }

  /** Take new states from an outer explorer, and keep the reader's settings. */
  update(fresh) {
    const kept = new Map(this.#settings());
    patchChildren(this.form, fresh.querySelector("form"));
    this.data = JSON.parse(fresh.lastChild.textContent);
    this.#shown = -1;
    this.jump(byKey((name) => kept.get(name)));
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
    const data = await (this.#loading ??= readData(this).catch(() => (this.#loading = null)));
    this.data ??= data;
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
    const { width, height } = this.view.getBoundingClientRect();
    let [index, first] = [0, 0];
    controls.forEach((control, i) => {
      const { texts, start } = control;
      const place = this.#place(control);
      index = index * texts.length + place;
      first = first * texts.length + start;
      this.form.children[i].querySelector(".lk-setting").textContent = texts[place];
      if (this.#input(control).type === "range") this.#input(control).ariaValueText = texts[place];
    });
    for (const button of this.form.querySelectorAll("[data-stop]")) {
      button.ariaPressed = +button.dataset.stop === index;
    }
    this.foot.firstChild.ariaDisabled = index === first;
    if (index !== (this.#shown ?? first)) {
      // The view may grow but not shrink, so that the page below stays where it is.
      this.view.style.minHeight = width === (this.#width ?? width) ? `${height}px` : "";
      this.#width = width;
      morph(this.view, unpack(this.data, index));
    }
    this.#shown = index;
  }

  /** Each control's name and key, or false for all of them in the first state. */
  #settings() {
    const controls = this.data?.controls ?? [];
    const isFirst = controls.every((control) => this.#place(control) === control.start);
    return controls.map((each) => [each.name, !isFirst && each.keys[this.#place(each)]]);
  }

  #remember() {
    remember(this, this.#settings());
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
      [...control.querySelectorAll(".lk-param, .lk-setting")].map((e) => e.textContent).join(": "),
    );
    const question = this.firstChild === this.form ? "" : textOf(this.firstChild);
    return [question, ...settings, textOf(this.view)].join("\n");
  }
}

customElements.define("lk-explore", Explore);
